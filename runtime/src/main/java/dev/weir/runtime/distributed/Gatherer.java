package dev.weir.runtime.distributed;

import dev.weir.operators.OperatorContext;
import dev.weir.operators.Tasks;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.cluster.TaskOutput;
import dev.weir.runtime.execution.PipelineBuilder;
import dev.weir.runtime.execution.QueryRun;
import dev.weir.runtime.resources.Resources;
import dev.weir.shuffle.exchange.Frame;
import dev.weir.shuffle.exchange.FrameInbox;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.PartSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Brings rows from a cluster to its coordinator, a bounded amount at a time. */
record Gatherer(Launcher launcher, Resources resources) {
  private static final int TASKS_AT_ONCE = 8;

  /** Runs rows, in their order and their partitions, into a sink on the coordinator. */
  void drain(ClusterFlow rows, @Nullable PlanNode taker, BatchSink sink) {
    int partitions = rows.partitions();
    Shuffled stored = launcher.shuffle(rows, kept(partitions), taker);
    drain(stored, rows.top(), all(stored.schema), partitions, taker, sink);
  }

  static TaskOutput kept(int partitions) {
    return partitions == 0 ? TaskOutput.Kept.WHOLE : new TaskOutput.Kept(partitions, partitions);
  }

  private static List<Integer> all(StructType schema) {
    return IntStream.range(0, schema.size()).boxed().toList();
  }

  /** Runs some columns of a node's rows into a sink. */
  void drain(
      Shuffled stored,
      PlanNode node,
      List<Integer> columns,
      int partitions,
      @Nullable PlanNode taker,
      BatchSink sink) {
    QueryRun run = launcher.run;
    // A profile knows only the plan's own nodes.
    PlanNode named =
        Fragments.node(
            launcher.fragments.owner(node.id()), node.operation(), List.of(), node.schema(), 0);
    OperatorContext context = run.context(named).uncounted();
    StructType schema =
        stored.isAtHand() ? stored.schema : Fragments.leaf(node, columns, 0).schema();
    FrameInbox inbox = TaskInputs.inbox(schema, context, resources);
    fetch(
        stored,
        node,
        columns,
        partitions,
        frame ->
            inbox.add(
                List.of(frame.bytes()).iterator(),
                0,
                1,
                IntUnaryOperator.identity(),
                run.cancellation));
    PartSource parts =
        inbox.read(TaskInputs.array(stored.isAtHand() ? columns : all(schema)), partitions, true);
    PipelineBuilder flows = new PipelineBuilder(run);
    flows.drain(
        flows
            .of(
                named,
                false,
                () -> partitions > 0 ? Tasks.numbered(parts, context) : Tasks.each(parts, context))
            .numbered(partitions),
        // The sink is not the node's operator, whose keys would be sampled.
        taker == null ? null : Fragments.noRows(taker),
        sink);
  }

  /** Returns how many bytes of frames the coordinator's heap may be asked to hold at once. */
  static long heapRoom() {
    return Runtime.getRuntime().maxMemory() / 4;
  }

  /** Returns the same rows with all their frames on the coordinator. */
  Shuffled toHand(Shuffled stored, PlanNode node) {
    if (stored.isAtHand()) {
      return stored;
    }
    List<Frame> frames = new ArrayList<>();
    fetch(stored, node, all(stored.schema), 0, frames::add);
    return stored.atHand(frames);
  }

  /** Frames that are at hand are given with all their columns. */
  private void fetch(
      Shuffled stored,
      PlanNode node,
      List<Integer> columns,
      int partitions,
      Consumer<Frame> frames) {
    if (stored.isAtHand()) {
      stored.frames().forEach(frames);
      return;
    }
    ClusterFlow rows = slices(stored, node, columns, partitions);
    List<Launcher.Task> tasks = launcher.tasks(rows);
    for (int first = 0; first < tasks.size(); first += TASKS_AT_ONCE) {
      List<Launcher.Task> some =
          tasks.subList(first, Math.min(tasks.size(), first + TASKS_AT_ONCE));
      launcher.collect(rows, some, kept(partitions), node).frames().forEach(frames);
    }
  }

  private ClusterFlow slices(
      Shuffled stored, PlanNode node, List<Integer> columns, int partitions) {
    Tasks.Pace pace = launcher.sizes.messages(stored.bytesPerRow());
    PlanNode leaf =
        Fragments.leaf(launcher.fragments.helper(node, node), columns, stored.totalRows());
    return stored.spread(leaf, stored.cut(pace), partitions).unnumbered();
  }
}
