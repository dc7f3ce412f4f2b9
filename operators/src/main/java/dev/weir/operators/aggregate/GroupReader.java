package dev.weir.operators.aggregate;

import com.carrotsearch.hppc.procedures.LongIntProcedure;
import dev.weir.core.Counter;
import dev.weir.memory.Buffer;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.TaskReader;
import dev.weir.shuffle.HashPartitioner;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.stream.PartReader;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One driver's second pass, over a partition at a time. Once its table is full it keeps the groups
 * that it has, and distributes the rows of all others into finer partitions. If the groups that it
 * kept then grow too large, it sends half of them the same way. It always keeps one, so each level
 * finishes some groups, whatever the hash does.
 */
abstract class GroupReader extends TaskReader {
  private final GroupLayout layout;
  private final long driverBytes;
  private final OperatorContext context;
  private final Workspace workspace;
  private final GroupTable table;
  private final GroupResults results;
  private final PartitionReader reader;
  private final RowBatch inputs;
  private final MappedBatch mapped;
  private final RowEncoder encoder;
  private final boolean groupsGrow;
  private final Selection picked;
  private final Buffer pickedRows;

  // The partition in hand.
  private int level;
  private long rowsLeft;
  private @Nullable GroupPartitions finer;
  private @Nullable RowPartitioner partitioner;

  GroupReader(GroupLayout layout, long driverBytes, OperatorContext context, Workspace workspace) {
    this.layout = layout;
    encoder = new RowEncoder(layout.input, workspace);
    mapped = new MappedBatch(layout.inputColumns());
    this.driverBytes = driverBytes;
    this.context = context;
    this.workspace = workspace;
    table = new GroupTable(layout, driverBytes / 2, context, workspace);
    results = new GroupResults(layout, workspace);
    reader = new PartitionReader(workspace);
    inputs = new RowBatch(layout.input, workspace);
    groupsGrow = layout.keepsStrings();
    picked = new Selection(workspace);
    pickedRows = workspace.buffer();
  }

  /** Schedules the aggregation of a partition's groups and input rows. */
  final void aggregate(Partition groups, Partition rows, int depth) {
    restart(groups.rows() + rows.rows(), depth);
    fold(groups, true);
    fold(rows, false);
    give();
  }

  /**
   * Schedules the aggregation of a part, of about some rows, that has all the rows of its groups.
   */
  final void aggregate(PartReader input, long rows) {
    restart(rows, 1);
    forEach(input, batch -> table.inSteps(mapped.show(batch), this::fold));
    then(this::finishPartitioning);
    give();
  }

  private void restart(long rows, int depth) {
    level = depth;
    rowsLeft = rows;
    finer = null;
    // The partition before is the best guess at this one's groups.
    table.clear((int) Math.min(rowsLeft, table.size()));
  }

  private void give() {
    then(() ->
        inSteps(
            table.size(),
            workspace.batchRows(),
            (start, count) -> emit(results.show(table.group(start), count))));
    then(this::descend);
  }

  private void fold(Partition partition, boolean merging) {
    then(() -> reader.drain(partition));
    int width = partition.layout().width();
    LongIntProcedure step = (rows, count) -> foldRows(rows, count, width, merging);
    forEach(reader, () -> table.inSteps(reader.rows(), width, reader.count(), step));
    then(this::finishPartitioning);
  }

  private void fold(Batch batch) {
    if (finer != null || table.isFull()) {
      foldRows(encoder.encode(batch), batch.size(), layout.input.width(), false);
    } else {
      rowsLeft -= batch.size();
      table.update(batch, table.locate(batch));
    }
  }

  private void finishPartitioning() {
    if (partitioner != null) {
      partitioner.finish();
      partitioner = null;
    }
  }

  private void foldRows(long rows, int count, int width, boolean merging) {
    if (finer == null && table.isFull()) {
      long wanted = Math.max(4, 2 * rowsLeft / table.size());
      finer = GroupPartitions.create(layout, wanted, driverBytes / 4, level + 1, context);
      context.counters().add(Counter.SPLITS, 1);
    }
    rowsLeft -= count;
    long groups = table.locate(rows, width, count, finer == null);
    if (finer != null && picked.whereZero(groups, count, true).size() > 0) {
      if (partitioner == null) {
        partitioner =
            merging ? finer.groupPartitioner(workspace) : finer.inputPartitioner(workspace);
      }
      partitioner.add(gatherPicked(rows, width), picked.size());
      if (groupsGrow) {
        // Rows without a group are otherwise folded into a spare one, which here would grow without
        // end.
        count = picked.whereZero(groups, count, false).size();
        rows = gatherPicked(rows, width);
        groups = table.locate(rows, width, count, false);
      }
    }
    if (merging) {
      table.merge(rows, count, groups);
    } else {
      table.update(inputs.show(rows, count), groups);
    }
    if (groupsGrow && finer != null && table.size() > 1 && table.bytes() > table.limit() / 2 * 3) {
      evictHalf(finer);
    }
  }

  private long gatherPicked(long rows, int width) {
    long gathered = pickedRows.ensure((long) picked.size() * width + RowLayout.SLACK);
    ValueMover.of(width).gather(rows, width, picked.address(), picked.size(), gathered);
    return gathered;
  }

  /**
   * Sends half of the groups to the finer partitions, where the rest of their rows will follow. A
   * table cannot free some of its strings, so the other half goes out to pages and comes back.
   */
  private void evictHalf(GroupPartitions target) {
    finishPartitioning();
    int kept = table.size() / 2;
    RowPartitioner evicted = target.groupPartitioner(workspace);
    table.distributeTo(evicted, kept, table.size(), workspace);
    evicted.finish();
    try (PartitionedRows parked = context.partitions(layout.group, 1, PartitionedRows.Use.SCRATCH);
        PartitionReader back = new PartitionReader(workspace)) {
      RowPartitioner parking =
          new HashPartitioner(parked, context.seed(), target.pageBytes(), workspace);
      table.distributeTo(parking, 0, kept, workspace);
      parking.finish();
      table.clear(kept);
      for (back.drain(parked.partition(0)); back.next(); ) {
        table.merge(
            back.rows(),
            back.count(),
            table.locate(back.rows(), layout.group.width(), back.count(), true));
      }
    }
  }

  private void descend() {
    GroupPartitions rest = finer;
    int depth = level + 1;
    if (rest != null) {
      if (rest.totalRows() > 0) {
        IntStream.range(0, rest.count())
            .forEach(part ->
                then(() ->
                    aggregate(
                        rest.groups().partition(part), rest.inputs().partition(part), depth)));
      }
      then(rest::close);
    }
  }
}
