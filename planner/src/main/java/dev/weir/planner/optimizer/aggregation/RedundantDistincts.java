package dev.weir.planner.optimizer.aggregation;

import dev.weir.core.Planning;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import java.util.Set;

/**
 * Drops a DISTINCT of rows that are distinct already, as each step of a chain of INTERSECT or
 * EXCEPT would have.
 */
public final class RedundantDistincts {
  private RedundantDistincts() {}

  public static LogicalPlan drop(LogicalPlan plan) {
    return plan instanceof LogicalPlan.Aggregate distinct
            && distinct.calls().isEmpty()
            && !distinct.keys().isEmpty()
            && isGroupedBy(distinct.input(), Plans.ids(distinct.keys()))
        ? distinct.input()
        : plan;
  }

  /** Returns whether a plan's rows are some of the groups by just these keys. */
  private static boolean isGroupedBy(LogicalPlan plan, Set<Integer> keys) {
    Planning.step();
    return switch (plan) {
      case LogicalPlan.Aggregate groups -> Plans.ids(groups.keys()).equals(keys);
      case LogicalPlan.Filter filter -> isGroupedBy(filter.input(), keys);
      case LogicalPlan.Join join ->
          !Plans.givesRight(join.type()) && isGroupedBy(join.left(), keys);
      default -> false;
    };
  }
}
