package dev.weir.vectors.packed;

import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.PackedColumn;

/** Sums columns of integers without unpacking them. */
public final class PackedSums {
  /** Near a base up to this size, the sum of a batch fits a long. */
  private static final long LARGEST_BASE = 1L << 45;

  private PackedSums() {}

  /** Returns the sum of a column, or {@link Batch#NO_SUM} if its form does not suit this. */
  public static long of(Batch batch, int column) {
    PackedColumn packed = batch.packed(column);
    if (packed == null) {
      return batch.maskedSum(column);
    }
    if (!packed.isNarrow() || Math.abs(packed.base() >> 1) >= LARGEST_BASE) {
      return Batch.NO_SUM;
    }
    int count = batch.size();
    long present = packed.nulls() == 0 ? count : count - Flags.count(packed.nulls(), count);
    return present * packed.base()
        + PackedLoops.of(packed.width()).sum(packed.values(), count, false);
  }

  /**
   * Is like the other for the rows whose bits are set, of which it takes the others from the whole.
   */
  static long of(Batch whole, int column, long[] mask) {
    PackedColumn packed = whole.packed(column);
    long total = of(whole, column);
    if (packed == null || total == Batch.NO_SUM) {
      return Batch.NO_SUM;
    }
    long values = packed.values();
    int width = packed.width();
    long numberBits = -1L >>> (Long.SIZE - 8 * width);
    long base = packed.base();
    long baseOfZero = packed.nulls() == 0 ? base : 0;
    int rows = whole.size();
    for (int first = 0; first < rows; first += Long.SIZE) {
      for (long bits = ~mask[first / Long.SIZE] & (-1L >>> -Math.min(Long.SIZE, rows - first));
          bits != 0;
          bits &= bits - 1) {
        long row = first + (long) Long.numberOfTrailingZeros(bits);
        // A narrow number has at most four bytes, and a page has some to spare at its end.
        long distance = Raw.getInt(values + row * width) & numberBits;
        total -= distance == 0 ? baseOfZero : base + distance;
      }
    }
    return total;
  }
}
