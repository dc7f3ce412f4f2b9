package dev.weir.runtime.distributed;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Counter;
import dev.weir.core.Settings;
import dev.weir.operators.join.BroadcastRule;
import dev.weir.operators.join.JoinSpec;
import dev.weir.operators.join.RemoteSide;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Operation.Join.Strategy;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.cluster.Fragment;
import dev.weir.runtime.cluster.TaskOutput;
import dev.weir.runtime.execution.AdaptiveJoin;
import dev.weir.runtime.execution.PipelineBuilder;
import dev.weir.runtime.execution.QueryRun;
import dev.weir.runtime.graph.Operators;
import dev.weir.runtime.profiling.QueryProfile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the stages that feed a query's joins on a cluster. {@link AdaptiveJoin} chooses how each
 * goes on.
 */
final class ClusterJoins {
  /** A nested loop over fewer build rows than this is not worth a shuffle of the probe side. */
  private static final int LEAST_LOOP_ROWS = 64;

  private final Launcher launcher;
  private final QueryRun run;
  private final Gatherer gatherer;
  private final ClusterExchanges exchanges;

  private final Function<PlanNode, ClusterFlow> opener;

  /** Broadcasts that other joins with the same build side can reuse, by those joins' ids. */
  private final Map<Integer, Sent> lent = new HashMap<>();

  private record Sent(Shuffled rows, Fragment.SentTable table) {}

  ClusterJoins(
      Launcher launcher,
      Gatherer gatherer,
      ClusterExchanges exchanges,
      Function<PlanNode, ClusterFlow> opener) {
    this.launcher = launcher;
    this.gatherer = gatherer;
    this.exchanges = exchanges;

    this.opener = opener;
    run = launcher.run;
  }

  ClusterFlow join(PlanNode node, Operation.Join plan) {
    Run join = new Run(node, plan);
    Sent twin = lent.get(node.id());
    if (twin != null) {
      run.changed(node, "its table is another join's");
      join.pushFilters(twin.rows());
      run.decided(node, new QueryProfile.JoinChoice(Strategy.BROADCAST, plan.buildLeft()));
      return join.probing(opener.apply(join.probe), plan.buildLeft(), twin.table());
    }
    return switch (plan.strategy()) {
      case MERGE -> join.merge();
      case COPARTITIONED -> join.copartitioned();
      default -> join.hash(opener.apply(join.build), null);
    };
  }

  /** One join. */
  private final class Run implements AdaptiveJoin.Execution<ClusterFlow> {
    final PlanNode node;
    final Operation.Join plan;
    final PlanNode build;
    final PlanNode probe;
    final JoinSpec spec;
    final AdaptiveJoin adaptive;

    // What the steps of a hash join hand on to one another.
    private int partitions;
    private @Nullable ClusterFlow building;
    private @Nullable ClusterFlow opened;
    private @Nullable Shuffled built;
    private @Nullable Shuffled probed;
    private @Nullable Sent sent;

    Run(PlanNode node, Operation.Join plan) {
      this.node = node;
      this.plan = plan;
      build = plan.build(node);
      probe = plan.probe(node);
      spec = Operators.spec(node, plan);
      adaptive = new AdaptiveJoin(run, node, plan, run.settings.get(Settings.BROADCAST_THRESHOLD));
    }

    /** Sorting both sides across machines would cost more than hashing them and sorting once. */
    ClusterFlow merge() {
      adaptive.because("a cluster joins by hash");
      ClusterFlow joined = hash(opener.apply(unsorted(build)), null);
      if (node.order().isEmpty()) {
        return joined;
      }
      Operation sort = new Operation.Sort(node.order(), Long.MAX_VALUE);
      return exchanges
          .ordered(joined, node, node.order(), true)
          .holding(launcher.fragments.helper(Fragments.doing(node, sort), node));
    }

    private PlanNode unsorted(PlanNode side) {
      return plan.strategy() == Strategy.MERGE
              && side.operation() instanceof Operation.Sort sort
              && sort.limit() == Long.MAX_VALUE
              && !run.graph.isShared(side)
          ? side.inputs().getFirst()
          : side;
    }

