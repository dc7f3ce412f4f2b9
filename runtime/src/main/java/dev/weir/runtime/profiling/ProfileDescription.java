package dev.weir.runtime.profiling;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.sql.Sql;
import dev.weir.profile.HotKey;
import dev.weir.profile.MemorySample;
import dev.weir.profile.Operator;
import dev.weir.profile.Partitions;
import dev.weir.profile.Profile;
import dev.weir.profile.Task;
import dev.weir.profile.Traffic;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Turns what a query recorded into a profile's records. */
final class ProfileDescription {
  private static final int MOST_HOT_KEYS = 10;

  /** Paths are the host's business, and say nothing of how a query ran. */
  private static final Set<String> UNLISTED =
      Set.of("spill.dir", "files.roots", "profile.log", "query.name");

  private final QueryProfile run;
  private final boolean values;
  private final PlanNames names;
  private final List<MemorySample> memory;
  private final long[] moments;
  private final List<Long> workers;
  private final Map<Integer, Long> rows = new HashMap<>();

  ProfileDescription(QueryProfile run, boolean values) {
    this.run = run;
    this.values = values;
    names = new PlanNames(values);
    memory = run.memory == null ? List.of() : run.memory.since(run.admitted);
    moments = memory.stream().mapToLong(MemorySample::atNanos).toArray();
    workers =
        run.stages.stream()
            .flatMap(stage -> stage.drivers().stream())
            .flatMap(driver ->
                IntStream.range(0, driver.size())
                    .mapToObj(task -> driver.get(task, TaskLog.THREAD)))
            .filter(thread -> thread != run.thread)
            .distinct()
            .sorted()
            .toList();
  }

  Profile describe() {
    Settings settings = run.settings;
    Map<String, String> listed = new LinkedHashMap<>();
    Settings.keys().stream()
        .filter(key -> !UNLISTED.contains(key))
        .forEach(key -> settings.text(key).ifPresent(text -> listed.put(key, text)));
    PlanDescription plan = new PlanDescription(run.root, names, run.extents, run.choices);
    return new Profile(
        run.id,
        settings.find(Settings.QUERY_NAME).orElse(""),
        values ? run.sql : Sql.withoutValues(run.sql),
        values,
        Instant.ofEpochMilli(run.startedMillis),
        run.failureCode == null
            ? ""
            : "[" + run.failureCode + "]" + (values ? " " + run.failureDetail : ""),
        run.planningNanos,
        run.queuedNanos,
        run.elapsed().toNanos(),
        run.slots > 0 ? run.slots : settings.get(Settings.THREADS),
        Math.min(
            run.slots > 0 ? run.executorMemory : settings.get(Settings.MEMORY),
            settings.find(Settings.QUERY_MEMORY).orElse(Long.MAX_VALUE)),
        run.peakBytes(),
        traffic(run::total),
        run.retries(),
        listed,
        plan.operators(firstStages(plan.nodes()), this::measured),
        IntStream.range(0, run.stages.size()).mapToObj(this::stage).toList(),
        memory);
  }

  private static Traffic traffic(ToLongFunction<Counter> counts) {
    return new Traffic(
        counts.applyAsLong(Counter.SHUFFLE_BYTES),
        counts.applyAsLong(Counter.SPILL_BYTES),
        counts.applyAsLong(Counter.DISK_BYTES));
  }

  /**
   * A node that works inside its reader's source, a partition at a time, is in that reader's stage.
   */
  private Map<Integer, Integer> firstStages(List<PlanNode> nodes) {
    Map<Integer, Integer> first = new HashMap<>();
    for (int at = 0; at < run.stages.size(); at++) {
      int stage = at + 1;
      run.stages.get(at).roles().stream()
          .filter(QueryProfile.Role::givesOutput)
          .forEach(role -> first.putIfAbsent(role.node().id(), stage));
    }
    for (PlanNode node : nodes.reversed()) {
      Integer stage = first.get(node.id());
      for (PlanNode input : node.inputs()) {
        Counters counts = run.counters.get(input.id());
        if (stage != null
            && counts != null
            && (counts.get(Counter.ROWS) > 0 || input.operation() instanceof Operation.Union)) {
          first.putIfAbsent(input.id(), stage);
        }
      }
    }
    return first;
  }

