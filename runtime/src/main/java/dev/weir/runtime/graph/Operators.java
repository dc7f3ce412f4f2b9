package dev.weir.runtime.graph;

import dev.weir.expressions.relation.Distribution;
import dev.weir.operators.BlockingOperator;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.PartitioningOperator;
import dev.weir.operators.StreamingOperator;
import dev.weir.operators.aggregate.HashAggregation;
import dev.weir.operators.exchange.Exchange;
import dev.weir.operators.exchange.RangeExchange;
import dev.weir.operators.join.BroadcastRule;
import dev.weir.operators.join.HashJoin;
import dev.weir.operators.join.JoinSpec;
import dev.weir.operators.simple.Generator;
import dev.weir.operators.simple.Limit;
import dev.weir.operators.simple.Streaming;
import dev.weir.operators.sort.Sort;
import dev.weir.operators.window.WindowDefinition;
import dev.weir.operators.window.WindowOperator;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.types.StructType;
import java.util.List;

/** Makes the operator for a plan node. Every executor gets its operators here. */
public final class Operators {

  private Operators() {}

  public static StreamingOperator streaming(
      PlanNode node, Operation.Streaming operation, OperatorContext context) {
    return switch (operation) {
      case Operation.Filter filter -> Streaming.filter(filter.condition(), context);
      case Operation.Project project -> Streaming.project(List.of(project.expressions()), context);
      case Operation.Expand expand -> Streaming.project(expand.projections(), context);
      case Operation.Generate generate ->
          Generator.of(
              generate.column(),
              node.inputs().getFirst().schema().field(generate.column()).dataType(),
              generate.passed(),
              generate.outer());
    };
  }

  public static BlockingOperator blocking(
      PlanNode node, Operation.Blocking operation, OperatorContext context) {
    PlanNode input = node.inputs().getFirst();
    StructType schema = input.schema();
    return switch (operation) {
      case Operation.Aggregate aggregate ->
          new HashAggregation(
              schema, aggregate.keys(), aggregate.calls(), mostGroups(node), context);
      case Operation.Sort sort ->
          new Sort(schema, sort.keys(), sort.limit(), input.estimatedRows(), context);
      case Operation.Window window ->
          new WindowOperator(
              new WindowDefinition(
                  schema,
                  node.schema(),
                  window.partitionKeys(),
                  window.order(),
                  window.calls(),
                  window.rankLimit()),
              input.estimatedRows(),
              context);
      case Operation.Limit limit -> new Limit(schema, limit.offset(), limit.limit(), context);
    };
  }

  /** Errs on the high side, as too few partitions cost more than too many. */
  private static long mostGroups(PlanNode aggregate) {
    return (long)
        Math.min(
            (double) aggregate.inputs().getFirst().estimatedRows(),
            8.0 * aggregate.estimatedRows());
  }

  public static PartitioningOperator exchange(
      PlanNode node, Operation.Exchange plan, OperatorContext context) {
    return plan.distribution() == Distribution.RANGE
        ? new RangeExchange(
            node.schema(), plan.keys(), plan.partitions(), node.estimatedRows(), context)
        : new Exchange(
            node.schema(),
            plan.columns(),
            plan.partitions(),
            plan.distribution() == Distribution.REBALANCE,
            context);
  }

  public static JoinSpec spec(PlanNode node, Operation.Join plan) {
    return new JoinSpec(
        plan.type(),
        node.inputs().getFirst().schema(),
        node.inputs().getLast().schema(),
        plan.keys(),
        plan.residual(),
        plan.inequalities(),
        plan.output());
  }

  public static HashJoin join(
      PlanNode node, Operation.Join plan, BroadcastRule rule, OperatorContext context) {
    long buildRows = plan.build(node).estimatedRows();
    return new HashJoin(spec(node, plan), plan.buildLeft(), rule, buildRows, context);
  }

  public static HashJoin.Wish wish(Operation.Join plan) {
    return switch (plan.strategy()) {
      case BROADCAST_HINTED, INDEXED -> HashJoin.Wish.HINTED;
      case BROADCAST -> HashJoin.Wish.EXPECTED;
      case SHUFFLE, COPARTITIONED, MERGE -> HashJoin.Wish.NOT_EXPECTED;
      case SHUFFLE_HINTED -> HashJoin.Wish.REFUSED;
    };
  }
}
