package dev.weir.planner.optimizer;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Casts;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.tables.Schemas;
import dev.weir.tables.Table;
import dev.weir.tables.UnlistedTable;
import java.util.List;

/** Replaces each scan of an {@link UnlistedTable} with one of the files that its filters leave. */
record LateListing(ColumnIds ids) {
  static boolean isNeeded(LogicalPlan plan) {
    return Plans.anyStep(
        plan,
        step -> step instanceof LogicalPlan.Scan scan && scan.table() instanceof UnlistedTable);
  }

  LogicalPlan apply(LogicalPlan plan) {
    return switch (plan) {
      case LogicalPlan.Filter(LogicalPlan.Scan scan, Expression condition) ->
          new LogicalPlan.Filter(listed(scan, Expressions.conjuncts(condition)), condition);
      case LogicalPlan.Scan scan -> listed(scan, List.of());
      default -> Plans.mapInputs(plan, input -> apply(input));
    };
  }

  private LogicalPlan listed(LogicalPlan.Scan scan, List<Expression> conditions) {
    if (!(scan.table() instanceof UnlistedTable unlisted)) {
      return scan;
    }
    List<Integer> places = scan.columns().stream().map(ColumnRef::index).toList();
    Table found =
        unlisted.listed(
            conditions.stream()
                .filter(each ->
                    !Expressions.isVolatile(each)
                        && !Expressions.hasParameter(each)
                        && Expressions.columns(each).stream().allMatch(places::contains))
                .map(each ->
                    Expressions.replaceColumns(
                        each, column -> column.withIndex(places.indexOf(column.index()))))
                .toList());
    if (found.schema().equals(unlisted.schema())) {
      return new LogicalPlan.Scan(found, scan.columns());
    }

    List<ColumnRef> own =
        found.schema().fields().stream()
            .map(field -> ids.column(field.name(), field.dataType(), field.nullable()))
            .toList();
    return new LogicalPlan.Extend(
        new LogicalPlan.Scan(found, own),
        scan.columns(),
        Schemas.<Expression>match(
            found.schema(),
            unlisted.schema(),
            (at, field) -> Casts.cast(own.get(at), field.dataType()),
            field -> new Literal(null, field.dataType())));
  }
}
