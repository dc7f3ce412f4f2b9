package dev.weir.runtime.distributed;

import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.expressions.ParameterValues;
import dev.weir.operators.Tasks;
import dev.weir.operators.filter.RuntimeFilter;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.cluster.Cluster;
import dev.weir.runtime.cluster.Fragment;
import dev.weir.runtime.cluster.Jobs;
import dev.weir.runtime.cluster.Parcel;
import dev.weir.runtime.cluster.StagePlan;
import dev.weir.runtime.cluster.TaskOutput;
import dev.weir.runtime.cluster.TaskPlan;
import dev.weir.runtime.cluster.TaskReport;
import dev.weir.runtime.cluster.Wire;
import dev.weir.runtime.cluster.Work;
import dev.weir.runtime.execution.QueryRun;
import dev.weir.runtime.execution.RuntimeFilters;
import dev.weir.runtime.resources.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the stages of one query on a cluster, for the query's thread. A stage that is one small task
 * with its input at hand runs on the coordinator, sooner than a job could start.
 */
final class Launcher implements AutoCloseable {
  /**
   * How many bytes of a stage's frames may travel in its reports, per row of the minimum task size.
   */
  private static final int ENCLOSED_SIZE = 12;

  private static final long COORDINATOR_BYTES = 16 * Sizes.MIB;
  private static final long SMALL_PARCEL_BYTES = 128 * Sizes.KIB;

  /**
   * The morsels that a task may number when it cannot say how many it has. Odd, to spread evenly.
   */
  private static final long MOST_MORSELS = (1 << 20) + 1;

  /** More would overflow {@code monotonically_increasing_id}. */
  private static final long ALL_MORSELS = 1 << 30;

  /** A task's units of a pipeline. */
  record Task(int pipeline, int from, int to, long rows, long firstMorsel) {}

  final QueryRun run;
  final Cluster cluster;
  final Jobs jobs;
  final Fragments fragments = new Fragments();
  final RuntimeFilters filters;
  final SentTables tables;
  final TaskSizes sizes;
  private final long fewRows;
  private final Resources resources;
  private final List<ClusterTable> borrowed = new ArrayList<>();
  private final ParameterValues parameters;
  private final Map<RuntimeFilter, Parcel> sentFilters = new HashMap<>();
  private final TaskReports arrivals;
  private boolean kept;

  Launcher(Resources resources, QueryRun run, Cluster cluster, RuntimeFilters filters) {
    this.resources = resources;
    this.run = run;
    this.cluster = cluster;
    this.filters = filters;
    arrivals = new TaskReports(cluster);
    sizes = new TaskSizes(Math.max(1, cluster.slots()), run.settings);
    parameters = run.query.parameters().repeatable(ThreadLocalRandom.current().nextLong());
    fewRows = sizes.fewRows();
    tables = new SentTables(cluster.executorMemory());
    run.profile.spreadOver(sizes.slots(), cluster.executorMemory());
    jobs =
        cluster.begin(
            run.settings.find(Settings.QUERY_NAME).orElse("Weir query " + run.profile.id),
            this::check);
  }

  /** Keeps a cached table until the query, or whatever keeps its shuffles, has ended. */
  void borrow(ClusterTable table) {
    table.retain();
    borrowed.add(table);
  }

  /** Returns the query's shuffles, and the tables that it borrowed, for someone else to free. */
  ClusterTable.Lineage keep() {
    ClusterTable.Lineage lineage = new ClusterTable.Lineage(jobs, List.copyOf(borrowed), arrivals);
    kept = true;
    return lineage;
  }

  Parcel parcel(List<byte[]> parts) {
    return parts.stream().mapToLong(part -> part.length).sum() <= SMALL_PARCEL_BYTES
        ? new Parcel.Enclosed(parts)
        : jobs.broadcast(parts);
  }

