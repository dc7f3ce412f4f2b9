package dev.weir.planner.optimizer;

import dev.weir.expressions.Expressions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;

/** Removes the partitionings that another replaces before anything has seen them. */
final class UnseenExchanges {
  private UnseenExchanges() {}

  static LogicalPlan drop(LogicalPlan plan, boolean seen) {
    if (!seen
        && (plan instanceof LogicalPlan.Repartition || plan instanceof LogicalPlan.Coalesce)) {
      return drop(plan.inputs().getFirst(), false);
    }
    boolean inputSeen =
        switch (plan) {
          // A volatile call may ask for the partition's number.
          case LogicalPlan.Repartition _ -> isVolatile(plan);
          case LogicalPlan.Extend _, LogicalPlan.Filter _, LogicalPlan.Hint _ ->
              seen || isVolatile(plan);
          default -> true;
        };
    return Plans.mapInputs(plan, input -> drop(input, inputSeen));
  }

  private static boolean isVolatile(LogicalPlan plan) {
    return Plans.expressions(plan).stream().anyMatch(Expressions::isVolatile);
  }
}