  /** Called for a node after its inputs. */
  private Operator.Measured measured(PlanNode node) {
    Counters counts = Objects.requireNonNullElseGet(run.counters.get(node.id()), Counters::new);
    long given =
        switch (node.operation()) {
          case Operation.Union _ ->
              node.inputs().stream().mapToLong(input -> rows.getOrDefault(input.id(), 0L)).sum();
          case Operation.RequireUnique _ -> rows.getOrDefault(node.inputs().getFirst().id(), 0L);
          default -> counts.get(Counter.ROWS);
        };
    rows.put(node.id(), given);
    return new Operator.Measured(
        given,
        counts.get(Counter.NANOS),
        Math.max(
            run.memory == null ? 0 : run.memory.budget.peakBytes(node.label()),
            run.taskPeaks.getOrDefault(node.id(), 0L)),
        traffic(counts::get),
        run.changes.getOrDefault(node.id(), ""),
        counts.get(Counter.BROADCAST_BYTES),
        counts.get(Counter.BROADCAST_NANOS),
        counts.get(Counter.FILTERED_ROWS),
        counts.get(Counter.MALFORMED_ROWS),
        counts.get(Counter.TESTED_PAIRS),
        counts.get(Counter.TASKS),
        counts.get(Counter.HOT_PARTITIONS),
        counts.get(Counter.SPLITS),
        counts.partitioned().stream()
            .map(partitioned -> Partitions.of(partitioned.input(), partitioned.rows()))
            .toList(),
        hotKeys(counts));
  }

  /** An input that came in several stages may have given the same key in each. */
  private List<HotKey> hotKeys(Counters counts) {
    Map<Counters.HotKey, Long> merged = new LinkedHashMap<>();
    counts
        .hotKeys()
        .forEach(key ->
            merged.merge(new Counters.HotKey(key.input(), key.values(), 0), key.rows(), Long::sum));
    return merged.entrySet().stream()
        .map(key ->
            new HotKey(
                key.getKey().input(), names.key(key.getKey().values()), roughly(key.getValue())))
        .sorted(Comparator.comparingLong(HotKey::rows).reversed())
        .limit(MOST_HOT_KEYS)
        .toList();
  }

  /** A sample is good for two digits. */
  private static long roughly(long rows) {
    return new BigDecimal(rows, new MathContext(2)).longValue();
  }

  private dev.weir.profile.Stage stage(int number) {
    QueryProfile.StageRecord stage = run.stages.get(number);
    List<Task> tasks = new ArrayList<>();
    for (TaskLog driver : stage.drivers()) {
      // A driver that found no morsel left made no task, unless none did.
      boolean counts = driver.hasMorsel() || stage.drivers().stream().noneMatch(TaskLog::hasMorsel);
      IntStream.range(0, counts ? driver.size() : 0).forEach(task -> tasks.add(task(driver, task)));
    }
    tasks.sort(Comparator.comparingLong(Task::startNanos));
    long start = stage.start() - run.admitted;
    long end = stage.end() - run.admitted;
    return new dev.weir.profile.Stage(
        number + 1,
        stage.roles().stream().map(role -> role.node().id()).toList(),
        stage.sink(),
        start,
        end,
        peak(start, end),
        tasks);
  }

  private Task task(TaskLog driver, int task) {
    long start = driver.get(task, TaskLog.START) - run.admitted;
    long end = driver.get(task, TaskLog.END) - run.admitted;
    return new Task(
        workers.indexOf(driver.get(task, TaskLog.THREAD)) + 1,
        start,
        end,
        driver.get(task, TaskLog.BUSY),
        driver.get(task, TaskLog.ROWS_IN),
        driver.get(task, TaskLog.ROWS_OUT),
        peak(start, end),
        new Traffic(
            driver.get(task, TaskLog.SHUFFLED),
            driver.get(task, TaskLog.SPILLED),
            driver.get(task, TaskLog.WRITTEN)));
  }

  /** Returns the most memory in the samples that cover some time. */
  private long peak(long start, long end) {
    int found = Arrays.binarySearch(moments, start);
    long peak = 0;
    for (int at = found < 0 ? -found - 1 : found + 1; at < moments.length; at++) {
      peak = Math.max(peak, memory.get(at).bytes());
      if (moments[at] >= end) {
        break;
      }
    }
    return peak;
  }
}
