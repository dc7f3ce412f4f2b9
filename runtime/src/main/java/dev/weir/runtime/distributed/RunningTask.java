package dev.weir.runtime.distributed;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Cancellation;
import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.memory.Quota;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.Tasks;
import dev.weir.operators.join.SharedTable;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.cluster.Cluster;
import dev.weir.runtime.cluster.Feed;
import dev.weir.runtime.cluster.Fragment;
import dev.weir.runtime.cluster.StagePlan;
import dev.weir.runtime.cluster.TaskHost;
import dev.weir.runtime.cluster.TaskOutput;
import dev.weir.runtime.cluster.TaskPlan;
import dev.weir.runtime.cluster.TaskReport;
import dev.weir.runtime.cluster.Wire;
import dev.weir.runtime.execution.QueryRun;
import dev.weir.runtime.execution.RuntimeFilters;
import dev.weir.runtime.execution.StagePlanner;
import dev.weir.runtime.execution.TaskScope;
import dev.weir.runtime.graph.Footprint;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.runtime.resources.Resources;
import dev.weir.shuffle.exchange.Frame;
import dev.weir.shuffle.exchange.FramePacker;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.PartSource;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a task, for one thread. It runs its fragment on one driver, with a seed and a
 * share of memory that are the same each time, so that every attempt gives the same bytes.
 */
public final class RunningTask implements AutoCloseable {
  /** Gives a broadcast table for the caller to close, building it if nobody has. */
  interface Tables {
    SharedTable retain(long id, Supplier<SharedTable> builder);
  }

  /** Tells this process's threads from those of others. */
  private static final long PROCESS = ThreadLocalRandom.current().nextLong(1L << 40) << 20;

  private static final long OUTPUT_BYTES = 3 * MemoryGrant.LEAST_BYTES;

  private final Resources resources;
  private final StagePlan stage;
  private final TaskPlan task;
  private final Fragment fragment;
  private final Settings settings;
  private final Cancellation cancellation;
  private final Tables tables;
  private final TaskInputs inputs;
  private final @Nullable QueryRun parent;
  private final long start = System.nanoTime();
  private final Map<Integer, SharedTable> held = new HashMap<>();
  private final long[] rows;
  private final CRC32C digest = new CRC32C();
  private @Nullable QueryRun run;
  private @Nullable PartSource parts;
  private @Nullable FramePacker packer;
  private @Nullable BatchReader reader;
  private @Nullable List<Frame> enclosed = new ArrayList<>();
  private @Nullable Serializable receipt;
  private long frameBytes;
  private long rowBytes;

  private RunningTask(
      Resources resources,
      StagePlan stage,
      TaskPlan task,
      TaskHost host,
      Tables tables,
      Cancellation cancellation,
      @Nullable QueryRun parent) {
    this.resources = resources;
    this.stage = stage;
    this.task = task;
    this.tables = tables;
    this.cancellation = cancellation;
    this.parent = parent;
    fragment = stage.fragments().get(task.fragment());
    rows = new long[stage.output().partitions()];
    Settings all = resources.settings();
    for (Map.Entry<String, String> setting : stage.settings().entrySet()) {
      all = all.with(setting.getKey(), setting.getValue());
    }
    long share = all.get(Settings.MEMORY) / (parent == null ? all.get(Settings.THREADS) : 1);
    long cap = Math.min(share, all.find(Settings.QUERY_MEMORY).orElse(share));
    settings =
        all.with(Settings.THREADS.key(), "1").with(Settings.QUERY_MEMORY.key(), Long.toString(cap));
    inputs = new TaskInputs(resources, task, host, () -> requireNonNull(run));
  }

  static RunningTask onExecutor(
      Resources resources, StagePlan stage, TaskPlan task, TaskHost host, Tables tables) {
    Cancellation cancellation = resources.newCancellation();
    RunningTask running = new RunningTask(resources, stage, task, host, tables, cancellation, null);
    resources.calls.enter(cancellation);
    cancellation.start(Cancellation.FOREVER);
    return running;
  }

  /** Starts a task that needs no feeds, within the memory of its query. */
  static RunningTask onCoordinator(
      Resources resources, QueryRun query, StagePlan stage, TaskPlan task, Cluster cluster) {
    TaskHost host =
        new TaskHost() {
          @Override
          public Iterator<byte[]> frames(Feed.Blocks blocks) {
            throw new IllegalStateException("The driver is fed no blocks.");
          }

          @Override
          public Iterator<HeapBatch> rows(Feed.Foreign partition) {
            throw new IllegalStateException("The driver is fed no rows.");
          }

          @Override
          public Path path(String text) {
            return cluster.path(text);
          }
        };
    return new RunningTask(
        resources, stage, task, host, (_, builder) -> builder.get(), query.cancellation, query);
  }

  private QueryRun begin(long writerBytes) {
    Query query = inputs.query(fragment.plan(), stage.parameters());
    long cap = settings.get(Settings.QUERY_MEMORY);
    Footprint footprint =
        Footprint.of(query, settings, cap, resources.settings().get(Settings.MEMORY), writerBytes);
    // Broadcast tables have two fifths of an executor's memory, and nothing of a task's.
    long spare = footprint.spareBytes(cap) / 2;
    run =
        new QueryRun(
            resources,
            query,
            settings,
            footprint,
            parent == null ? resources.newBudget("A task", cap) : parent.budget.sibling("A task"),
            parent == null ? new Quota(spare) : parent.quota.child(spare),
            null,
            stage.seed(),
            cancellation,
            new QueryProfile(0, query, settings, 0));
    return run;
  }

