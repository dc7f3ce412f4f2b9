package dev.weir.formats.parquet.decoding;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** The loop of {@link Spreader}, copied for each shape. */
final class SpreadKernel implements Spreader {
  private static final Shape SHAPE = KernelTemplate.shape(MethodHandles.lookup(), Shape.class);
  private static final int WIDTH = SHAPE.width();
  private static final int FIRST_BYTES = Math.min(WIDTH, Long.BYTES);

  @Override
  public void spread(long dense, long nulls, int rows, long entries, long absent, long to) {
    long next = 0;
    for (int row = 0; row < rows; row++) {
      // A null reads the first value and masks it, which is quicker than a branch.
      long present = Raw.getByte(nulls + row) - 1L;
      long place = next & present;
      next -= present;
      long from =
          SHAPE.coded()
              ? entries + (long) Raw.getInt(dense + 4 * place) * WIDTH
              : dense + place * WIDTH;
      long at = to + (long) row * WIDTH;
      Raw.put(at, FIRST_BYTES, (Raw.get(from, FIRST_BYTES) & present) | (absent & ~present));
      if (WIDTH > Long.BYTES) {
        Raw.putLong(at + Long.BYTES, Raw.getLong(from + Long.BYTES) & present);
      }
    }
  }
}
