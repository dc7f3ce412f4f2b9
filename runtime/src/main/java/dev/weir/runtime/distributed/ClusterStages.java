package dev.weir.runtime.distributed;

import dev.weir.expressions.relation.SortKey;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.cluster.Cluster;
import dev.weir.runtime.cluster.Jobs;
import dev.weir.runtime.cluster.TaskInput;
import dev.weir.runtime.cluster.TaskOutput;
import dev.weir.runtime.cluster.TaskSink;
import dev.weir.runtime.cluster.Work;
import dev.weir.runtime.execution.DuplicateKeyAlarm;
import dev.weir.runtime.execution.PipelineBuilder;
import dev.weir.runtime.execution.QueryRun;
import dev.weir.runtime.execution.RuntimeFilters;
import dev.weir.runtime.execution.StagePlanner;
import dev.weir.runtime.resources.Resources;
import dev.weir.tables.Layout;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSink;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan's stages on a cluster, on the query's thread. Operations are added to a fragment
 * until one needs rows that other tasks have; that stage then runs, so that the next is sized from
 * what it measured. Each task gives its fragment to a {@link StagePlanner} of its own.
 */
public final class ClusterStages implements AutoCloseable {
  private final QueryRun run;
  private final Launcher launcher;
  private final Gatherer gatherer;
  private final ClusterScans scans;
  private final ClusterExchanges exchanges;
  private final ClusterJoins joins;

  private final Map<Integer, Supplier<ClusterFlow>> stored = new HashMap<>();

  public ClusterStages(Resources resources, QueryRun run, Cluster cluster) {
    this.run = run;
    ClusterScans.refuseWhatCannotRun(run.query, run.settings);

    launcher = new Launcher(resources, run, cluster, new RuntimeFilters(run.settings, run.graph));
    gatherer = new Gatherer(launcher, resources);
    scans = new ClusterScans(launcher);
    exchanges = new ClusterExchanges(launcher, gatherer, scans);
    joins = new ClusterJoins(launcher, gatherer, exchanges, this::open);
  }

  /**
   * Runs a plan into a sink: on a cluster if there is one and the plan is for it, and else here.
   */
  public static Layout runWherever(QueryRun run, @Nullable Cluster cluster, BatchSink sink) {
    if (cluster == null || !ClusterScans.spreads(run.query, run.settings)) {
      return new StagePlanner(run).runInto(sink);
    }
    try (ClusterStages stages = new ClusterStages(run.resources, run, cluster)) {
      return stages.runInto(sink);
    }
  }

  /** Runs the whole plan into a sink on the coordinator, and returns how the rows were laid out. */
  public Layout runInto(BatchSink result) {
    ClusterFlow rows = open(run.query.root());
    gatherer.drain(rows, null, result);
    return StagePlanner.layout(run.query.root(), rows.partitions(), rows.asPlanned());
  }

  /** Returns a receipt of each task, in order. */
  public List<Serializable> runInto(TaskSink sink) {
    Shuffled taken = launcher.shuffle(open(run.query.root()), new TaskOutput.Taken(sink), null);
    return Stream.of(taken.receipts).<Serializable>map(Objects::requireNonNull).toList();
  }

  ClusterTable cache(String name) {
    ClusterFlow rows = open(run.query.root());
    Shuffled stored = launcher.shuffle(rows, Gatherer.kept(rows.partitions()), null);
    Layout layout = StagePlanner.layout(run.query.root(), rows.partitions(), rows.asPlanned());
    return new ClusterTable(name, stored, layout, launcher.keep(), gatherer.resources().open());
  }

  /** Runs all but the last stage, and has the cluster keep what that one reads. */
  <T> T leave(BiFunction<Jobs, Work, T> keeper) {
    return keeper.apply(launcher.jobs, launcher.unlaunched(open(run.query.root())));
  }

  private ClusterFlow open(PlanNode node) {
    if (!run.graph.isShared(node)) {
      return start(node);
    }
    if (!stored.containsKey(node.id())) {
      stored.put(node.id(), exchanges.store(start(node), node));
    }
    return stored.get(node.id()).get();
  }

  private ClusterFlow input(PlanNode node) {
    return open(node.inputs().getFirst());
  }

