package dev.weir.operators.aggregate;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.core.Sizes;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.operators.BatchSources;
import dev.weir.operators.BlockingOperator;
import dev.weir.operators.Fanout;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.TaskReader;
import dev.weir.operators.Tasks;
import dev.weir.shuffle.HotKeys;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.BatchWriter;
import dev.weir.vectors.stream.PartSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Groups its input by some columns, and gives each group's keys and then the calls' results. */
public final class HashAggregation implements BlockingOperator {
  /** Up to this many groups are merged by one driver, with no partitioning. */
  static final int FEW_GROUPS = 16_384;

  /**
   * A driver's table past this size misses the cache so often that partitioning its rows is
   * quicker.
   */
  private static final long DRIVER_TABLE_BYTES = 4 * Sizes.MIB;

  /** A table stays this small while equal keys come together. */
  private static final long FIRST_TABLE_BYTES = 512 * Sizes.KIB;

  private static final int LEAST_PARTITIONS = 32;

  private final OperatorContext context;
  private final GroupLayout layout;
  private final MemoryGrant inputGrant;
  private final long tableBytes;
  private final GroupPartitions partitions;

  /** The tables of drivers that met only a few groups, or that had all the input. */
  private final GroupPartitions few;

  private final HotKeys hotKeys;

  /** How many writers have opened. */
  private final AtomicInteger writers = new AtomicInteger();

  private boolean merges;

  /** Each partition's rows that are still to be folded. */
  private final List<Partition> inputs = new ArrayList<>();

  public HashAggregation(
      StructType input,
      List<Integer> keys,
      List<AggregateCall> calls,
      long estimatedRows,
      OperatorContext context) {
    this.context = context;
    layout = new GroupLayout(input, keys, calls);
    inputGrant = new MemoryGrant(context, keys.isEmpty() ? 0 : MemoryGrant.FOR_PARTITIONING);
    // While a table grows, its old rows and its new room are in memory together.
    tableBytes = Math.min(DRIVER_TABLE_BYTES, inputGrant.driverBytes() / 8);
    double allGroups = (double) estimatedRows * layout.group.width();
    long wanted = Fanout.wanted(estimatedRows, allGroups, MemoryGrant.FOR_TABLE, context);
    long pageRoom = inputGrant.driverBytes() - 2 * tableBytes;
    partitions =
        GroupPartitions.create(
            layout,
            Math.max(Math.max(LEAST_PARTITIONS, 4L * context.drivers()), wanted),
            pageRoom,
            1,
            context);
    few = GroupPartitions.create(layout, 1, pageRoom, 1, context);
    hotKeys = new HotKeys(layout.input, partitions.seed());
  }

  @Override
  public BatchWriter open(Workspace workspace) {
    GroupTable table =
        new GroupTable(layout, Math.min(FIRST_TABLE_BYTES, tableBytes), context, workspace);
    writers.incrementAndGet();
    return new AggregatingWriter(
        layout, table, tableBytes, partitions, few, () -> writers.get() == 1, hotKeys, workspace);
  }

  /** Returns a sink, in place of this one, for some rows that {@link PartialAggregation} gave. */
  public BatchSink merging(long rows) {
    merges = true;
    GroupPartitions target = layout.group.keyCount() == 0 || rows <= FEW_GROUPS ? few : partitions;
    return workspace ->
        target.groupPartitioner(workspace).writerOf(new RowEncoder(layout.group, workspace));
  }

  @Override
  public void finishInput() {
    boolean many = layout.group.keyCount() > 0 && few.totalRows() > FEW_GROUPS && !isOneTable();
    if (many || partitions.totalRows() > 0) {
      BatchSources.repartition(few.groups().all(), partitions::groupPartitioner, context);
      context.counters().add(Counter.PARTITIONS, partitions.count());
      long[] rows = new long[partitions.count()];
      Arrays.setAll(
          rows,
          at ->
              partitions.groups().partition(at).rows() + partitions.inputs().partition(at).rows());
      context.counters().add(new Counters.Partitioned(0, rows));
    }
    inputs.addAll(chosen().inputs().all());
    context.report(0, hotKeys, partitions.totalRows());
    foldHotPartitions();
    inputGrant.close();
  }

