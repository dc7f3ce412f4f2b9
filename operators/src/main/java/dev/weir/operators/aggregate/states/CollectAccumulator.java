package dev.weir.operators.aggregate.states;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Member;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;

/**
 * Adds values to the end of an array in row form, in room that doubles. Its state is laid out as a
 * kept string is.
 */
record CollectAccumulator(int argument, Member element, int offset, int seenOffset)
    implements Accumulator {
  /** What a write may touch past the end of a member. */
  private static final int SLACK = Long.BYTES;

  @Override
  public void update(Batch input, long groups, States states) {
    Vector column = input.column(argument);
    long values = column.values();
    long nulls = column.nulls();
    ByteHeap heap = requireNonNull(states.heap);
    for (int row = 0, size = input.size(); row < size; row++) {
      if (nulls == 0 || Raw.getByte(nulls + row) == 0) {
        long value = values + (long) row * column.width();
        long group = states.row(groups, row);
        long bytes = element.size(value);
        long end = makeRoom(group, bytes, heap);
        element.write(value, end);
        close(group, end + bytes);
      }
    }
  }

  @Override
  public void merge(long rows, int count, long groups, States states) {
    for (int row = 0; row < count; row++) {
      long array = rows + row * states.width + offset;
      // A state with no input has no bytes, and any other ends in one that closes it.
      int bytes = Views.length(array) - 1;
      if (bytes > 0) {
        long group = states.row(groups, row);
        long end = makeRoom(group, bytes, requireNonNull(states.heap));
        Raw.copy(Views.data(array), end, bytes);
        close(group, end + bytes);
      }
    }
  }

  /** Returns the address at which to write more of a group's elements. */
  private long makeRoom(long group, long bytes, ByteHeap heap) {
    long all = group + offset;
    long seen = group + seenOffset;
    int kept = Math.max(0, Views.length(all) - 1);
    long needed = kept + bytes + SLACK;
    if (needed > Raw.getInt(seen + 9)) {
      long limit = heap.largestValue();
      Workspace.checkValueSize(kept + bytes + 1, limit);
      long room = Math.min(Long.highestOneBit(2 * needed - 1), limit + SLACK);
      long larger = heap.allocate(room);
      if (kept > 0) {
        Raw.copy(Views.data(all), larger, kept);
      }
      Raw.putByte(seen, (byte) 1);
      Raw.putLong(seen + 1, larger);
      Raw.putInt(seen + 9, (int) room);
    }
    return Raw.getLong(seen + 1) + kept;
  }

  private void close(long group, long end) {
    long bytes = Raw.getLong(group + seenOffset + 1);
    Raw.putByte(end, (byte) 0);
    Views.point(group + offset, bytes, (int) (end + 1 - bytes));
  }
}
