package dev.weir;

import dev.weir.planner.syntax.GroupBy;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import java.util.List;
import java.util.stream.Stream;

/** A DataFrame's rows in groups, waiting for aggregates. The result starts with the keys. */
public final class RelationalGroupedDataset {
  private final DataFrame frame;
  private final List<Term> keys;

  RelationalGroupedDataset(DataFrame frame, List<Term> keys) {
    this.frame = frame;
    this.keys = keys;
  }

  /** Computes some aggregates, or expressions of aggregates and keys, for each group. */
  public DataFrame agg(Column first, Column... more) {
    return aggregate(Stream.concat(Stream.of(first), Stream.of(more)));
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
    List<Term> items = Stream.concat(keys.stream(), aggregates.map(Column::term)).toList();
    return frame.then(new QueryTree.Select(frame.tree(), items, GroupBy.of(keys)));
  }
}
