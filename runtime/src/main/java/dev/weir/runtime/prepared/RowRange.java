package dev.weir.runtime.prepared;

import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import java.util.List;

/** The rows of a plan's result that one call wants: those after some, up to a number. */
public record RowRange(long offset, long limit) {
  public static final RowRange ALL = new RowRange(0, Long.MAX_VALUE);

  /** Returns a plan that gives only those rows. */
  Query of(Query query) {
    if (equals(ALL)) {
      return query;
    }
    PlanNode root = query.root();
    int id = root.all().stream().mapToInt(PlanNode::id).max().orElseThrow() + 1;
    PlanNode page =
        new PlanNode(
            id,
            new Operation.Limit(offset, limit),
            List.of(root),
            root.schema(),
            Math.min(root.estimatedRows(), limit),
            Partitioning.UNKNOWN,
            root.order(),
            List.of(),
            "");
    return new Query(page, query.tables(), query.sql(), query.planningNanos(), query.parameters());
  }
}
