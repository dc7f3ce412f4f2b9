package dev.weir.operators.aggregate;

import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.rows.RowBlock;

/**
 * Counts into one bigint.
 *
 * @param argument the column whose values that are not null are counted, or -1 to count rows
 */
record CountAccumulator(int argument, int offset) implements Accumulator {
  @Override
  public void update(Batch input, long groups, RowBlock table) {
    long nulls = nulls(input);
    long states = table.row(0) + offset;
    long width = table.layout().width();
    int count = input.size();
    for (int row = 0; row < count; row++) {
      long state = states + Raw.getInt(groups + 4L * row) * width;
      Raw.putLong(state, Raw.getLong(state) + (nulls == 0 ? 1 : 1 - Raw.getByte(nulls + row)));
    }
  }

  @Override
  public void updateOne(Batch input, long groups, RowBlock table) {
    long nulls = nulls(input);
    long state = table.row(Raw.getInt(groups)) + offset;
    int skipped = nulls == 0 ? 0 : Flags.count(nulls, input.size());
    Raw.putLong(state, Raw.getLong(state) + input.size() - skipped);
  }

  private long nulls(Batch input) {
    return argument < 0 ? 0 : input.column(argument).nulls();
  }

  @Override
  public void merge(long rows, int count, long groups, RowBlock table) {
    long states = table.row(0) + offset;
    long width = table.layout().width();
    for (int row = 0; row < count; row++) {
      long state = states + Raw.getInt(groups + 4L * row) * width;
      Raw.putLong(state, Raw.getLong(state) + Raw.getLong(rows + row * width + offset));
    }
  }
}
