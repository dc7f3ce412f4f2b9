package dev.weir.vectors.packed;

/**
 * The loops over unsigned numbers of one width. A range is its first number and how many follow
 * that one. It wraps around past the greatest number, so it serves for signed values too, and for
 * all numbers but some.
 */
public interface PackedLoops {
  int MOST_SUMMED = 1 << 15;

  record Shape(int width) {}

  /** Returns the loops for a width of 1, 2, 4 or 8 bytes. */
  static PackedLoops of(int width) {
    return PackedKernels.of(width);
  }

  /**
   * Clears each row's bit in a mask unless its number is in a range.
   *
   * @param scratch room for a multiple of 64 words
   */
  void maskRange(long values, int count, long from, long span, long[] scratch, long[] mask);

  /** Keeps, of a list of 32-bit row numbers, those whose number is in a range. Returns how many. */
  int selectRange(long values, long rows, int count, long from, long span);

  /** Like {@link #maskRange}, for the numbers whose flag in a table is set. */
  void maskFlagged(long values, int count, long flags, long[] mask);

  /** Like {@link #selectRange}, for the numbers whose flag in a table is set. */
  int selectFlagged(long values, long rows, int count, long flags);

  /** Returns the sum of up to {@link #MOST_SUMMED} numbers of up to four bytes. */
  long sum(long values, int count, boolean signed);
}
