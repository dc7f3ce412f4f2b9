package dev.weir.runtime;

import dev.weir.core.Settings;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.expressions.table.Table;
import dev.weir.operators.HoldingOperator;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.StreamingOperator;
import dev.weir.operators.join.HashJoin;
import dev.weir.operators.join.KeyFilter;
import dev.weir.operators.simple.Limit;
import dev.weir.operators.simple.RangeSource;
import dev.weir.operators.simple.Streaming;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.types.StructType;
import dev.weir.vectors.BatchSink;
import dev.weir.vectors.BatchSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Cuts a plan into stages while running it, on the query's thread. Going up from the scans, steps
 * pile up on their sources until an operator has to hold its input; those stages then run, so that
 * what comes after is chosen from measured sizes.
 */
final class StagePlanner {
  /** A filter is built only where it may see this many times the rows that it is made of. */
  private static final int FILTER_PAYBACK = 3;

  private final QueryRun run;
  private final Roles roles = new Roles();
  private final Set<Integer> shared = new HashSet<>();
  private final Map<Integer, BatchStore> stored = new HashMap<>();

  /** The filters that wait for the node with an id to be opened. */
  private final Map<Integer, List<Stage.Role>> filters = new HashMap<>();

  StagePlanner(QueryRun run) {
    this.run = run;
    findShared(run.query.root(), new HashSet<>());
  }

  private void findShared(PlanNode node, Set<Integer> seen) {
    if (seen.add(node.id())) {
      node.inputs().forEach(input -> findShared(input, seen));
    } else {
      shared.add(node.id());
    }
  }

  /** Runs the whole plan, and returns the stages that wrote to the sink. */
  List<Stage> runInto(BatchSink result) {
    return drain(open(run.query.root()), Stage.RESULT, result);
  }

  private Flow open(PlanNode node) {
    if (shared.contains(node.id())) {
      if (!stored.containsKey(node.id())) {
        BatchStore store = run.context(node).batchStore(node.schema());
        drain(start(node), node.id(), store);
        stored.put(node.id(), store);
      }
      return new Flow().from(roles.addSource(node, false, stored.get(node.id())::scanAll));
    }
    Flow flow = start(node);
    filters.getOrDefault(node.id(), List.of()).forEach(flow::through);
    return flow;
  }

  private Flow start(PlanNode node) {
    OperatorContext context = run.context(node);
    StructType schema = node.schema();
    return switch (node.operation()) {
      case Operation.Scan scan -> {
        Table table = run.query.tables().get(scan.table());
        yield from(node, () -> table.scan(scan.columns(), scan.filters()));
      }
      case Operation.Range range ->
          from(node, () -> new RangeSource(schema, range.start(), range.end(), range.step()));
      case Operation.Filter filter -> through(node, Streaming.filter(filter.condition(), context));
      case Operation.Project project ->
          through(node, Streaming.project(List.of(project.expressions()), context));
      case Operation.Expand expand ->
          through(node, Streaming.project(expand.projections(), context));
      case Operation.Union _ -> {
        Flow all = new Flow();
        node.inputs().forEach(input -> all.followedBy(open(input)));
        yield all;
      }
      case Operation.Join join -> join(node, join, context);
      case Operation.Sort sort when sort.limit() != Long.MAX_VALUE -> {
        Flow sorted = hold(open(node.inputs().getFirst()), node, false, context);
        yield hold(sorted, node, true, new Limit(schema, 0, sort.limit(), context));
      }
      default -> hold(open(node.inputs().getFirst()), node, true, context);
    };
  }

  private Flow from(PlanNode node, Supplier<BatchSource> source) {
    return new Flow().from(roles.addSource(node, true, source));
  }

  private Flow through(PlanNode node, StreamingOperator step) {
    return open(node.inputs().getFirst()).through(roles.addStep(node, true, step));
  }

  /** The operator is made only now, so that it takes no memory while its input's stages run. */
  private Flow hold(Flow input, PlanNode node, boolean givesOutput, OperatorContext context) {
    return hold(input, node, givesOutput, Operators.holding(node, context));
  }

  private Flow hold(Flow input, PlanNode node, boolean givesOutput, HoldingOperator operator) {
    drain(input, node.id(), operator);
    operator.finishInput();
    return new Flow().from(roles.addSource(node, givesOutput, operator::output));
  }

  private Flow join(PlanNode node, Operation.Join plan, OperatorContext context) {
    PlanNode build = node.inputs().get(plan.buildLeft() ? 0 : 1);
    PlanNode probe = node.inputs().get(plan.buildLeft() ? 1 : 0);
    Flow built = open(build);
    HashJoin join = Operators.join(node, plan, context);
    BroadcastClock clock = new BroadcastClock(run, join.isPlannedBroadcast());
    clock.time(() -> drain(built, node.id(), join.buildSink()));
    join.finishBuild();
    if (run.settings.get(Settings.ADAPTIVE)) {
      pushFilters(node, plan, probe, join);
    }
    Flow flow = open(probe);
    Optional<StreamingOperator> broadcast = clock.time(join::tryBroadcast);
    run.decided(node, new QueryProfile.JoinChoice(broadcast.isPresent(), join.reason()));
    if (broadcast.isPresent()) {
      flow.through(roles.addStep(node, true, broadcast.get()));
    } else {
      drain(flow, node.id(), join.probeSink());
      join.finishProbe();
      flow = new Flow();
    }
    flow.cleanUp.add(join::close);
    for (Supplier<BatchSource> source : join.remainingOutput()) {
      flow.followedBy(from(node, source));
    }
    return flow;
  }

  private void pushFilters(PlanNode node, Operation.Join plan, PlanNode probe, HashJoin join) {
    for (int number = 0; number < plan.keys().size(); number++) {
      JoinKey key = plan.keys().get(number);
      List<FilterSites.Site> sites =
          new FilterSites(shared).below(probe, plan.buildLeft() ? key.right() : key.left());
      double rows = sites.stream().mapToDouble(site -> (double) site.node().estimatedRows()).sum();
      if (rows >= (double) FILTER_PAYBACK * join.buildRows()) {
        join.filter(number).ifPresent(filter -> sites.forEach(site -> place(node, filter, site)));
      }
    }
  }

  private void place(PlanNode join, KeyFilter filter, FilterSites.Site site) {
    // The innermost join's filter goes first, as the planner put its most selective join there.
    filters
        .computeIfAbsent(site.node().id(), _ -> new ArrayList<>())
        .addFirst(roles.addStep(join, false, filter.on(site.column())));
  }

  private List<Stage> drain(Flow flow, int sinkId, BatchSink sink) {
    roles.setSink(sinkId, sink);
    List<Stage> stages = new ArrayList<>();
    long firstPiece = 0;
    for (Flow.Leg leg : flow.legs) {
      if (!sink.isSatisfied()) {
        stages.add(new Stage(leg.source(), List.copyOf(leg.steps()), sinkId));
        firstPiece = StageRun.run(run, stages.getLast(), roles, firstPiece);
      }
    }
    flow.cleanUp.forEach(Runnable::run);
    return stages;
  }
}
