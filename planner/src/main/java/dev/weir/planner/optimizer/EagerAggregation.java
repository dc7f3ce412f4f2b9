package dev.weir.planner.optimizer;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.TwoPhases;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates one side of a join before the join, by the columns that are still needed, where every
 * call reads that side alone and far fewer rows are left.
 */
record EagerAggregation(ColumnIds ids, Estimates estimates) {
  private static final int LEAST_REDUCTION = 8;

  /** On fewer rows than this, a second aggregation costs more to set up than it saves. */
  static final int LEAST_ROWS = 50_000;

  LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof Aggregate aggregate
        && aggregate.calls().stream().allMatch(EagerAggregation::isExact)) {
      LogicalPlan below =
          aggregate.input() instanceof LogicalPlan.Extend keys && !keys.isVolatile()
              ? keys.input()
              : aggregate.input();
      if (below instanceof Join join
          && Plans.givesRight(join.type())
          && !Expressions.isVolatile(join.condition())) {
        LogicalPlan pushed = push(aggregate, join, true);
        pushed = pushed == null ? push(aggregate, join, false) : pushed;
        if (pushed != null) {
          return pushed;
        }
      }
    }
    return Plans.mapInputs(plan, this::apply);
  }

  /** Returns whether two phases give the very result, and raise no error that one would not. */
  private static boolean isExact(Aggregation call) {
    return TwoPhases.isExact(call) && call.arguments().stream().allMatch(Expressions::isHarmless);
  }

  private @Nullable LogicalPlan push(Aggregate aggregate, Join join, boolean left) {
    LogicalPlan side = left ? join.left() : join.right();
    double rows = estimates.of(side).rows();
    if (rows < LEAST_ROWS || estimates.of(join).rows() < rows / 2) {
      return null;
    }
    Set<Integer> own = Plans.columnIds(side);
    boolean padded = left ? Plans.padsLeft(join.type()) : Plans.padsRight(join.type());
    for (Aggregation call : aggregate.calls()) {
      // On a padded row, only a plain column is sure to be ignored, and only a count of rows
      // counts.
      boolean countsRows =
          call.function() == AggregateCall.Function.COUNT
              && call.arguments().stream().allMatch(Literal.class::isInstance);
      if (!call.arguments().stream()
          .allMatch(value ->
              Plans.readsOnly(value, own)
                  && (!padded || countsRows || value instanceof ColumnRef))) {
        return null;
      }
    }
    LogicalPlan.Extend computed =
        aggregate.input() instanceof LogicalPlan.Extend extend ? extend : null;
    Set<Integer> needed = Plans.addIds(List.of(join.condition()), Plans.ids(aggregate.keys()));
    Plans.addIds(computed == null ? List.of() : computed.values(), needed);
    List<ColumnRef> keys =
        Plans.distinct(
            Plans.columns(side).stream()
                .filter(column -> needed.contains(column.index()))
                .toList());
    // Grouping makes -0.0 into 0.0.
    if (keys.isEmpty()
        || keys.stream().anyMatch(key -> key.type().holdsFloats())
        || LEAST_REDUCTION * estimates.of(new Aggregate(side, keys, List.of(), List.of())).rows()
            > rows) {
      return null;
    }
    TwoPhases phases = new TwoPhases(aggregate, padded, ids);
    LogicalPlan reduced = apply(phases.first(side, keys));
    LogicalPlan joined =
        join.withInputs(
            left ? List.of(reduced, apply(join.right())) : List.of(apply(join.left()), reduced));
    return phases.second(computed == null ? joined : computed.withInput(joined));
  }
}
