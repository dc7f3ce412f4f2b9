package dev.weir.runtime;

import dev.weir.core.Counter;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.expressions.table.Table;
import dev.weir.operators.HoldingOperator;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.StreamingOperator;
import dev.weir.operators.aggregate.HashAggregation;
import dev.weir.operators.join.HashJoin;
import dev.weir.operators.join.JoinSpec;
import dev.weir.operators.simple.Exchange;
import dev.weir.operators.simple.Limit;
import dev.weir.operators.simple.RangeSource;
import dev.weir.operators.simple.Streaming;
import dev.weir.operators.sort.Sort;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import dev.weir.types.StructType;
import dev.weir.vectors.BatchSink;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Cuts a plan into stages while running it, on the query's thread. Going up from the scans, steps
 * pile up on their sources until an operator has to hold its input; those stages then run, so that
 * what comes after is chosen from measured sizes.
 */
final class StagePlanner {
  /** A partition of an exchange whose count nobody gave holds about this much. */
  private static final long EXCHANGE_PARTITION_BYTES = 64 * Sizes.MIB;

  private final QueryRun run;
  private final Roles roles = new Roles();

  /** A source with the steps piled on it so far. */
  private record Leg(Stage.Source source, List<PlanNode> steps) {}

  /** A node's rows, as legs to run in order, and the joins to close once they have. */
  private record Flow(List<Leg> legs, List<HashJoin> joins) {
    Flow() {
      this(new ArrayList<>(), new ArrayList<>());
    }
  }

  StagePlanner(QueryRun run) {
    this.run = run;
  }

  /** Runs the whole plan, and returns the stages that wrote to the sink. */
  List<Stage> runInto(BatchSink result) {
    return drain(open(run.query.root()), Stage.RESULT, result);
  }

  private Flow open(PlanNode node) {
    OperatorContext context = run.context(node);
    StructType schema = node.schema();
    return switch (node.operation()) {
      case Operation.Scan scan -> {
        Table table = run.query.tables().get(scan.table());
        yield from(node, () -> table.scan(scan.columns(), scan.filters()));
      }
      case Operation.Range range ->
          from(node, () -> new RangeSource(schema, range.start(), range.end(), range.step()));
      case Operation.Filter filter ->
          through(input(node), node, Streaming.filter(filter.condition(), context));
      case Operation.Project project ->
          through(input(node), node, Streaming.project(List.of(project.expressions()), context));
      case Operation.Expand expand ->
          through(input(node), node, Streaming.project(expand.projections(), context));
      case Operation.Union _ -> union(node);
      case Operation.Join join -> join(node, join, context);
      case Operation.Aggregate aggregate -> {
        PlanNode child = node.inputs().getFirst();
        yield hold(
            input(node),
            node,
            new HashAggregation(
                child.schema(),
                aggregate.keys(),
                aggregate.calls(),
                child.estimatedRows(),
                context));
      }
      case Operation.Sort sort -> {
        Flow sorted = hold(input(node), node, new Sort(schema, sort.keys(), sort.limit(), context));
        yield sort.limit() == Long.MAX_VALUE
            ? sorted
            : hold(sorted, node, new Limit(schema, 0, sort.limit(), context));
      }
      case Operation.Limit limit ->
          hold(input(node), node, new Limit(schema, limit.offset(), limit.limit(), context));
      case Operation.Exchange _ -> hold(input(node), node, exchange(node, context));
    };
  }

  private Flow input(PlanNode node) {
    return open(node.inputs().getFirst());
  }

  private Flow from(PlanNode node, Supplier<BatchSource> source) {
    return append(new Flow(), node, List.of(source));
  }

  private Flow append(Flow flow, PlanNode node, List<Supplier<BatchSource>> sources) {
    roles.sources.put(node.id(), sources);
    for (int part = 0; part < sources.size(); part++) {
      flow.legs().add(new Leg(new Stage.Source(node, part), new ArrayList<>()));
    }
    return flow;
  }

  private Flow through(Flow flow, PlanNode node, StreamingOperator step) {
    roles.steps.put(node.id(), step);
    flow.legs().forEach(leg -> leg.steps().add(node));
    return flow;
  }

  private Flow hold(Flow input, PlanNode node, HoldingOperator operator) {
    drain(input, node.id(), operator);
    operator.finishInput();
    run.counters(node).reset(Counter.ROWS);
    return from(node, operator::output);
  }

  private Flow union(PlanNode node) {
    Flow all = new Flow();
    for (PlanNode input : node.inputs()) {
      Flow flow = open(input);
      all.legs().addAll(flow.legs());
      all.joins().addAll(flow.joins());
    }
    return all;
  }

  private Exchange exchange(PlanNode node, OperatorContext context) {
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
        int partitions = hash.partitions() > 0 ? hash.partitions() : unasked;
        yield new Exchange(node.schema(), hash.columns(), partitions, context);
      }
      case Partitioning.Unknown _ ->
          throw new IllegalArgumentException("An exchange has a partitioning.");
    };
  }

  private Flow join(PlanNode node, Operation.Join plan, OperatorContext context) {
    PlanNode left = node.inputs().getFirst();
    PlanNode right = node.inputs().getLast();
    PlanNode build = plan.buildLeft() ? left : right;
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
    Flow built = open(build);
    HashJoin join = new HashJoin(spec, plan.buildLeft(), wish, build.estimatedRows(), context);
    BroadcastClock clock = new BroadcastClock(run, join.isPlannedBroadcast());
    clock.time(() -> drain(built, node.id(), join.buildSink()));
    join.finishBuild();
    Flow flow = open(plan.buildLeft() ? right : left);
    Optional<StreamingOperator> broadcast = clock.time(join::tryBroadcast);
    run.decided(node, new QueryProfile.JoinChoice(broadcast.isPresent(), join.reason()));
    if (broadcast.isPresent()) {
      through(flow, node, broadcast.get());
    } else {
      drain(flow, node.id(), join.probeSink());
      join.finishProbe();
      flow = new Flow();
    }
    flow.joins().add(join);
    return append(flow, node, join.remainingOutput());
  }

  private List<Stage> drain(Flow flow, int sinkId, BatchSink sink) {
    roles.sinks.put(sinkId, sink);
    List<Stage> stages = new ArrayList<>();
    long firstPiece = 0;
    for (Leg leg : flow.legs()) {
      if (!sink.isSatisfied()) {
        stages.add(new Stage(leg.source(), List.copyOf(leg.steps()), sinkId));
        firstPiece = StageRun.run(run, stages.getLast(), roles, firstPiece);
      }
    }
    flow.joins().forEach(HashJoin::close);
    return stages;
  }
}
