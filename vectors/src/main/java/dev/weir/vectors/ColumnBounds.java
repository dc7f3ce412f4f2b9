package dev.weir.vectors;

/**
 * What is known of a batch's column without reading it. It holds for any subset of the rows too.
 */
public interface ColumnBounds {
  /** Returns a number that no value is below, for a column that is stored as integers. */
  long least();

  long greatest();

  /** Is like {@link #least}, but also bounds floating-point numbers, by their {@link #key}. */
  default long leastKey() {
    return least();
  }

  default long greatestKey() {
    return greatest();
  }

  /** Returns a long that orders as a floating-point number does: NaN last, and -0.0 before 0.0. */
  static long key(double value) {
    long bits = Double.doubleToLongBits(value);
    return bits ^ (bits >> 63 >>> 1);
  }

  /** Returns whether a column of strings is known to have one byte for each character. */
  boolean isAscii();
}
