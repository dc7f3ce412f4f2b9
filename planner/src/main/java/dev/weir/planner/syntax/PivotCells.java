package dev.weir.planner.syntax;

import dev.weir.expressions.Literal;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.types.DataType;
import java.util.ArrayList;
import java.util.List;

/** The select items that a pivot has for each of its values, in SQL and in DataFrames. */
public final class PivotCells {
  private final List<Term> aggregates;

  /**
   * Where a group has no row for a value, Spark gives null, even for a count, if every aggregate is
   * a number or a boolean; and otherwise each aggregate's result for no rows.
   */
  private final boolean nullIfEmpty;

  public PivotCells(List<Term> aggregates, List<DataType> types, int values) {
    Limits.checkColumns(values * aggregates.size());
    this.aggregates = aggregates;
    nullIfEmpty =
        types.stream()
            .allMatch(type -> type.kind().isNumeric() || type.kind() == DataType.Kind.BOOLEAN);
  }

  /** Returns the aggregates of the rows that pass a condition, named after a value. */
  public List<Term> of(String name, Term chosen) {
    Position at = chosen.position();
    Term rows =
        filtered(new Term.Apply("count", List.of(new Term.Star(List.of(), at)), at), chosen);
    Term any = new Term.Apply(">", List.of(rows, new Term.Constant(Literal.of(0), at)), at);
    List<Term> cells = new ArrayList<>();
    for (Term aggregate : aggregates) {
      Term result = filtered(aggregate, chosen);
      cells.add(
          new Term.Alias(
              nullIfEmpty ? new Term.Apply("case", List.of(any, result), at) : result,
              aggregates.size() == 1 ? name : name + "_" + Labels.of(aggregate),
              at));
    }
    return cells;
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
              List<Ordering> within,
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
      case Term.JavaCall call ->
          new Term.JavaCall(
              call.function(),
              call.arguments().stream().map(part -> filtered(part, condition)).toList());
      case Term.Lambda lambda ->
          new Term.Lambda(
              lambda.parameters(), filtered(lambda.body(), condition), lambda.position());
      default -> term;
    };
  }
}
