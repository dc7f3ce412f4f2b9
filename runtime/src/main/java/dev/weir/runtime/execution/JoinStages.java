package dev.weir.runtime.execution;

import dev.weir.expressions.relation.JoinType;
import dev.weir.expressions.relation.SortKey;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.PartitionOperator;
import dev.weir.operators.Tasks;
import dev.weir.operators.join.Broadcast;
import dev.weir.operators.join.CopartitionedJoin;
import dev.weir.operators.join.HashJoin;
import dev.weir.operators.join.SharedTable;
import dev.weir.operators.join.merge.MergeJoin;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Operation.Join.Strategy;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.graph.IndexJoin;
import dev.weir.runtime.graph.Operators;
import dev.weir.tables.Table;
import dev.weir.tables.live.LiveVersion;
import dev.weir.vectors.stream.PartSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the stages that feed a query's joins, and chooses each join's strategy from the sizes that
 * they measured.
 */
final class JoinStages {
  private final QueryRun run;
  private final PipelineBuilder flows;
  private final Function<PlanNode, Flow> opener;

  final RuntimeFilters filters;

  /** Hash tables that later joins with the same build side will reuse, by those joins' ids. */
  private final Map<Integer, SharedTable> lent = new HashMap<>();

  private final Set<Integer> started = new HashSet<>();

  JoinStages(QueryRun run, PipelineBuilder flows, Function<PlanNode, Flow> opener) {
    this.run = run;
    this.flows = flows;
    this.opener = opener;

    filters = new RuntimeFilters(run.settings, run.graph);
    run.scope
        .filters()
        .forEach((node, sent) -> sent.reversed().forEach(each -> filters.addFirst(node, each)));
  }

  Flow join(PlanNode node, Operation.Join plan) {
    started.add(node.id());
    SharedTable sent = run.scope.tables().get(node.id());
    if (sent != null) {
      // Its filters were placed before it was sent.
      return probing(node, plan, broadcast(node, plan, sent.borrowed()));
    }
    SharedTable table = lent.remove(node.id());
    if (table != null) {
      run.changed(node, "its table is another join's");
      return reuse(node, plan, table);
    }
    return switch (plan.strategy()) {
      case INDEXED -> indexed(node, plan);
      case MERGE -> merge(node, plan);
      case COPARTITIONED -> copartitioned(node, plan);
      default -> begin(node, plan).rest().get();
    };
  }

  private Flow indexed(PlanNode node, Operation.Join plan) {
    Operation.Scan scan = plan.indexedScan(node);
    Table table = run.query.tables().get(scan.table());
    if (table instanceof LiveVersion version && scan.access().index() == null) {
      version.expectProbes(plan.probe(node).estimatedRows());
    }
    SharedTable ready = IndexJoin.hashTable(scan, table);
    if (ready != null) {
      return reuse(node, plan, ready.borrowed());
    }
    OperatorContext context = run.context(node);
    return opener
        .apply(plan.probe(node))
        .through(
            node,
            true,
            workspace ->
                new IndexJoin(
                    node, plan, table.schema(), () -> (LiveVersion) table, context, workspace));
  }

  /** Starts to hold the build side of a hash join. */
  EarlyStages.Holding begin(PlanNode node, Operation.Join plan) {
    return hash(node, plan, opener.apply(plan.build(node)), null, "");
  }

  private Flow reuse(PlanNode node, Operation.Join plan, SharedTable table) {
    Broadcast broadcast = broadcast(node, plan, table);
    filters.push(node, plan, broadcast);
    return probing(node, plan, broadcast);
  }

  private Broadcast broadcast(PlanNode node, Operation.Join plan, SharedTable table) {
    return new Broadcast(Operators.spec(node, plan), plan.buildLeft(), table, run.context(node));
  }

  private Flow probing(PlanNode node, Operation.Join plan, Broadcast broadcast) {
    Flow flow = opener.apply(plan.probe(node)).through(node, true, broadcast);
    flow.cleanUp.add(broadcast::close);
    return flow;
  }

  /**
   * Joins by hash, whichever way the measured sizes suit.
   *
   * @param opened the probe side, if it is open already
   * @param cause why the join is not as planned so far, or nothing
   */
  private EarlyStages.Holding hash(
      PlanNode node, Operation.Join plan, Flow built, @Nullable Flow opened, String cause) {
    AdaptiveJoin adaptive = new AdaptiveJoin(run, node, plan);
    adaptive.because(cause);
    HashJoin join = Operators.join(node, plan, adaptive.rule(), run.context(node));
    Drain drain = flows.begin(built, node, join.buildSink());
    return new EarlyStages.Holding(
        drain, () -> adaptive.run(new Local(node, plan, join, drain, opened)));
  }

  /** Carries out a hash join in this process. */
  private final class Local implements AdaptiveJoin.Execution<Flow> {
    private final PlanNode node;
    private final Operation.Join plan;
    private final HashJoin join;
    private final Drain built;
    private @Nullable Flow probed;

    Local(PlanNode node, Operation.Join plan, HashJoin join, Drain built, @Nullable Flow probed) {
      this.node = node;
      this.plan = plan;
      this.join = join;
      this.built = built;
      this.probed = probed;
    }

    private Flow probed() {
      if (probed == null) {
        probed = opener.apply(plan.probe(node));
      }
      return probed;
    }

    @Override
    public boolean mayBroadcast(boolean left) {
      return true;
    }

    @Override
    public AdaptiveJoin.Measured holdBuild() {
      run.drains.await(built);
      join.finishBuild();
      return new AdaptiveJoin.Measured(join.buildRows(), join.buildBytes());
    }

