package dev.weir.planner.optimizer;

import dev.weir.expressions.eval.Constants;
import dev.weir.expressions.table.Table;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;

/** The rules, in the order in which they run. */
public final class Optimizer {
  private Optimizer() {}

  public static LogicalPlan optimize(
      LogicalPlan plan, ColumnIds ids, Constants constants, boolean fillCaches) {
    ConstantFolding folding = new ConstantFolding(constants);
    LogicalPlan result = readCaches(plan, fillCaches);
    result = Plans.bottomUp(result, operation -> operation.map(folding));
    result = FilterPushdown.apply(result);
    result = Plans.bottomUp(result, SortRules::limitSort);
    result = SortRules.dropUnseenSorts(result, true);
    return Plans.bottomUp(result, new DistinctAggregates(ids)::rewrite);
  }

  private static LogicalPlan readCaches(LogicalPlan plan, boolean fill) {
    if (!(plan instanceof LogicalPlan.Cached cached)) {
      return Plans.mapInputs(plan, input -> readCaches(input, fill));
    }
    Table table = cached.cache().table(fill);
    if (table == null) {
      return readCaches(cached.input(), fill);
    }
    LogicalPlan scan = new LogicalPlan.Scan(table, cached.columns());
    return cached.input() instanceof LogicalPlan.Broadcast ? new LogicalPlan.Broadcast(scan) : scan;
  }
}
