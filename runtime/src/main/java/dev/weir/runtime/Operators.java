package dev.weir.runtime;

import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.operators.HoldingOperator;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.aggregate.HashAggregation;
import dev.weir.operators.join.HashJoin;
import dev.weir.operators.join.JoinSpec;
import dev.weir.operators.simple.Exchange;
import dev.weir.operators.simple.Limit;
import dev.weir.operators.sort.Sort;
import dev.weir.operators.window.Window;
import dev.weir.operators.window.WindowSpec;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import dev.weir.types.StructType;
import dev.weir.vectors.rows.RowLayout;
import java.util.List;

/** Makes the operator for a plan node that holds its input. */
final class Operators {
  /** A partition of an exchange whose count nobody gave holds about this much. */
  private static final long EXCHANGE_PARTITION_BYTES = 64 * Sizes.MIB;

  private Operators() {}

  static HoldingOperator holding(PlanNode node, OperatorContext context) {
    PlanNode input = node.inputs().getFirst();
    StructType schema = input.schema();
    return switch (node.operation()) {
      case Operation.Aggregate aggregate ->
          new HashAggregation(
              schema, aggregate.keys(), aggregate.calls(), input.estimatedRows(), context);
      case Operation.Sort sort ->
          new Sort(schema, sort.keys(), sort.limit(), input.estimatedRows(), context);
      case Operation.Window window ->
          new Window(
              new WindowSpec(
                  schema,
                  node.schema(),
                  window.partitionKeys(),
                  window.order(),
                  window.calls(),
                  window.rankLimit()),
              input.estimatedRows(),
              context);
      case Operation.Limit limit -> new Limit(schema, limit.offset(), limit.limit(), context);
      case Operation.Exchange _ -> exchange(node, context);
      default -> throw new IllegalArgumentException(node.operation() + " does not hold its input.");
    };
  }

  private static Exchange exchange(PlanNode node, OperatorContext context) {
    return switch (node.partitioning()) {
      case Partitioning.RoundRobin dealt ->
          new Exchange(node.schema(), List.of(), dealt.partitions(), context);
      case Partitioning.Hash hash -> {
        double bytes = (double) node.estimatedRows() * new RowLayout(node.schema(), 0).width();
        int bySize =
            Math.clamp(
                (long) (bytes / EXCHANGE_PARTITION_BYTES),
                4 * context.lanes(),
                Settings.MAX_PARTITIONS);
        int unasked = context.settings().find(Settings.SHUFFLE_PARTITIONS).orElse(bySize);
        yield new Exchange(
            node.schema(),
            hash.columns(),
            hash.partitions() > 0 ? hash.partitions() : unasked,
            context);
      }
      case Partitioning.Unknown _ ->
          throw new IllegalArgumentException("An exchange has a partitioning.");
    };
  }

  static HashJoin join(PlanNode node, Operation.Join plan, OperatorContext context) {
    PlanNode left = node.inputs().getFirst();
    PlanNode right = node.inputs().getLast();
    JoinSpec spec =
        new JoinSpec(
            plan.type(),
            left.schema(),
            right.schema(),
            plan.keys(),
            plan.residual(),
            plan.output());
    HashJoin.Wish wish =
        switch (plan.strategy()) {
          case BROADCAST_HINTED -> HashJoin.Wish.HINTED;
          case BROADCAST -> HashJoin.Wish.EXPECTED;
          case SHUFFLE -> HashJoin.Wish.NOT_EXPECTED;
        };
    long buildRows = (plan.buildLeft() ? left : right).estimatedRows();
    return new HashJoin(spec, plan.buildLeft(), wish, buildRows, context);
  }
}
