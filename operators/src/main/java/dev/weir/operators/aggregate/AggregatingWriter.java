package dev.weir.operators.aggregate;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.Raw;
import dev.weir.shuffle.HotKeys;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.stream.BatchWriter;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One driver's first pass. It aggregates until its table is full, and then flushes the groups to
 * partitions. If that table did not halve its input, the rows that follow are partitioned without
 * aggregating, for ever longer periods, with a new try after each in case the input has changed.
 */
final class AggregatingWriter implements BatchWriter {
  private static final int FIRST_SPELL = 32;

  private final GroupTable table;
  private final long firstTableBytes;
  private final GroupPartitions partitions;
  private final GroupPartitions few;

  /** Whether no other writer has opened so far. */
  private final BooleanSupplier alone;

  private final HotKeys hotKeys;
  private final Workspace workspace;
  private final MappedBatch mapped;
  private final Consumer<Batch> step;
  private final RowEncoder encoder;

  /** Only one partitioner is open at a time, since each keeps a page open for every partition. */
  private @Nullable RowPartitioner partitioner;

  private boolean partitioningInputs;
  private long mostTableBytes;

  /** The rows for each group when the table was last full at its first size. */
  private long firstReduction;

  private long rowsInTable;
  private long rowsToPass;
  private long spell = FIRST_SPELL;

  AggregatingWriter(
      GroupLayout layout,
      GroupTable table,
      long mostTableBytes,
      GroupPartitions partitions,
      GroupPartitions few,
      BooleanSupplier alone,
      HotKeys hotKeys,
      Workspace workspace) {
    this.hotKeys = hotKeys;
    this.table = table;
    this.mostTableBytes = mostTableBytes;
    firstTableBytes = table.limit();
    this.partitions = partitions;
    this.few = few;
    this.alone = alone;
    this.workspace = workspace;
    mapped = new MappedBatch(layout.inputColumns());
    step = layout.group.keyCount() == 0 && layout.collects() ? this::collect : this::aggregate;
    encoder = new RowEncoder(layout.input, workspace);
  }

  @Override
  public void write(Batch batch, long morsel) {
    if (rowsToPass > 0) {
      pass(mapped.show(batch));
    } else {
      table.inSteps(mapped.show(batch), step);
    }
  }

  private void pass(Batch input) {
    rowsToPass -= input.size();
    partitioner(true).add(encoder.encode(input), input.size());
  }

  /**
   * With no keys there is one group. What it has collected goes to pages, which can spill, whenever
   * it fills the table.
   */
  private void collect(Batch input) {
    table.update(input, table.locate(input));
    if (table.bytes() >= mostTableBytes) {
      partitioner = partitioner == null ? few.groupPartitioner(workspace) : partitioner;
      table.distributeTo(partitioner, workspace);
      table.clear(0);
    }
  }

  private void aggregate(Batch input) {
    int count = input.size();
    if (rowsToPass > 0) {
      pass(input);
      return;
    }
    int before = table.size();
    long groups = table.locate(input);
    table.update(input, groups);
    rowsInTable += count;
    boolean reduces = rowsInTable >= 2L * table.size();
    if (table.isFull()
        && table.limit() < mostTableBytes
        && !(reduces && isClustered(groups, count))) {
      if (table.limit() == firstTableBytes) {
        firstReduction = rowsInTable / table.size();
      }
      // Past half that size the table leaves the cache, which pays only if few groups are to come.
      boolean nearlyAll = table.size() - before < count / 3;
      table.setLimit(nearlyAll ? mostTableBytes : Math.max(table.limit(), mostTableBytes / 2));
    }
    if (table.isFull()) {
      int size = table.size();
      table.distributeTo(partitioner(false), workspace);
      if (firstReduction >= 2 && rowsInTable < 2 * firstReduction * size) {
        // Only hot keys repeat, and a table that stays in the cache holds those as well.
        mostTableBytes = firstTableBytes;
        table.setLimit(firstTableBytes);
        firstReduction = 0;
        size = 0;
      }
      table.clear(size);
      if (!reduces) {
        rowsToPass = spell * rowsInTable;
        spell *= 4;
      }
      rowsInTable = 0;
    }
  }

  /**
   * Returns whether a batch met only recent groups, so that a larger table would reduce no more.
   */
  private boolean isClustered(long groups, int count) {
    int old = 0;
    for (int row = 0; row < count; row++) {
      old += Raw.getInt(groups + 4L * row) < table.size() / 2 ? 1 : 0;
    }
    return old <= count / 64;
  }

  private RowPartitioner partitioner(boolean inputs) {
    if (partitioner == null || partitioningInputs != inputs) {
      if (partitioner != null) {
        partitioner.finish();
      }
      partitioner =
          inputs
              ? hotKeys.watching(partitions.inputPartitioner(workspace))
              : partitions.groupPartitioner(workspace);
      partitioningInputs = inputs;
    }
    return partitioner;
  }

  @Override
  public void finish() {
    if (partitioner == null
        && (table.size() <= HashAggregation.FEW_GROUPS || alone.getAsBoolean())) {
      partitioner = few.groupPartitioner(workspace);
    }
    if (table.size() > 0) {
      table.distributeTo(partitioner(false), workspace);
    }
    requireNonNull(partitioner).finish();
  }
}
