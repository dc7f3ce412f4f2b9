package dev.weir.vectors;

import dev.weir.memory.Raw;

/**
 * Arrays of one byte a row, each 0 or 1, that can be read and written to the next multiple of 8.
 */
public final class Flags {
  private Flags() {}

  public static boolean any(long flags, int rows) {
    return count(flags, rows) != 0;
  }

  /** Returns how many flags are set. */
  public static int count(long flags, int rows) {
    int count = 0;
    int whole = rows & ~7;
    for (int row = 0; row < whole; row += 8) {
      count += (int) ((Raw.getLong(flags + row) * 0x0101010101010101L) >>> 56);
    }
    for (int row = whole; row < rows; row++) {
      count += Raw.getByte(flags + row);
    }
    return count;
  }

  /** Returns up to 64 flags as bits, the first lowest. The bits past them mean nothing. */
  public static long mask(long flags, int rows) {
    long mask = 0;
    for (int row = 0; row < rows; row += 8) {
      mask |=
          ((Raw.getLong(flags + row) & 0x0101010101010101L) * 0x0102040810204080L) >>> 56 << row;
    }
    return mask;
  }

  /** Sets each flag of {@code into} that is set in {@code flags}. */
  public static void or(long flags, long into, int rows) {
    for (int row = 0; row < rows; row += 8) {
      Raw.putLong(into + row, Raw.getLong(into + row) | Raw.getLong(flags + row));
    }
  }
}