  private ClusterFlow start(PlanNode node) {
    return switch (node.operation()) {
      case Operation.Scan scan -> scans.scan(node, scan);
      case Operation.Range range -> scans.range(node, range);
      case Operation.Streaming _, Operation.PartitionWise _ -> input(node).through(node);
      case Operation.Union _ ->
          exchanges.concat(
              node, node.inputs().stream().map(each -> open(each).through(node)).toList());
      case Operation.Join join -> joins.join(node, join);
      case Operation.Aggregate aggregate -> aggregate(node, aggregate);
      case Operation.Limit limit when limit.limit() == 0 -> ClusterFlow.empty(node);
      case Operation.Limit limit -> limit(node, limit);
      case Operation.Sort sort when sort.limit() != Long.MAX_VALUE -> top(node);
      case Operation.Sort sort ->
          exchanges.ordered(input(node), node, sort.keys(), true).holding(node);
      case Operation.Blocking other -> {
        List<SortKey> keys =
            other.partitionKeys().stream().map(key -> new SortKey(key, false, true)).toList();
        yield exchanges.ordered(input(node), node, keys, false).holding(node);
      }
      case Operation.Exchange exchange -> exchanges.exchange(input(node), node, exchange);
      case Operation.Coalesce coalesce ->
          exchanges.coalesce(input(node), node, coalesce.partitions());
      case Operation.RequireUnique check -> {
        PlanNode repeated = node.inputs().getLast();
        gatherer.drain(
            open(repeated), node, new DuplicateKeyAlarm(check.side(), repeated.schema()));
        yield input(node);
      }
    };
  }

  /** Tasks that hold whole groups aggregate them. Any others distribute their partial groups. */
  private ClusterFlow aggregate(PlanNode node, Operation.Aggregate plan) {
    ClusterFlow input = input(node);
    if (plan.withinPartitions() && input.asPlanned() && isEven(input)) {
      return input.holding(node);
    }
    if (plan.withinPartitions()) {
      run.changed(
          node,
          input.asPlanned()
              ? "its input's partitions are uneven"
              : "its input came partitioned otherwise");
    }
    Operation.Aggregate partitioned = new Operation.Aggregate(plan.keys(), plan.calls(), false);
    Optional<ClusterFlow> small = input.asOneTask(launcher.sizes.fewRows());
    if (small.isPresent()) {
      return small.get().holding(Fragments.doing(node, partitioned)).planned(false);
    }
    int partitions = plan.keys().isEmpty() ? 1 : launcher.sizes.partitions(node);
    Shuffled groups =
        exchanges.partitioned(input, new TaskOutput.Grouped(partitioned, partitions), node, 0);
    StructType aggregated = input.top().schema();
    return ClusterFlow.of(
            Fragments.leaf(node, groups.totalRows()),
            groups.units((from, to) ->
                Map.of(
                    node.id(),
                    new TaskInput.Groups(groups.frames(from, to, 0), aggregated, partitioned))),
            0)
        .planned(false);
  }

  private boolean isEven(ClusterFlow input) {
    return input.partitions() == 0
        || PipelineBuilder.areEven(
            input.pipelines().getFirst().units().rows(), launcher.sizes.slots(), run.settings);
  }

  private ClusterFlow top(PlanNode node) {
    ClusterFlow input = input(node);
    return input
        .asOneTask(launcher.sizes.fewRows())
        .orElseGet(() ->
            exchanges.inOneTask(
                input.holding(launcher.fragments.helper(node, node)).unnumbered(), node))
        .holding(node);
  }

  /** Tasks run in ever larger groups, until the first ones have given enough rows. */
  private ClusterFlow limit(PlanNode node, Operation.Limit plan) {
    ClusterFlow input = input(node);
    Optional<ClusterFlow> small = input.asOneTask(launcher.sizes.fewRows());
    if (small.isPresent()) {
      return small.get().holding(node);
    }
    long enough = plan.offset() + Math.min(plan.limit(), Long.MAX_VALUE - plan.offset());
    PlanNode each =
        launcher.fragments.helper(Fragments.doing(node, new Operation.Limit(0, enough)), node);
    ClusterFlow limited = input.holding(each).unnumbered();
    List<Launcher.Task> tasks = launcher.tasks(limited);
    List<TaskInput.Read> reads = new ArrayList<>();
    long rows = 0;
    for (int done = 0; done < tasks.size() && rows < enough; ) {
      int end = Math.min(tasks.size(), Math.max(launcher.sizes.slots(), 4 * done));
      reads.add(
          launcher.shuffle(limited, tasks.subList(done, end), TaskOutput.Kept.WHOLE, node).all());
      rows += reads.getLast().rows();
      done = end;
    }
    PlanNode leaf = Fragments.leaf(launcher.fragments.helper(node, node), rows);
    TaskInput all = new TaskInput.Frames(node.schema(), reads, 0);
    return ClusterFlow.of(
            leaf, ClusterFlow.Units.fixed(new long[] {rows}, _ -> Map.of(leaf.id(), all)), 0)
        .holding(node);
  }

  @Override
  public void close() {
    launcher.close();
  }
}
