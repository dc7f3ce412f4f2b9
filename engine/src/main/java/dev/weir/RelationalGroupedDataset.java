package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.syntax.GroupBy;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A DataFrame's rows in groups, waiting for aggregates. The result starts with the keys. */
public final class RelationalGroupedDataset {
  private static final String PIVOT_VALUE = "value to pivot on";

  private final DataFrame frame;
  private final GroupBy groups;
  private final @Nullable Pivot pivot;

  /** How many salts each group is spread over first, or 0. */
  private final int salts;

  RelationalGroupedDataset(DataFrame frame, GroupBy groups, @Nullable Pivot pivot) {
    this(frame, groups, pivot, 0);
  }

  private RelationalGroupedDataset(
      DataFrame frame, GroupBy groups, @Nullable Pivot pivot, int salts) {
    this.salts = salts;
    this.frame = frame;
    this.groups = groups;
    this.pivot = pivot;
  }

  /** Makes a column of each value of a named column, running a query now to find them. */
  public RelationalGroupedDataset pivot(String name) {
    return pivot(functions.col(name));
  }

  /** Makes a column of each value, running a query now to find them. */
  public RelationalGroupedDataset pivot(Column column) {
    return pivoted(Pivot.discover(frame, column));
  }

  /** Makes a column of each of some values of a named column. */
  public RelationalGroupedDataset pivot(String name, List<? extends @Nullable Object> values) {
    return pivot(functions.col(name), values);
  }

  /** Makes a column of each of some values. */
  public RelationalGroupedDataset pivot(Column column, List<? extends @Nullable Object> values) {
    return pivoted(new Pivot(column, new ArrayList<@Nullable Object>(values)));
  }

  private RelationalGroupedDataset pivoted(Pivot spread) {
    if (pivot != null || groups.sets() != null) {
      throw new WeirException(
          ErrorCode.INVALID_QUERY, "pivot() can only follow groupBy(), and only once.");
    }
    return new RelationalGroupedDataset(frame, groups, spread, salts);
  }

  /**
   * Aggregates in two steps: first by the keys and one of some salts, which comes from a hash of
   * the whole row, and then by the keys. It takes counts, sums, averages, minima and maxima.
   */
  public RelationalGroupedDataset salted(int count) {
    return new RelationalGroupedDataset(frame, groups, pivot, HotKeyJoins.checkSalts(count));
  }

  /** Computes some aggregates, or expressions of aggregates and keys, for each group. */
  public DataFrame agg(Column first, Column... more) {
    return aggregate(Stream.concat(Stream.of(first), Stream.of(more)));
  }

  /** Aggregates by a map from columns' names to functions' names, such as {@code max}. */
  public DataFrame agg(Map<String, String> functionsByColumn) {
    return aggregate(
        functionsByColumn.entrySet().stream()
            .map(entry -> named(entry.getValue(), entry.getKey())));
  }

  private static Column named(String function, String column) {
    return switch (function.toLowerCase(Locale.ROOT)) {
      case "count", "size" -> functions.count(column);
      case "mean", "average" -> functions.avg(column);
      default -> functions.call_function(function, functions.col(column));
    };
  }

  /** Averages, as {@link #avg} does. */
  public DataFrame mean(String... names) {
    return avg(names);
  }

  /** Counts each group's rows, in a column {@code count}. */
  public DataFrame count() {
    return agg(functions.count("*").as("count"));
  }

  /** Adds up the named columns, or with no names every numeric one. */
  public DataFrame sum(String... names) {
    return aggregate(columns(names).map(functions::sum));
  }

  /** Averages the named columns, or with no names every numeric one. */
  public DataFrame avg(String... names) {
    return aggregate(columns(names).map(functions::avg));
  }

  /** Finds the least value of the named columns, or with no names of every numeric one. */
  public DataFrame min(String... names) {
    return aggregate(columns(names).map(functions::min));
  }

  /** Finds the greatest value of the named columns, or with no names of every numeric one. */
  public DataFrame max(String... names) {
    return aggregate(columns(names).map(functions::max));
  }

  private Stream<Column> columns(String... names) {
    return names.length > 0
        ? Stream.of(names).map(functions::col)
        : frame.schema().fields().stream()
            .filter(field -> field.dataType().kind().isNumeric())
            .map(field -> new Column(ColumnNames.exact(field.name())));
  }

  private DataFrame aggregate(Stream<Column> aggregates) {
    List<Term> terms = aggregates.map(Column::term).toList();
    QueryTree select = select(frame, terms);
    if (pivot != null) {
      List<DataType> types = frame.then(select).schema().memberTypes();
      // Every aggregate tests the value, so one that is computed, and may be volatile, gets a
      // column.
      boolean computed =
          !(pivot.column().term() instanceof Term.Name
              || pivot.column().term() instanceof Term.FrameColumn);
      Pivot held =
          computed ? new Pivot(new Column(ColumnNames.exact(PIVOT_VALUE)), pivot.values()) : pivot;
      select =
          select(
              computed ? frame.withColumn(PIVOT_VALUE, pivot.column()) : frame,
              held.spread(
                  terms, types.subList(groups.keys().size(), types.size()), frame.session.zone()));
    }
    return frame.then(salts == 0 ? select : new QueryTree.Salted(select, salts));
  }

  private QueryTree select(DataFrame rows, List<Term> aggregates) {
    return new QueryTree.Select(
        rows.tree(), Stream.concat(groups.keys().stream(), aggregates.stream()).toList(), groups);
  }
}
