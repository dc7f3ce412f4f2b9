package dev.weir.planner.logical;

import dev.weir.expressions.Expressions;

/** Decides which plans, if a query uses them twice, are computed once. */
public final class Sharing {
  private Sharing() {}

  /**
   * Marks a plan if computing it again could give other rows, or would repeat a grouping.
   *
   * @param identity the same for every use of the plan
   */
  public static LogicalPlan mark(LogicalPlan plan, Object identity) {
    return isWorthIt(plan) ? always(plan, identity) : plan;
  }

  public static LogicalPlan always(LogicalPlan plan, Object identity) {
    return new LogicalPlan.Shared(plan, Plans.columns(plan), identity);
  }

  private static boolean isWorthIt(LogicalPlan plan) {
    return switch (plan) {
      // What lies below these has been marked already.
      case LogicalPlan.Shared _, LogicalPlan.Cached _, LogicalPlan.Leaf _ -> false;
      case LogicalPlan.Aggregate _, LogicalPlan.Window _, LogicalPlan.Limit _ -> true;
      case LogicalPlan.Extend extend -> extend.isVolatile() || isWorthIt(extend.input());
      default -> {
        for (LogicalPlan input : plan.inputs()) {
          if (isWorthIt(input)) {
            yield true;
          }
        }
        yield Plans.expressions(plan).stream().anyMatch(Expressions::isVolatile);
      }
    };
  }
}
