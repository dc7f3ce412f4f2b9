package dev.weir.runtime.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Settings;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.PartitionOperator;
import dev.weir.operators.Tasks;
import dev.weir.operators.exchange.Renumbering;
import dev.weir.planner.physical.PlanNode;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.PartSource;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes, combines and runs the flows of one query, on its own thread. */
public final class PipelineBuilder {
  /** A partition with fewer rows than this keeps no driver waiting for long. */
  private static final int LEAST_UNEVEN_ROWS = 65_536;

  private final QueryRun run;

  public PipelineBuilder(QueryRun run) {
    this.run = run;
  }

  public Flow of(PlanNode node, boolean givesOutput, Supplier<BatchSource> source) {
    return new Flow().from(new Pipeline(node, givesOutput, _ -> source.get(), null));
  }

  /** Returns the flow of some parts, whose partitions users see if they are {@code numbered}. */
  public Flow of(PlanNode node, boolean givesOutput, PartSource parts, boolean numbered) {
    OperatorContext context = run.context(node);
    LongFunction<BatchSource> source =
        _ -> numbered ? Tasks.numbered(parts, context) : Tasks.of(parts, context);
    return new Flow()
        .from(new Pipeline(node, givesOutput, source, parts))
        .numbered(numbered ? parts.partitions() : 0);
  }

  /** Returns each flow's rows in turn. Their partitions stay numbered only if all are. */
  Flow concat(PlanNode node, List<Flow> inputs) {
    if (inputs.size() == 1) {
      return inputs.getFirst();
    }
    long total = inputs.stream().mapToLong(input -> input.partitions).sum();
    boolean numbered =
        total <= Settings.MAX_PARTITIONS && inputs.stream().allMatch(input -> input.partitions > 0);
    Flow all = new Flow();
    for (Flow input : inputs) {
      if (input.partitions > 0) {
        input.through(
            node, false, numbered ? Renumbering.after(all.partitions) : Renumbering.byMorsel());
        all.renumbered = true;
      }
      all.partitions += numbered ? input.partitions : 0;
      all.followedBy(input);
    }
    return all;
  }

  Flow coalesce(PlanNode node, Flow flow, int wanted) {
    long present =
        flow.partitions > 0 || flow.pipelines.size() != 1
            ? flow.partitions
            : flow.pipelines.getFirst().morsels();
    int count = (int) (present == 0 ? wanted : Math.min(present, wanted));
    flow.renumbered |= count != flow.partitions;
    flow.partitions = count;
    return flow.through(node, true, Renumbering.coalesce(present, count));
  }

  /**
   * Runs a flow into a store, and returns what makes a flow of the stored rows, in the same
   * partitions.
   */
  Supplier<Flow> store(PlanNode node, Flow flow, StructType schema) {
    BatchStore store = run.context(node).batchStore(schema).keepPartitions(flow.partitions);
    drain(flow, node, store);
    int[] columns = IntStream.range(0, schema.size()).toArray();
    return () -> {
      Flow stored =
          flow.partitions > 0
              ? of(node, false, store.scanPartitions(columns, () -> {}), true)
              : of(node, false, store::scanAll);
      stored.asPlanned = flow.asPlanned;
      return stored;
    };
  }

  /**
   * Returns a partitioned pipeline's rows with each partition as one part, for one driver to read
   * whole.
   */
  PartSource whole(Pipeline pipeline, int partitions) {
    return PerPartition.whole(requireNonNull(pipeline.parts), pipeline.chain(run), partitions);
  }

  /**
   * Returns an operator's result for each partition that users see.
   *
   * @param fillsEmpty whether it can make rows of a partition that has none, and so must not be
   *     given those of other tasks
   */
  Flow perPartition(
      PlanNode node, Flow input, boolean fillsEmpty, Supplier<PartitionOperator> operators) {
    Flow flow =
        input.partitions == 0 || input.hasWholePartitions()
            ? input
            : store(node, input, node.inputs().getFirst().schema()).get();
    Flow result = new Flow();
    if (flow.partitions > 0) {
      PartSource whole = whole(flow.pipelines.getFirst(), flow.partitions);
      result =
          of(
              node,
              true,
              PerPartition.apply(operators.get(), fillsEmpty ? run.scope.own(whole) : whole),
              true);
    } else {
      for (Pipeline pipeline : flow.pipelines) {
        OperatorChain.Plan steps = pipeline.chain(run);
        LongFunction<BatchSource> source =
            first -> PerPartition.apply(operators.get(), pipeline.open(first), steps, first);
        result.from(new Pipeline(node, true, source, null));
      }
    }
    result.asPlanned = flow.asPlanned;
    result.cleanUp.addAll(flow.cleanUp);
    return result;
  }

  /**
   * Returns whether drivers that each took whole partitions of these many rows would all stay busy.
   */
  public boolean areEven(long[] rows) {
    return areEven(rows, run.footprint.drivers(), run.settings);
  }

  public static boolean areEven(long[] rows, int drivers, Settings settings) {
    long total = Arrays.stream(rows).sum();
    long largest = Arrays.stream(rows).max().orElse(0);
    return !settings.get(Settings.ADAPTIVE_SKEW)
        || drivers == 1
        || largest < Math.min(LEAST_UNEVEN_ROWS, 2L * settings.get(Settings.TABLE_ROWS))
        || largest <= total / (2L * drivers)
        || (largest <= 2 * total / rows.length && drivers < 2 * rows.length);
  }

  /** Runs a flow's stages into a node's sink, or with no node into the result. */
  public void drain(Flow flow, @Nullable PlanNode taker, BatchSink sink) {
    run.drains.await(begin(flow, taker, sink));
  }

  /** Does what {@link #drain} does, without waiting. */
  Drain begin(Flow flow, @Nullable PlanNode taker, BatchSink sink) {
    sink.expectPartitions(flow.partitions);
    return run.drains.begin(flow, taker, sink, run.scope.firstMorsel());
  }
}