  /**
   * Returns whether the groups are those of one table that never filled, and so need no second
   * pass.
   */
  private boolean isOneTable() {
    return layout.group.keyCount() > 0
        && !merges
        && writers.get() == 1
        && partitions.totalRows() == 0;
  }

  private GroupPartitions chosen() {
    return partitions.totalRows() > 0 ? partitions : few;
  }

  /**
   * A hot key can hide among so many others that the first pass gives up. In its own partition it
   * stands out, so all drivers aggregate that once more.
   */
  private void foldHotPartitions() {
    Tasks tasks = new Tasks(inputs.stream().mapToLong(Partition::rows).toArray(), context);
    List<Partition> hot = new ArrayList<>();
    for (int number = 0; number < inputs.size(); number++) {
      Partition rows = inputs.get(number);
      if (rows.rows() > 2 * tasks.middleRows() && tasks.cuts(rows.rows()) > 1) {
        hot.add(rows);
        inputs.set(number, rows.pages(0, 0));
      }
    }
    if (!hot.isEmpty()) {
      context.counters().add(Counter.HOT_PARTITIONS, hot.size());
      BatchSources.repartition(hot, this::folder, context);
    }
  }

  private RowPartitioner folder(Workspace workspace) {
    GroupTable table = new GroupTable(layout, tableBytes, context, workspace);
    RowBatch batch = new RowBatch(layout.input, workspace);
    RowPartitioner groups = partitions.groupPartitioner(workspace);
    return new RowPartitioner() {
      @Override
      public void add(long rows, int count) {
        table.inSteps(rows, layout.input.width(), count, this::fold);
      }

      private void fold(long rows, int count) {
        table.update(
            batch.show(rows, count), table.locate(rows, layout.input.width(), count, true));
        if (table.isFull()) {
          table.distributeTo(groups, workspace);
          table.clear(table.size());
        }
      }

      @Override
      public void finish() {
        table.distributeTo(groups, workspace);
        groups.finish();
      }
    };
  }

  @Override
  public BatchSource output() {
    if (isOneTable()) {
      return finishedGroups();
    }
    List<Partition> groups = chosen().groups().all();
    MemoryGrant grant = new MemoryGrant(context, MemoryGrant.FOR_TABLE);
    return Tasks.of(
        PartSource.of(
            IntStream.range(0, groups.size())
                .mapToLong(at -> groups.get(at).rows() + inputs.get(at).rows())
                .toArray(),
            workspace ->
                new GroupReader(layout, grant.driverBytes(), context, workspace) {
                  @Override
                  protected void begin(int number) {
                    aggregate(groups.get(number), inputs.get(number), 1);
                  }
                },
            () -> {
              grant.close();
              partitions.close();
              few.close();
            }),
        context);
  }

  private BatchSource finishedGroups() {
    Partition all = few.groups().partition(0);
    List<Partition> slices = all.slices(all.rows() / FEW_GROUPS);
    return Tasks.of(
        PartSource.of(
            slices.stream().mapToLong(Partition::rows).toArray(),
            workspace ->
                new TaskReader() {
                  private final PartitionReader rows = new PartitionReader(workspace);
                  private final GroupResults results = new GroupResults(layout, workspace);

                  @Override
                  protected void begin(int number) {
                    rows.drain(slices.get(number));
                    forEach(rows, () -> emit(results.show(rows.rows(), rows.count())));
                  }

                  @Override
                  public void close() {
                    rows.close();
                  }
                },
            () -> {
              partitions.close();
              few.close();
            }),
        context);
  }
}
