package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Over;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column whose values become columns, each with the aggregates of the rows that have it. */
record Pivot(Column column, List<@Nullable Object> values) {
  /** Runs a query to find the values, in ascending order. */
  static Pivot discover(DataFrame frame, Column column) {
    List<Row> found =
        frame.select(column.as("value")).distinct().orderBy("value").takeAsList(Limits.COLUMNS + 1);
    if (found.size() > Limits.COLUMNS) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED, "`" + column + "` has more than 10,000 values to pivot on.");
    }
    List<@Nullable Object> values = new ArrayList<>();
    found.forEach(row -> values.add(row.get(0)));
    return new Pivot(column, values);
  }

  /**
   * Returns the aggregates for each value. Where a group has no row for one, Spark gives null, even
   * for a count, if every aggregate is a number or a boolean; and otherwise each aggregate's result
   * for no rows.
   */
  List<Term> spread(List<Term> aggregates, List<DataType> types) {
    boolean nullIfEmpty =
        types.stream()
            .allMatch(type -> type.kind().isNumeric() || type.kind() == DataType.Kind.BOOLEAN);
    Limits.checkColumns(values.size() * aggregates.size());
    List<Term> items = new ArrayList<>();
    for (Object value : values) {
      Column constant = functions.lit(value);
      Term chosen = column.eqNullSafe(constant).term();
      Term any = new Column(filtered(functions.count("*").term(), chosen)).gt(0).term();
      String name =
          value == null
              ? "null"
              : value instanceof Column
                  ? constant.toString()
                  : TextFormatter.format(Objects.requireNonNull(Literal.of(value).value()));
      for (Term aggregate : aggregates) {
        Term result = filtered(aggregate, chosen);
        Term cell =
            nullIfEmpty ? new Term.Apply("case", List.of(any, result), Position.NONE) : result;
        items.add(
            new Term.Alias(
                cell,
                aggregates.size() == 1 ? name : name + "_" + Labels.of(aggregate),
                Position.NONE));
      }
    }
    return items;
  }

  private static Term filtered(Term term, Term condition) {
    return switch (term) {
      case Term.Alias alias -> filtered(alias.operand(), condition);
      case Term.Cast cast ->
          new Term.Cast(
              filtered(cast.operand(), condition), cast.type(), cast.lenient(), cast.position());
      case Term.Apply call when Aggregates.names().contains(call.function()) ->
          filtered(Term.Summary.of(call), condition);
      case Term.Apply call ->
          new Term.Apply(
              call.function(),
              call.arguments().stream().map(part -> filtered(part, condition)).toList(),
              call.distinct(),
              call.position());
      case Term.Summary(
              Term.Apply call,
              Ordering within,
              Term filter,
              boolean ignoreNulls,
              Over window)
          when window == null ->
          new Term.Summary(
              call,
              within,
              filter == null
                  ? condition
                  : new Term.Apply("and", List.of(condition, filter), Position.NONE),
              ignoreNulls,
              null);
      case Term.Lambda lambda ->
          new Term.Lambda(
              lambda.parameters(), filtered(lambda.body(), condition), lambda.position());
      default -> term;
    };
  }
}