    ClusterFlow copartitioned() {
      ClusterFlow built = opener.apply(build);
      ClusterFlow probed = opener.apply(probe);
      if (!built.asPlanned()
          || !probed.asPlanned()
          || built.partitions() == 0
          || built.partitions() != probed.partitions()) {
        adaptive.because("its inputs came partitioned otherwise");
        return hash(built, probed);
      }
      ClusterFlow.Pipeline left = (plan.buildLeft() ? built : probed).pipelines().getFirst();
      ClusterFlow.Pipeline right = (plan.buildLeft() ? probed : built).pipelines().getFirst();
      long[] rows = sum(left.units().rows(), right.units().rows());
      if (!PipelineBuilder.areEven(rows, launcher.sizes.slots(), run.settings)) {
        adaptive.because("its inputs' partitions are uneven");
        return hash(built, probed);
      }
      ClusterFlow.Inputs inputs =
          (from, to) ->
              both(left.units().inputs().of(from, to), right.units().inputs().of(from, to));
      ClusterFlow.Pipeline joined =
          new ClusterFlow.Pipeline(
              Fragments.over(node, left.plan(), right.plan()),
              new ClusterFlow.Units(
                  rows,
                  Math.max(left.units().rowBytes(), right.units().rowBytes()),
                  ClusterFlow.Merging.BY_SIZE,
                  0,
                  inputs),
              both(left.tables(), right.tables()));
      return new ClusterFlow(List.of(joined), rows.length, true);
    }

    /** Joins by hash, given the probe side if it is open already. */
    ClusterFlow hash(ClusterFlow buildSide, @Nullable ClusterFlow probeSide) {
      building = buildSide;
      opened = probeSide;
      partitions =
          plan.keys().isEmpty()
              ? 1
              : Math.max(launcher.sizes.partitions(build), launcher.sizes.partitions(probe));
      return adaptive.run(this);
    }

    /** A table on many machines cannot tell which of its rows none of them has matched. */
    @Override
    public boolean mayBroadcast(boolean left) {
      return spec.onlyProbes(left);
    }

    @Override
    public AdaptiveJoin.Measured holdBuild() {
      ClusterFlow rows = requireNonNull(building);
      built =
          adaptive.rule().expectsShuffle() || !mayBroadcast(plan.buildLeft())
              ? distribute(rows, plan.buildLeft(), partitions)
              : launcher.shuffle(rows, TaskOutput.Kept.WHOLE, node);
      return new AdaptiveJoin.Measured(built.totalRows(), built.rowBytes);
    }

    @Override
    public ClusterFlow withoutProbe() {
      return ClusterFlow.empty(node);
    }

    @Override
    public boolean tryShareBuild() {
      return trySend(requireNonNull(built), build);
    }

    @Override
    public ClusterFlow probeSharedBuild() {
      Sent table = requireNonNull(sent);
      run.graph.twins(node).forEach(twin -> lent.put(twin.id(), table));
      ClusterFlow streamed = forLoop(openProbe(table.rows()), requireNonNull(built));
      return probing(streamed, plan.buildLeft(), table.table())
          .planned(streamed.asPlanned() && plan.strategy().isBroadcast());
    }

    @Override
    public AdaptiveJoin.Measured holdProbe() {
      probed = distribute(openProbe(requireNonNull(built)), !plan.buildLeft(), partitions);
      return new AdaptiveJoin.Measured(probed.totalRows(), probed.rowBytes);
    }

    private ClusterFlow openProbe(Shuffled buildRows) {
      if (opened != null) {
        return opened;
      }
      pushFilters(buildRows);
      return opener.apply(unsorted(probe));
    }

    @Override
    public boolean tryShareProbe() {
      return trySend(requireNonNull(probed), probe);
    }

    @Override
    public ClusterFlow probeSharedProbe() {
      return probing(
              exchanges.again(requireNonNull(built), build, node),
              !plan.buildLeft(),
              requireNonNull(sent).table())
          .planned(false);
    }

    @Override
    public boolean shuffleBuildsLeft() {
      long difference = size(requireNonNull(built)) - size(requireNonNull(probed));
      return plan.buildLeft() ? difference < 0 : difference > 0;
    }