  private void runInto(QueryRun running, BatchSink sink) {
    Map<Integer, List<RuntimeFilters.Placed>> filters = new HashMap<>();
    fragment
        .filters()
        .forEach((node, sent) -> filters.put(node, sent.stream().map(inputs::filter).toList()));
    for (PlanNode node : fragment.plan().all()) {
      Fragment.SentTable sent = fragment.tables().get(node.id());
      if (sent != null) {
        held.put(node.id(), tables.retain(sent.id(), () -> inputs.table(node, sent)));
      }
    }
    running.scope =
        new TaskScope(
            task.firstMorsel(), task.firstPartition(), task.endPartition(), held, filters);
    new StagePlanner(running).runInto(sink);
  }

  private PartSource parts() {
    if (parts == null) {
      QueryRun running = begin(OUTPUT_BYTES);
      parts = new TaskOutputs(stage, running, inputs).fill(sink -> runInto(running, sink));
    }
    return parts;
  }

  private Workspace newWorkspace() {
    return requireNonNull(run).newWorkspace(stage.taker().label());
  }

  /** Returns the next of its frames, in the order of their partitions, or null at the end. */
  public @Nullable Frame nextFrame() {
    if (packer == null) {
      packer =
          new FramePacker(
              parts(),
              TaskOutputs.schema(stage.output(), fragment.plan().schema()),
              task.number(),
              Math.ceilDiv(settings.get(Settings.TASK_ROWS), 4),
              !(stage.output() instanceof TaskOutput.Kept),
              resources.files().arrays(),
              newWorkspace());
    }
    Frame frame = packer.next();
    if (frame != null) {
      rows[frame.partition()] += frame.rows();
      rowBytes += frame.rowBytes();
      digest.update(frame.bytes());
      frameBytes += frame.bytes().length;
      enclosed = frameBytes > stage.enclosedBytes() ? null : enclosed;
      if (enclosed != null) {
        enclosed.add(frame);
      }
    }
    return frame;
  }

  /** Returns, in place of frames, a copy of its next rows; or null at the end. */
  public @Nullable HeapBatch nextRows() {
    if (reader == null) {
      reader = Tasks.each(parts(), requireNonNull(run).context(stage.taker())).open(newWorkspace());
    }
    while (reader.next()) {
      if (reader.batch().size() > 0) {
        return new HeapBatch(fragment.plan().schema()).add(reader.batch());
      }
    }
    return null;
  }

  /** Does whatever is left, and returns the report for the coordinator. */
  public byte[] report() {
    return Wire.write(finish(), "A task's report");
  }

  TaskReport finish() {
    if (stage.output() instanceof TaskOutput.Taken taken) {
      receipt = taken.sink().take(settings, (sink, bytes) -> runInto(begin(bytes), sink));
      rows[0] = requireNonNull(run).counters(fragment.plan()).get(Counter.ROWS);
    } else {
      while (nextFrame() != null && (parent == null || enclosed != null)) {}
    }
    return new TaskReport(
        task.number(), rows, rowBytes, digest.getValue(), enclosed, receipt, measures());
  }

  private TaskReport.Measures measures() {
    QueryRun ran = requireNonNull(run);
    Counters taker = ran.counters(stage.taker());
    taker.add(Counter.NANOS, ran.resultCounters.get(Counter.NANOS));
    if (parent == null && stage.enclosedBytes() < Long.MAX_VALUE) {
      taker.add(Counter.DISK_BYTES, frameBytes);
    }
    List<TaskReport.NodeCounts> nodes = new ArrayList<>();
    long rowsIn = 0;
    for (PlanNode node : Plans.joined(ran.query.root().all(), List.of(stage.taker()))) {
      Counters counters = ran.counters(node);
      rowsIn += node.inputs().isEmpty() ? counters.get(Counter.ROWS) : 0;
      nodes.add(counts(ran, node));
    }
    fragment.filters().values().stream()
        .flatMap(List::stream)
        .map(Fragment.SentFilter::join)
        .filter(join -> nodes.stream().noneMatch(known -> known.node() == join.id()))
        .forEachOrdered(join -> nodes.add(counts(ran, join)));
    long thread = Thread.currentThread().threadId();
    return new TaskReport.Measures(
        parent == null ? PROCESS + thread : thread,
        System.nanoTime() - start,
        rowsIn,
        ran.budget.peakBytes(),
        nodes);
  }

  private static TaskReport.NodeCounts counts(QueryRun ran, PlanNode node) {
    Counters counters = ran.counters(node);
    Map<Counter, Long> counts = new EnumMap<>(Counter.class);
    Stream.of(Counter.values())
        .filter(counter -> counters.get(counter) != 0)
        .forEach(counter -> counts.put(counter, counters.get(counter)));
    return new TaskReport.NodeCounts(
        node.id(), counts, ran.budget.peakBytes(node.label()), counters.hotKeys());
  }

  @Override
  public void close() {
    try (QueryRun _ = run;
        FramePacker _ = packer;
        BatchReader _ = reader) {
      held.values().forEach(SharedTable::close);
      held.clear();
    } finally {
      run = null;
      packer = null;
      reader = null;
      if (parent == null) {
        resources.calls.leave(cancellation);
      }
    }
  }
}
