package dev.weir.runtime.distributed;

import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.expressions.Expression;
import dev.weir.expressions.ParameterValues;
import dev.weir.memory.Reservation;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Tasks;
import dev.weir.operators.aggregate.HashAggregation;
import dev.weir.operators.filter.RuntimeFilter;
import dev.weir.operators.join.SharedTable;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.cluster.Feed;
import dev.weir.runtime.cluster.Fragment;
import dev.weir.runtime.cluster.Parcel;
import dev.weir.runtime.cluster.TaskHost;
import dev.weir.runtime.cluster.TaskInput;
import dev.weir.runtime.cluster.TaskPlan;
import dev.weir.runtime.cluster.Wire;
import dev.weir.runtime.execution.PipelineBuilder;
import dev.weir.runtime.execution.QueryRun;
import dev.weir.runtime.execution.RuntimeFilters;
import dev.weir.runtime.graph.Operators;
import dev.weir.runtime.resources.Resources;
import dev.weir.shuffle.PageStore;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.shuffle.exchange.FrameInbox;
import dev.weir.tables.Layout;
import dev.weir.tables.ScanAccess;
import dev.weir.tables.Splits;
import dev.weir.tables.Table;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.BatchWriter;
import dev.weir.vectors.stream.PartSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Makes one task's {@link TaskInput}s into tables, and what was broadcast into filters and tables.
 */
record TaskInputs(Resources resources, TaskPlan task, TaskHost host, Supplier<QueryRun> run) {
  /** A reader of files has a few pages of each column, and one of frames has one frame. */
  private static final long COLUMN_BYTES = 64 * Sizes.KIB;

  static FrameInbox inbox(StructType schema, OperatorContext context, Resources resources) {
    PageStore store = context.stores().create(context.name(), 1, context.counters(), _ -> {});
    return new FrameInbox(schema, store, resources.files().arrays());
  }

  static int[] array(List<Integer> columns) {
    return columns.stream().mapToInt(Integer::intValue).toArray();
  }

  /** Returns a fragment as a query of this task's rows alone. */
  Query query(PlanNode plan, ParameterValues parameters) {
    List<Table> tables = new ArrayList<>();
    return new Query(bind(plan, tables), tables, "", 0, parameters);
  }

  private PlanNode bind(PlanNode node, List<Table> tables) {
    TaskInput input = task.inputs().get(node.id());
    Operation operation = node.operation();
    if (input instanceof TaskInput.Numbers numbers) {
      operation = numbers.range();
    } else if (input != null && operation instanceof Operation.Scan scan) {
      operation =
          new Operation.Scan(
              tables.size(),
              scan.name(),
              scan.columns(),
              List.of(),
              input instanceof TaskInput.Local ? scan.access() : ScanAccess.NONE);
      tables.add(
          input instanceof TaskInput.Local local ? local.table() : new Leaf(node, input, this));
    }
    List<PlanNode> inputs = new ArrayList<>();
    node.inputs().forEach(each -> inputs.add(bind(each, tables)));
    long rows =
        input instanceof TaskInput.Frames frames
            ? frames.rows()
            : (long) Math.ceil((double) node.estimatedRows() * task.share());
    return Fragments.node(node.id(), operation, inputs, node.schema(), rows);
  }

  RuntimeFilters.Placed filter(Fragment.SentFilter sent) {
    RuntimeFilter.Bits bits =
        Wire.read(sent.bits().open().getFirst(), RuntimeFilter.Bits.class, host::path);
    OperatorContext context = run.get().context(sent.join());
    return new RuntimeFilters.Placed(
        sent.join(),
        new RuntimeFilter(bits, context.counters(), context.newWorkspace()),
        sent.column(),
        sent.ahead());
  }

  /** Builds the table of a join's broadcast side, in memory that outlives the task. */
  SharedTable table(PlanNode node, Fragment.SentTable sent) {
    Operation.Join join = (Operation.Join) node.operation();
    StructType schema = join.build(node).schema();
    OperatorContext context = run.get().context(node);
    FrameInbox inbox = receive(enclosed(schema, sent.frames()), context);
    int[] columns = IntStream.range(0, schema.size()).toArray();
    // The coordinator has held it to the limit already.
    Settings unlimited =
        context
            .settings()
            .with(
                Settings.BROADCAST_LIMIT.key(),
                Long.toString(resources.settings().get(Settings.MEMORY)));
    try (PartSource _ = inbox.read(columns, 0, true)) {
      return resources
          .hashTables()
          .build(
              "The broadcast side of " + context.name(),
              (own, admit, free) ->
                  SharedTable.keep(
                      () -> Tasks.each(inbox.read(columns, 0, false), context),
                      inbox.rows(),
                      Operators.spec(node, join),
                      join.buildLeft(),
                      context.seed(),
                      own,
                      admit,
                      free),
              true,
              unlimited,
              run.get().cancellation);
    }
  }