    @Override
    public Flow withoutProbe() {
      return finish(node, join, new ArrayList<>());
    }

    /**
     * A table cannot spill, so it is built after the probe side's stages, unless one of them needs
     * it.
     */
    @Override
    public void prepareProbe() {
      if (probed == null) {
        filters.push(node, plan, join);
      }
      if (run.graph.twins(node).isEmpty()) {
        var _ = probed();
      }
    }

    @Override
    public boolean tryShareBuild() {
      return join.shareBuild();
    }

    @Override
    public Flow probeSharedBuild() {
      Optional<Broadcast> broadcast = join.broadcast(plan.probe(node).estimatedRows());
      if (broadcast.isEmpty()) {
        var _ = holdProbe();
        return finishHeld(false);
      }
      lend(node, broadcast.get().table());
      Flow flow = probed().through(node, true, broadcast.get());
      Flow result = finish(node, join, new ArrayList<>(List.of(flow)));
      result.asPlanned = plan.strategy().isBroadcast() && flow.asPlanned;
      return result;
    }

    @Override
    public AdaptiveJoin.Measured holdProbe() {
      flows.drain(probed(), node, join.probeSink());
      return new AdaptiveJoin.Measured(join.probeRows().totalRows(), join.probeRows().totalBytes());
    }

    @Override
    public boolean tryShareProbe() {
      return join.shareProbe();
    }

    @Override
    public Flow probeSharedProbe() {
      return finishHeld(false);
    }

    @Override
    public boolean shuffleBuildsLeft() {
      return plan.buildLeft();
    }

    @Override
    public Flow shuffle() {
      return finishHeld(
          !plan.strategy().isBroadcast() && plan.strategy() != Strategy.COPARTITIONED);
    }

    private Flow finishHeld(boolean asPlanned) {
      join.finishProbe();
      Flow result = finish(node, join, new ArrayList<>());
      result.asPlanned = asPlanned;
      return result;
    }
  }

  private Flow finish(PlanNode node, HashJoin join, List<Flow> parts) {
    join.sharedOutput().forEach(source -> parts.add(flows.of(node, true, source)));
    join.partitionedOutput().ifPresent(pairs -> parts.add(flows.of(node, true, pairs, false)));
    Flow flow = flows.concat(node, parts);
    flow.cleanUp.add(join::close);
    return flow;
  }

  private void lend(PlanNode node, SharedTable table) {
    for (PlanNode twin : run.graph.twins(node)) {
      if (!started.contains(twin.id())) {
        lent.computeIfAbsent(twin.id(), _ -> table.retain());
      }
    }
  }

  private Flow copartitioned(PlanNode node, Operation.Join plan) {
    Flow built = opener.apply(plan.build(node));
    Flow probed = opener.apply(plan.probe(node));
    int partitions = Math.min(built.partitions, probed.partitions);
    if (!Stream.of(built, probed).allMatch(side -> side.asPlanned && side.hasWholePartitions())
        || Math.max(built.partitions, probed.partitions) % partitions != 0) {
      return hash(node, plan, built, probed, "its inputs came partitioned otherwise").rest().get();
    }
    PartSource tables = flows.whole(built.pipelines.getFirst(), partitions);
    PartSource streamed = flows.whole(probed.pipelines.getFirst(), partitions);
    long[] rows = Tasks.rows(streamed);
    Arrays.setAll(rows, at -> rows[at] + tables.parts().get(at).rows());
    if (!flows.areEven(rows)) {
      return hash(node, plan, built, probed, "its inputs' partitions are uneven").rest().get();
    }
    PartitionOperator join =
        new CopartitionedJoin(
            Operators.spec(node, plan), plan.buildLeft(), tables, run.context(node));
    Flow flow = flows.of(node, true, PerPartition.apply(join, streamed), true);
    flow.cleanUp.addAll(built.cleanUp);
    flow.cleanUp.addAll(probed.cleanUp);
    return flow;
  }

  /** A full join reads both sides twice: the second time for the held side's unmatched rows. */
  private Flow merge(PlanNode node, Operation.Join plan) {
    PlanNode held = plan.build(node);
    PlanNode streamed = plan.probe(node);
    if (plan.type() != JoinType.FULL_OUTER) {
      return merge(node, plan, plan.buildLeft(), opener.apply(held), () -> opener.apply(streamed));
    }
    Supplier<Flow> first = flows.store(node, opener.apply(held), held.schema());
    Supplier<Flow> second = flows.store(node, opener.apply(streamed), streamed.schema());
    return flows.concat(
        node,
        List.of(
            merge(node, plan, plan.buildLeft(), first.get(), second),
            merge(node, plan, !plan.buildLeft(), second.get(), first)));
  }

  private Flow merge(
      PlanNode node, Operation.Join plan, boolean holdsLeft, Flow held, Supplier<Flow> streamed) {
    List<SortKey> order = node.inputs().getFirst().order();
    List<SortKey> byKey =
        IntStream.range(0, plan.keys().size())
            .mapToObj(at -> new SortKey(at, order.get(at).descending(), order.get(at).nullsFirst()))
            .toList();
    MergeJoin join =
        new MergeJoin(
            Operators.spec(node, plan),
            holdsLeft,
            byKey,
            holdsLeft == plan.buildLeft(),
            run.context(node));
    flows.drain(held, node, join.heldSink());
    Flow flow = join.finishHeld() ? streamed.get().through(node, true, join) : new Flow();
    flow.cleanUp.add(join::close);
    return flow;
  }
}
