package dev.weir.operators.aggregate.states;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;

/** Joins arrays end to end, in room that doubles. Its state is laid out as a kept string is. */
record CollectAccumulator(int argument, int offset, int seenOffset) implements Accumulator {
  @Override
  public void update(Batch input, long groups, States states) {
    long arrays = input.column(argument).values();
    for (int row = 0, size = input.size(); row < size; row++) {
      append(
          arrays + (long) row * Views.BYTES, states.row(groups, row), requireNonNull(states.heap));
    }
  }

  @Override
  public void merge(long rows, int count, long groups, States states) {
    for (int row = 0; row < count; row++) {
      append(
          rows + row * states.width + offset, states.row(groups, row), requireNonNull(states.heap));
    }
  }

  /**
   * A null, or a state with no input, has no bytes. Any array ends in one that the next replaces.
   */
  private void append(long array, long row, ByteHeap heap) {
    if (Views.length(array) == 0) {
      return;
    }
    long all = row + offset;
    long seen = row + seenOffset;
    int kept = Math.max(0, Views.length(all) - 1);
    long length = (long) kept + Views.length(array);
    if (length > Raw.getInt(seen + 9)) {
      long limit = heap.largestValue();
      Workspace.checkValueSize(length, limit);
      long room = Math.min(Long.highestOneBit(2 * length - 1), limit);
      long larger = heap.allocate(room);
      Raw.copy(Views.data(all), larger, kept);
      Raw.putLong(seen + 1, larger);
      Raw.putInt(seen + 9, (int) room);
    }
    long bytes = Raw.getLong(seen + 1);
    Raw.copy(Views.data(array), bytes + kept, Views.length(array));
    Views.point(all, bytes, (int) length);
    Raw.putByte(seen, (byte) 1);
  }
}