  static TaskInput.Frames enclosed(StructType schema, Parcel frames) {
    return new TaskInput.Frames(schema, List.of(TaskInput.Read.of(frames.open(), 0)), 0);
  }

  private FrameInbox receive(TaskInput.Frames frames, OperatorContext context) {
    FrameInbox inbox = inbox(frames.schema(), context, resources);
    for (TaskInput.Read read : frames.reads()) {
      Feed.Blocks blocks = read.blocks();
      inbox.add(
          blocks == null ? read.enclosed().iterator() : host.frames(blocks),
          read.share(),
          read.shares(),
          partitioned ->
              read.partition() == TaskInput.Read.AS_PARTITIONED ? partitioned : read.partition(),
          run.get().cancellation);
    }
    return inbox;
  }

  /** Returns every column of some frames. */
  BatchSource scan(TaskInput.Frames frames, OperatorContext context) {
    int[] columns = IntStream.range(0, frames.schema().size()).toArray();
    return Tasks.each(receive(frames, context).read(columns, 0, true), context);
  }

  private PartSource parts(PlanNode leaf, TaskInput input, List<Integer> columns) {
    return switch (input) {
      case TaskInput.Frames frames ->
          receive(frames, run.get().context(leaf)).read(array(columns), frames.partitions(), true);
      case TaskInput.Morsels morsels -> {
        List<Serializable> places = morsels.splits().stream().map(Splits.Split::place).toList();
        yield PartSource.of(
            morsels.partitions(),
            morsels.splits().stream()
                .map(split -> new PartSource.Part(split.partition(), split.rows()))
                .toList(),
            workspace -> morsels.reader().open(places, workspace),
            () -> {});
      }
      default -> throw new IllegalStateException(input + " has no parts.");
    };
  }

  private BatchSource merge(PlanNode leaf, TaskInput.Groups groups) {
    OperatorContext context = run.get().context(leaf);
    long rows = groups.frames().rows();
    HashAggregation aggregation =
        new HashAggregation(
            groups.aggregated(),
            groups.aggregate().keys(),
            groups.aggregate().calls(),
            rows,
            context);
    PipelineBuilder flows = new PipelineBuilder(run.get());
    flows.drain(
        flows.of(leaf, false, () -> scan(groups.frames(), context)),
        leaf,
        aggregation.merging(rows));
    aggregation.finishInput();
    return aggregation.output();
  }

  /** The cluster's own engine computes the rows on the task's thread, so they are stored first. */
  private BatchSource store(PlanNode leaf, TaskInput.Foreign foreign) {
    OperatorContext context = run.get().context(leaf);
    BatchStore store = context.batchStore(leaf.schema());
    Workspace workspace = context.newWorkspace();
    try (Reservation _ = workspace.reservation()) {
      BatchWriter writer = store.open(workspace);
      HeapBatch.Reader reader = new HeapBatch.Reader(leaf.schema(), workspace);
      for (Iterator<HeapBatch> rows = host.rows(foreign.partition()); rows.hasNext(); ) {
        workspace.cancellation().check();
        for (reader.start(rows.next()); reader.next(); ) {
          writer.write(reader, 0);
        }
      }
      writer.finish();
    }
    return store.scanAll();
  }

  /** A leaf's rows, which are fetched only if the task gets as far as reading them. */
  private record Leaf(PlanNode node, TaskInput input, TaskInputs inputs) implements Table {
    @Override
    public String name() {
      return node.label();
    }

    @Override
    public StructType schema() {
      return node.schema();
    }

    @Override
    public long estimatedRows() {
      return node.estimatedRows();
    }

    @Override
    public long readerBytes(List<Integer> columns) {
      return MemoryGrant.LEAST_BYTES + COLUMN_BYTES * columns.size();
    }

    @Override
    public Layout layout() {
      int partitions =
          switch (input) {
            case TaskInput.Frames frames -> frames.partitions();
            case TaskInput.Morsels morsels -> morsels.partitions();
            default -> 0;
          };
      return new Layout(partitions, List.of(), List.of(), List.of());
    }

    @Override
    public BatchSource scan(List<Integer> columns, List<Expression> filters) {
      return switch (input) {
        case TaskInput.Groups groups -> inputs.merge(node, groups);
        case TaskInput.Foreign foreign -> inputs.store(node, foreign);
        default -> Tasks.each(scanPartitions(columns, filters), inputs.run().get().context(node));
      };
    }

    @Override
    public PartSource scanPartitions(List<Integer> columns, List<Expression> filters) {
      return inputs.parts(node, input, columns);
    }
  }
}
