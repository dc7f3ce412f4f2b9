package dev.weir.runtime.graph;

import dev.weir.core.Settings;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;

/**
 * Finds the joins whose probe rows come roughly in the order of their key. A shuffle exists to keep
 * a join's lookups within the cache, and such rows do that by themselves, so one table for all
 * drivers is the quicker way at a far larger size.
 */
public final class ClusteredProbes {
  private static final int TIMES_THE_THRESHOLD = 16;

  /** The table cannot spill, so it may take only this part of a query's memory. */
  private static final int MEMORY_PART = 32;

  private ClusteredProbes() {}

  /**
   * Returns the built size up to which a join's build side is shared, which is above the setting
   * only where a user has left that alone.
   */
  public static long threshold(
      PlanNode node, Operation.Join plan, Query query, Settings settings, long memory) {
    long usual = settings.get(Settings.BROADCAST_THRESHOLD);
    if (usual != Settings.DEFAULTS.get(Settings.BROADCAST_THRESHOLD)
        || plan.keys().size() != 1
        || !plan.inequalities().isEmpty()
        || plan.probe(node).estimatedRows() < 2 * plan.build(node).estimatedRows()) {
      return usual;
    }
    JoinKey key = plan.keys().getFirst();
    return isClustered(plan.probe(node), plan.buildLeft() ? key.right() : key.left(), query)
        ? Math.max(usual, Math.min(TIMES_THE_THRESHOLD * usual, memory / MEMORY_PART))
        : usual;
  }

  private static boolean isClustered(PlanNode node, int column, Query query) {
    return switch (node.operation()) {
      case Operation.Scan scan ->
          query.tables().get(scan.table()).statistics(scan.columns().get(column)).clustered();
      case Operation.Filter _ -> isClustered(node.inputs().getFirst(), column, query);
      case Operation.Project project
          when project.expressions().get(column) instanceof ColumnRef plain ->
          isClustered(node.inputs().getFirst(), plain.index(), query);
      case Operation.Join join when join.strategy().isBroadcast() -> {
        int position =
            join.output().get(column) - (join.buildLeft() ? join.build(node).schema().size() : 0);
        yield join.type() != JoinType.EXISTENCE
            && position >= 0
            && position < join.probe(node).schema().size()
            && isClustered(join.probe(node), position, query);
      }
      default -> false;
    };
  }
}