  List<Task> tasks(ClusterFlow rows) {
    List<int[]> starts =
        rows.pipelines().stream().map(pipeline -> starts(pipeline.units())).toList();
    long count = starts.stream().mapToLong(each -> each.length - 1).sum();
    long stride = Math.min(MOST_MORSELS, (ALL_MORSELS / count - 1) | 1);
    List<Task> tasks = new ArrayList<>();
    long morsel = 0;
    for (int pipeline = 0; pipeline < starts.size(); pipeline++) {
      ClusterFlow.Units units = rows.pipelines().get(pipeline).units();
      for (int at = 1; at < starts.get(pipeline).length; at++) {
        int from = starts.get(pipeline)[at - 1];
        int to = starts.get(pipeline)[at];
        tasks.add(
            new Task(pipeline, from, to, Arrays.stream(units.rows(), from, to).sum(), morsel));
        morsel += units.morsels() == 0 ? stride : units.morsels() * (to - from);
      }
    }
    return tasks;
  }

  private int[] starts(ClusterFlow.Units units) {
    long[] rows = units.rows();
    // Morsels of a scan are merged even when nothing else adapts.
    boolean merges = units.morsels() > 0 || run.settings.get(Settings.ADAPTIVE);
    return switch (units.merging()) {
      case ALL -> new int[] {0, rows.length};
      case BY_SIZE -> merges ? sizes.merge(rows, units.rowBytes()) : Tasks.runs(rows, -1);
      case NEVER -> Tasks.runs(rows, -1);
    };
  }

  /** Runs a stage for a node or, with none, for the result. */
  Shuffled shuffle(ClusterFlow rows, TaskOutput output, @Nullable PlanNode taker) {
    return shuffle(rows, tasks(rows), output, taker);
  }

  /** Runs some of a stage's tasks. */
  Shuffled shuffle(
      ClusterFlow rows, List<Task> tasks, TaskOutput output, @Nullable PlanNode taker) {
    long enclosed =
        output instanceof TaskOutput.Taken ? -1 : ENCLOSED_SIZE * fewRows / tasks.size();
    return launch(rows, tasks, output, taker, enclosed);
  }

  /** Runs tasks whose frames all come back in their reports. */
  Shuffled collect(
      ClusterFlow rows, List<Task> tasks, TaskOutput output, @Nullable PlanNode taker) {
    return launch(rows, tasks, output, taker, Long.MAX_VALUE);
  }

  /** Runs a stage on the coordinator, or returns nothing if its frames pass some size. */
  Optional<Shuffled> runHere(
      ClusterFlow rows, TaskOutput output, @Nullable PlanNode taker, long mostBytes) {
    StagePlan stage = stage(rows, output, taker, mostBytes);
    ClusterMeter meter = new ClusterMeter(run, fragments, stage, taker, 1);
    TaskReport report;
    try (RunningTask task =
        RunningTask.onCoordinator(resources, run, stage, plan(rows, tasks(rows), 0), cluster)) {
      report = task.finish();
    }
    if (report.frames() == null) {
      return Optional.empty();
    }
    Shuffled result = newShuffled(rows, output, 1);
    result.add(report);
    meter.add(report, System.nanoTime());
    meter.finish();
    return Optional.of(result);
  }

  private Shuffled launch(
      ClusterFlow rows,
      List<Task> tasks,
      TaskOutput output,
      @Nullable PlanNode taker,
      long enclosedBytes) {
    check();
    Optional<Shuffled> small =
        isSmall(rows) ? runHere(rows, output, taker, COORDINATOR_BYTES) : Optional.empty();
    if (small.isPresent()) {
      return small.get();
    }
    StagePlan stage = stage(rows, output, taker, enclosedBytes);
    Shuffled result = newShuffled(rows, output, tasks.size());
    ClusterMeter meter = new ClusterMeter(run, fragments, stage, taker, tasks.size());
    Consumer<byte[]> reports = arrivals.of(result, meter);
    Work work = work(stage, rows, tasks);
    if (enclosedBytes == Long.MAX_VALUE || output instanceof TaskOutput.Taken) {
      jobs.run(work, reports);
    } else {
      result.number = jobs.shuffle(work, output.partitions(), reports);
    }
    check();
    meter.finish();
    return result;
  }

