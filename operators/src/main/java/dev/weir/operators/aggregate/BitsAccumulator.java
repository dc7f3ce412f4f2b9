package dev.weir.operators.aggregate;

import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;

/** Combines integers bit by bit. The state is a value of their width, then whether there is one. */
record BitsAccumulator(AggregateCall.Function function, int argument, int offset, int width)
    implements Accumulator {
  @Override
  public void update(Batch input, long groups, States states) {
    Vector column = input.column(argument);
    for (int row = 0; row < input.size(); row++) {
      if (!column.isNull(row)) {
        combine(column.values() + (long) row * width, states.row(groups, row) + offset);
      }
    }
  }

  @Override
  public void merge(long rows, int count, long groups, States states) {
    for (int row = 0; row < count; row++) {
      long from = rows + row * states.width + offset;
      if (Raw.getByte(from + width) != 0) {
        combine(from, states.row(groups, row) + offset);
      }
    }
  }

  private void combine(long from, long state) {
    long value = Raw.get(from, width);
    long kept = Raw.get(state, width);
    if (function == AggregateCall.Function.BIT_XOR) {
      value ^= kept;
    } else if (function == AggregateCall.Function.BIT_OR) {
      value |= kept;
    } else if (Raw.getByte(state + width) != 0) {
      value &= kept;
    }
    Raw.put(state, width, value);
    Raw.putByte(state + width, (byte) 1);
  }
}
