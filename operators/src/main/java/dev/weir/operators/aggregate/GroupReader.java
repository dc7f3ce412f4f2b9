package dev.weir.operators.aggregate;

import dev.weir.core.Counter;
import dev.weir.memory.Buffer;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.TaskReader;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.RowDealer;
import dev.weir.vectors.Selection;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowLayout;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One lane's second pass, over a partition at a time. Once its table is full it keeps the groups
 * that it has, and deals the rows of all others into finer partitions. So each level finishes a
 * table of groups, whatever the hash does.
 */
final class GroupReader extends TaskReader {
  private final GroupLayout layout;
  private final GroupPartitions first;
  private final long laneBytes;
  private final OperatorContext context;
  private final Workspace workspace;
  private final GroupTable table;
  private final GroupTable.Results results;
  private final PartitionReader reader;
  private final RowBatch inputs;
  private final Selection missing;
  private final Buffer missingRows;

  // The partition in hand.
  private int level;
  private long rowsLeft;
  private @Nullable GroupPartitions finer;
  private @Nullable RowDealer dealer;

  GroupReader(
      GroupLayout layout,
      GroupPartitions first,
      AtomicInteger next,
      long laneBytes,
      OperatorContext context,
      Workspace workspace) {
    super(next, first.count());
    this.layout = layout;
    this.first = first;
    this.laneBytes = laneBytes;
    this.context = context;
    this.workspace = workspace;
    table = new GroupTable(layout, laneBytes / 2, context, workspace);
    results = table.results(workspace);
    reader = new PartitionReader(workspace);
    inputs = new RowBatch(layout.input, workspace);
    missing = new Selection(workspace);
    missingRows = workspace.buffer();
  }

  @Override
  protected void begin(int number) {
    aggregate(first, number, 1);
  }

  private void aggregate(GroupPartitions from, int number, int depth) {
    Partition groups = from.groups().partition(number);
    Partition rows = from.inputs().partition(number);
    level = depth;
    rowsLeft = groups.rows() + rows.rows();
    finer = null;

    // The partition before is the best guess at this one's groups.
    table.clear((int) Math.min(rowsLeft, table.size()));
    fold(groups, true);
    fold(rows, false);
    then(() ->
        inSteps(
            table.size(),
            workspace.batchRows(),
            (start, count) -> emit(results.show(start, count))));
    then(this::descend);
  }

  private void fold(Partition partition, boolean merging) {
    then(() -> reader.drain(partition));
    forEach(reader, () -> foldRows(partition.layout().width(), merging));
    then(() -> {
      if (dealer != null) {
        dealer.finish();
        dealer = null;
      }
    });
  }

  private void foldRows(int width, boolean merging) {
    if (finer == null && table.isFull()) {
      long wanted = Math.max(2, 2 * rowsLeft / table.size());
      finer = GroupPartitions.create(layout, wanted, laneBytes / 4, level + 1, context);
      context.counters().add(Counter.SPLITS, 1);
    }
    long rows = reader.rows();
    int count = reader.count();
    rowsLeft -= count;
    long groups = table.locate(rows, width, count, finer == null);
    if (merging) {
      table.merge(rows, count, groups);
    } else {
      table.update(inputs.show(rows, count), groups);
    }
    if (finer != null && missing.whereZero(groups, count, true).size() > 0) {
      long gathered = missingRows.ensure((long) missing.size() * width + RowLayout.SLACK);
      ValueMover.of(width).gather(rows, width, missing.address(), missing.size(), gathered);
      if (dealer == null) {
        dealer = merging ? finer.groupDealer(workspace) : finer.inputDealer(workspace);
      }
      dealer.add(gathered, missing.size());
    }
  }

  private void descend() {
    GroupPartitions rest = finer;
    int depth = level + 1;
    if (rest != null) {
      if (rest.totalRows() > 0) {
        IntStream.range(0, rest.count()).forEach(part -> then(() -> aggregate(rest, part, depth)));
      }
      then(rest::close);
    }
  }
}
