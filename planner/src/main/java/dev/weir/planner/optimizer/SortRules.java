package dev.weir.planner.optimizer;

import dev.weir.expressions.Expressions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;

/** Sorts no more rows than anything will see in order. */
final class SortRules {
  private SortRules() {}

  /** Makes a sort under a limit keep only its first rows. */
  static LogicalPlan limitSort(LogicalPlan plan) {
    if (!(plan instanceof LogicalPlan.Limit limit)) {
      return plan;
    }
    if (limit.input() instanceof LogicalPlan.Extend extend && !extend.isVolatile()) {
      return extend.withInput(limitSort(limit.withInput(extend.input())));
    }
    long rows = limit.offset() + limit.limit();
    if (!(limit.input() instanceof LogicalPlan.Sort sort) || rows <= 0) {
      return plan;
    }
    LogicalPlan top = new LogicalPlan.Sort(sort.input(), sort.keys(), Math.min(rows, sort.limit()));
    return limit.offset() == 0 ? top : limit.withInput(top);
  }

  /** Removes the sorts whose order an aggregation, a join or another sort then loses. */
  static LogicalPlan dropUnseenSorts(LogicalPlan plan, boolean seen) {
    if (!seen && plan instanceof LogicalPlan.Sort sort && sort.limit() == Long.MAX_VALUE) {
      return dropUnseenSorts(sort.input(), false);
    }
    if (!seen && plan instanceof LogicalPlan.SortWithin sort) {
      return dropUnseenSorts(sort.input(), false);
    }
    boolean inputSeen =
        switch (plan) {
          // A volatile call, such as a row's position, sees the order.
          case LogicalPlan.Aggregate _ ->
              Plans.expressions(plan).stream().anyMatch(Expressions::isVolatile);
          case LogicalPlan.Extend _, LogicalPlan.Filter _ ->
              seen || Plans.expressions(plan).stream().anyMatch(Expressions::isVolatile);
          case LogicalPlan.Window window -> window.order().isEmpty();
          case LogicalPlan.Join _, LogicalPlan.Sort _ -> false;
          case LogicalPlan.Repartition repartition -> seen && repartition.keys().isEmpty();
          case LogicalPlan.Limit _, LogicalPlan.MapPartitions _, LogicalPlan.SortWithin _ -> true;
          case LogicalPlan.Expand _,
              LogicalPlan.Generate _,
              LogicalPlan.Coalesce _,
              LogicalPlan.RequireUnique _,
              LogicalPlan.Hint _,
              LogicalPlan.Note _,
              LogicalPlan.Cached _,
              LogicalPlan.Shared _,
              LogicalPlan.Leaf _,
              LogicalPlan.Recursive _,
              LogicalPlan.Union _ ->
              seen;
        };
    return Plans.mapInputs(plan, input -> dropUnseenSorts(input, inputSeen));
  }
}
