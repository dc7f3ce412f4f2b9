package dev.weir.operators.aggregate;

import com.carrotsearch.hppc.procedures.LongIntProcedure;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.aggregate.states.States;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.stream.BatchSlicer;
import dev.weir.vectors.table.CodedKeys;
import dev.weir.vectors.table.KeyTable;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One driver's groups and their states. With no keys it always has exactly one group. */
final class GroupTable {
  /** However small the table, one step may add this much to it. */
  private static final long LEAST_STEP_BYTES = 2L * Workspace.BATCH_STRING_BYTES;

  private final GroupLayout layout;
  private final States states;
  private final KeyTable table;
  private final Buffer found;
  private final CodedKeys coded;
  private final Buffer ones;
  private final BatchSlicer slicer;
  private final int stepRows;
  private long mostBytes;
  private final int mostGroups;
  private final boolean global;

  /**
   * Makes a table that counts as full at a size, which one step may then pass by about as much
   * again.
   */
  GroupTable(GroupLayout layout, long mostBytes, OperatorContext context, Workspace workspace) {
    this.layout = layout;
    this.mostBytes = mostBytes;

    mostGroups = context.tableRows();
    global = layout.group.keyCount() == 0;
    table = new KeyTable(layout.group, context.seed(), workspace.reservation());
    states = new States(table.rows(), workspace.cancellation());
    found = workspace.buffer();
    coded =
        new CodedKeys(
            IntStream.range(0, layout.group.keyCount()).toArray(),
            finder(table, new RowEncoder(layout.input, workspace)),
            workspace);
    ones = workspace.buffer();
    long stepBytes = Math.max(LEAST_STEP_BYTES, mostBytes);
    // Each row may start a group, unless there are no keys.
    stepRows =
        Math.clamp(
            global ? Long.MAX_VALUE : stepBytes / layout.group.width(), 1, Integer.MAX_VALUE / 2);
    slicer = new BatchSlicer(layout.copiedColumns(), stepRows, stepBytes, workspace);
    clear(0);
  }

  private static CodedKeys.Finder finder(KeyTable table, RowEncoder encoder) {
    return (batch, into) ->
        table.findOrAdd(encoder.encodeKeys(batch), encoder.keyStride(), batch.size(), into);
  }

  /**
   * Gives an action a batch with the columns of {@link GroupLayout#input}, in steps that each add
   * only so much to the table.
   */
  void inSteps(Batch input, Consumer<Batch> action) {
    slicer.forEach(input, action);
  }

  /** Does the same for consecutive rows of a page, whose strings are few. */
  void inSteps(long rows, int width, int count, LongIntProcedure action) {
    for (int first = 0; first < count; first += stepRows) {
      action.apply(rows + (long) first * width, Math.min(stepRows, count - first));
    }
  }

  void clear(int expectedGroups) {
    coded.forget();
    empty(expectedGroups);
  }

  /** Empties it for input that is much like the last. */
  void restart() {
    coded.forgetRows(size());
    empty(size());
  }

  private void empty(int expectedGroups) {
    table.clear(expectedGroups);
    if (global) {
      table.findOrAdd(table.rows().row(0), 0, 1, found.ensure(4));
    }
  }

  long limit() {
    return mostBytes;
  }

  void setLimit(long bytes) {
    mostBytes = bytes;
  }

  int size() {
    return table.size();
  }

  boolean isFull() {
    return !global && size() > 0 && (size() >= mostGroups || table.bytes() >= mostBytes);
  }

  long bytes() {
    return table.bytes();
  }

  /** Returns the address of a group's row, counting from 0. */
  long group(int number) {
    return table.rows().row(number + 1);
  }

  /**
   * Returns the address of each key's group, as 32-bit integers.
   *
   * @param add whether to add missing groups; if not they get 0, whose states nobody reads
   */
  long locate(long keys, int stride, int count, boolean add) {
    if (global) {
      return theOneGroup(count);
    }
    long groups = found.ensure(4L * count);
    if (add) {
      table.findOrAdd(keys, stride, count, groups);
    } else {
      table.find(keys, stride, count, groups);
    }
    return groups;
  }

  /**
   * Like {@link #locate} for a batch with the columns of {@link GroupLayout#input}, adding groups.
   */
  long locate(Batch input) {
    if (global) {
      return theOneGroup(input.size());
    }
    long groups = found.ensure(4L * input.size());
    coded.find(input, groups);
    return groups;
  }

  private long theOneGroup(int count) {
    if (ones.capacity() < 4L * count) {
      ones.ensure(4L * count);
      for (long at = 0; at < ones.capacity(); at += 4) {
        Raw.putInt(ones.address() + at, 1);
      }
    }
    return ones.address();
  }

  /** Folds a batch with the columns of {@link GroupLayout#input} into its groups. */
  void update(Batch input, long groups) {
    if (global) {
      layout.updateOne(input, groups, states());
    } else {
      layout.update(input, groups, states());
    }
  }

  /** Folds other tables' rows into their groups. */
  void merge(long rows, int count, long groups) {
    layout.merge(rows, count, groups, states());
  }

  private States states() {
    return states.at(table.rows().row(0), table.rows().heap());
  }

  /** Writes every group's row to its partition, a batch's worth at a time. */
  void distributeTo(RowPartitioner partitioner, Workspace workspace) {
    distributeTo(partitioner, 0, size(), workspace);
  }

  /** Does so for the groups from one up to another. */
  void distributeTo(RowPartitioner partitioner, int from, int to, Workspace workspace) {
    for (int first = from; first < to; first += workspace.batchRows()) {
      workspace.cancellation().check();
      partitioner.add(group(first), Math.min(workspace.batchRows(), to - first));
    }
  }
}