  private static Shuffled newShuffled(ClusterFlow rows, TaskOutput output, int writers) {
    return new Shuffled(
        TaskOutputs.schema(output, rows.top().schema()), output.partitions(), writers);
  }

  private boolean isSmall(ClusterFlow rows) {
    ClusterFlow.Pipeline pipeline = rows.pipelines().getFirst();
    long tableBytes =
        pipeline.tables().values().stream().mapToLong(Fragment.SentTable::bytes).sum();
    if (Math.max(pipeline.units().totalRows(), pipeline.plan().estimatedRows()) > fewRows
        || tableBytes > run.budget.cap() / 16) {
      return false;
    }
    List<Task> tasks = tasks(rows);
    return tasks.size() == 1 && plan(rows, tasks, 0).feeds().isEmpty();
  }

  /** Returns a stage for the cluster to run later, whose rows stay in their tasks. */
  Work unlaunched(ClusterFlow rows) {
    return work(stage(rows, TaskOutput.Kept.WHOLE, null, -1), rows, tasks(rows));
  }

  private Work work(StagePlan stage, ClusterFlow rows, List<Task> tasks) {
    String name = rows.top().label();
    List<Work.Task> sent = new ArrayList<>();
    for (int number = 0; number < tasks.size(); number++) {
      TaskPlan plan = plan(rows, tasks, number);
      sent.add(new Work.Task(Wire.write(plan, name), plan.feeds()));
    }
    String title =
        rows.top().operation().getClass().getSimpleName() + " #" + fragments.owner(rows.top().id());
    return new Work(title, Wire.write(stage, name), sent);
  }

  private static TaskPlan plan(ClusterFlow rows, List<Task> tasks, int number) {
    Task task = tasks.get(number);
    ClusterFlow.Units units = rows.pipelines().get(task.pipeline()).units();
    return new TaskPlan(
        number,
        task.pipeline(),
        units.inputs().of(task.from(), task.to()),
        (task.rows() + 1.0) / (units.totalRows() + 1.0),
        task.firstMorsel(),
        task.from(),
        task.to());
  }

  private StagePlan stage(
      ClusterFlow rows, TaskOutput output, @Nullable PlanNode taker, long enclosedBytes) {
    PlanNode owner = taker == null ? run.query.root() : taker;
    return new StagePlan(
        rows.pipelines().stream().map(this::fragment).toList(),
        output,
        fragments.helper(Fragments.noRows(owner), owner),
        enclosedBytes,
        run.settings.queryTexts(),
        parameters,
        run.seed,
        SentTables.inUse());
  }

  private Fragment fragment(ClusterFlow.Pipeline pipeline) {
    Map<Integer, List<Fragment.SentFilter>> sent = new HashMap<>();
    for (PlanNode node : pipeline.plan().all()) {
      if (!filters.at(node).isEmpty()) {
        sent.put(node.id(), filters.at(node).stream().map(this::send).toList());
      }
    }
    return new Fragment(pipeline.plan(), pipeline.tables(), sent);
  }

  private Fragment.SentFilter send(RuntimeFilters.Placed placed) {
    Parcel bits =
        sentFilters.computeIfAbsent(
            placed.filter(),
            filter -> parcel(List.of(Wire.write(filter.bits(), "A join's filter"))));
    return new Fragment.SentFilter(
        Fragments.over(placed.join()), bits, placed.column(), placed.ahead());
  }

  /** Throws if the query must stop, and takes in the reports that have come. */
  private void check() {
    run.cancellation.check();
    arrivals.takeIn();
    borrowed.forEach(ClusterTable::checkReruns);
  }

  @Override
  public void close() {
    try (tables) {
      if (!kept) {
        keep().close();
      }
    }
  }
}
