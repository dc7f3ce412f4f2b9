package dev.weir.operators.aggregate.states;

import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;

/**
 * Counts into one bigint.
 *
 * @param argument the column whose values that are not null are counted, or -1 to count rows
 */
record CountAccumulator(int argument, int offset) implements Accumulator {
  @Override
  public void update(Batch input, long groups, States states) {
    long nulls = nulls(input);
    int count = input.size();
    if (nulls == 0) {
      for (int row = 0; row < count; row++) {
        add(1, states.row(groups, row));
      }
    } else {
      for (int row = 0; row < count; row++) {
        add(1 - Raw.getByte(nulls + row), states.row(groups, row));
      }
    }
  }

  @Override
  public void updateOne(Batch input, long groups, States states) {
    long nulls = nulls(input);
    add(input.size() - (nulls == 0 ? 0 : Flags.count(nulls, input.size())), states.row(groups, 0));
  }

  private long nulls(Batch input) {
    return argument < 0 ? 0 : input.nulls(argument);
  }

  @Override
  public void merge(long rows, int count, long groups, States states) {
    for (int row = 0; row < count; row++) {
      add(Raw.getLong(rows + row * states.width + offset), states.row(groups, row));
    }
  }

  private void add(long amount, long row) {
    Raw.putLong(row + offset, Raw.getLong(row + offset) + amount);
  }
}
