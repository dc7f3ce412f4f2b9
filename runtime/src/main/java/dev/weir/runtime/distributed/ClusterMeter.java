package dev.weir.runtime.distributed;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.core.Progress;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.cluster.Fragment;
import dev.weir.runtime.cluster.StagePlan;
import dev.weir.runtime.cluster.TaskReport;
import dev.weir.runtime.execution.QueryRun;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.runtime.profiling.TaskLog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds what the tasks of one stage on a cluster measured to their query's profile. */
final class ClusterMeter {
  /**
   * The rest say what a task chose for its own rows, where the profile wants the cluster's choice.
   */
  private static final Set<Counter> SUMMED =
      EnumSet.of(
          Counter.ROWS,
          Counter.NANOS,
          Counter.SHUFFLE_BYTES,
          Counter.SPILL_BYTES,
          Counter.DISK_BYTES,
          Counter.FILTERED_ROWS,
          Counter.MALFORMED_ROWS,
          Counter.SPLITS);

  private final QueryRun run;
  private final Fragments fragments;
  private final StagePlan stage;
  private final int sink;
  private final Progress.Stage progress;
  private final List<TaskLog> tasks = new ArrayList<>();
  private final Map<Integer, Map<Counters.HotKey, Long>> hotKeys = new HashMap<>();
  private final long start = System.nanoTime();
  private long rowsIn;

  ClusterMeter(
      QueryRun run, Fragments fragments, StagePlan stage, @Nullable PlanNode taker, int tasks) {
    this.run = run;
    this.fragments = fragments;
    this.stage = stage;
    sink = taker == null ? QueryProfile.RESULT : fragments.owner(taker.id());
    progress = run.cancellation.progress().begin(tasks);
  }

  /** Clocks differ between machines, so a task is taken to have ended when its report came. */
  void add(TaskReport report, long arrival) {
    TaskReport.Measures measures = report.measures();
    Counters own = new Counters();
    for (TaskReport.NodeCounts node : measures.nodes()) {
      int owner = node.node() == stage.taker().id() ? sink : fragments.owner(node.node());
      Counters counters = run.profile.counters.computeIfAbsent(owner, _ -> new Counters());
      node.counts()
          .forEach((counter, amount) -> {
            if (SUMMED.contains(counter)
                && !(counter == Counter.ROWS && Fragments.isHelper(node.node()))) {
              counters.add(counter, amount);
              own.add(counter, amount);
            }
          });
      run.profile.taskPeaks.merge(owner, node.peakBytes(), Math::max);
      for (Counters.HotKey key : node.hotKeys()) {
        hotKeys
            .computeIfAbsent(owner, _ -> new LinkedHashMap<>())
            .merge(new Counters.HotKey(key.input(), key.values(), 0), key.rows(), Long::sum);
      }
    }
    rowsIn += measures.rowsIn();
    run.profile.taskPeak = Math.max(run.profile.taskPeak, measures.peakBytes());
    tasks.add(
        TaskLog.of(
            measures,
            Math.max(start, arrival - measures.nanos()),
            arrival,
            Arrays.stream(report.rows()).sum(),
            own));
    progress.add(tasks.size() - 1, measures.rowsIn());
  }

  void finish() {
    hotKeys.forEach((node, keys) ->
        keys.forEach((key, rows) ->
            requireNonNull(run.profile.counters.get(node))
                .addIfHot(new Counters.HotKey(key.input(), key.values(), rows), rowsIn)));
    Map<Integer, QueryProfile.Role> roles = new LinkedHashMap<>();
    for (Fragment fragment : stage.fragments()) {
      for (PlanNode node : fragment.plan().all()) {
        int owner = fragments.owner(node.id());
        PlanNode named = Fragments.node(owner, node.operation(), List.of(), node.schema(), 0);
        roles.merge(
            owner,
            new QueryProfile.Role(named, owner == node.id()),
            (known, other) -> known.givesOutput() ? known : other);
      }
    }
    long end = System.nanoTime();
    run.memory.sample(end);
    run.profile.stages.add(
        new QueryProfile.StageRecord(List.copyOf(roles.values()), sink, start, end, tasks));
  }
}