    @Override
    public ClusterFlow shuffle() {
      boolean left = plan.buildLeft();
      Shuffled held = requireNonNull(built);
      Shuffled other = requireNonNull(probed);
      Shuffled own =
          held.rows.length == partitions
              ? held
              : distribute(exchanges.again(held, build, node), left, partitions);
      Strategy strategy =
          plan.strategy() == Strategy.SHUFFLE_HINTED ? plan.strategy() : Strategy.SHUFFLE;
      ClusterFlow joined =
          new ShuffledPairs(
                  launcher,
                  node,
                  plan.as(strategy, shuffleBuildsLeft()),
                  left ? own : other,
                  left ? other : own)
              .join();
      return joined.planned(joined.asPlanned() && strategy == plan.strategy());
    }

    private boolean trySend(Shuffled side, PlanNode input) {
      sent = hasRoom(side) ? send(side, input) : null;
      return sent != null;
    }

    /**
     * With no keys, a few rows may be much work, and are then distributed to keep every slot busy.
     */
    private ClusterFlow forLoop(ClusterFlow probed, Shuffled built) {
      double pairs = (double) probe.estimatedRows() * (double) built.totalRows();
      TaskSizes sizes = launcher.sizes;
      if (!plan.keys().isEmpty()
          || built.totalRows() < LEAST_LOOP_ROWS
          || pairs < (double) LEAST_LOOP_ROWS * (double) sizes.fewRows()
          || launcher.tasks(probed).size() >= sizes.slots()) {
        return probed;
      }
      return launcher
          .shuffle(probed, new TaskOutput.Hashed(List.of(), sizes.wanted()), node)
          .whole(launcher.fragments.helper(probe, node), false)
          .map(pipeline -> pipeline.with(ClusterFlow.Merging.NEVER, 0))
          .planned(false);
    }

    private Shuffled distribute(ClusterFlow side, boolean isLeft, int partitions) {
      List<Integer> keys =
          plan.keys().stream().map(key -> isLeft ? key.left() : key.right()).toList();
      TaskOutput output =
          partitions == 1 ? TaskOutput.Kept.WHOLE : new TaskOutput.Hashed(keys, partitions);
      return exchanges.partitioned(side, output, node, isLeft ? 0 : 1);
    }

    private boolean hasRoom(Shuffled side) {
      return side.totalRows() <= run.settings.get(Settings.TABLE_ROWS)
          && side.rowBytes <= Gatherer.heapRoom()
          && launcher.tables.tryAdd(spec.peakBytes(side.totalRows(), side.rowBytes));
    }

    /** Broadcasts the side for which room was taken last. */
    private Sent send(Shuffled side, PlanNode input) {
      Shuffled rows = gatherer.toHand(side, launcher.fragments.helper(input, node));
      run.counters(node).add(Counter.BROADCAST_BYTES, size(side));
      return new Sent(
          rows,
          new Fragment.SentTable(
              launcher.tables.newest(),
              launcher.parcel(rows.all().enclosed()),
              spec.peakBytes(side.totalRows(), side.rowBytes)));
    }

    void pushFilters(Shuffled built) {
      PlanNode reader = launcher.fragments.helper(build, node);
      RemoteSide side =
          new RemoteSide(
              spec,
              plan.buildLeft(),
              built.totalRows(),
              (keys, sink) -> gatherer.drain(built, reader, keys, 0, node, sink),
              run.context(node).uncounted());
      launcher.filters.push(node, plan, side);
      side.dropKeys();
    }

    ClusterFlow probing(ClusterFlow streamed, boolean tableIsLeft, Fragment.SentTable table) {

      PlanNode side = node.inputs().get(tableIsLeft ? 0 : 1);
      PlanNode absent = Fragments.noRows(launcher.fragments.helper(side, node));
      PlanNode join = Fragments.doing(node, plan.as(Strategy.INDEXED, tableIsLeft));
      return streamed.map(pipeline ->
          new ClusterFlow.Pipeline(
              tableIsLeft
                  ? Fragments.over(join, absent, pipeline.plan())
                  : Fragments.over(join, pipeline.plan(), absent),
              pipeline.units(),
              both(pipeline.tables(), Map.of(node.id(), table))));
    }
  }

  private static long size(Shuffled side) {
    return BroadcastRule.size(side.totalRows(), side.rowBytes);
  }

  private static long[] sum(long[] first, long[] second) {
    return IntStream.range(0, first.length).mapToLong(at -> first[at] + second[at]).toArray();
  }

  private static <V> Map<Integer, V> both(Map<Integer, V> first, Map<Integer, V> second) {
    Map<Integer, V> all = new HashMap<>(first);
    all.putAll(second);
    return all;
  }
}
