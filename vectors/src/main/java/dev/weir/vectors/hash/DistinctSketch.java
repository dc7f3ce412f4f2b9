package dev.weir.vectors.hash;

import dev.weir.memory.Raw;

/**
 * A HyperLogLog sketch in {@link #BYTES} native bytes that start as zeros, with a standard error of
 * 4.6%. Registers are chosen as Spark's default sketch chooses them, so small counts are Spark's.
 */
public final class DistinctSketch {
  private static final int INDEX_BITS = 9;

  public static final int BYTES = 1 << INDEX_BITS;

  /** Below this estimate, counting the empty registers is the more accurate. */
  private static final double SPARSE = 2.5 * BYTES;

  private DistinctSketch() {}

  /** Adds a value, given as a hash whose high bits are well mixed. */
  public static void add(long sketch, long hash) {
    long register = sketch + (hash >>> (Long.SIZE - INDEX_BITS));
    int rank = Long.numberOfLeadingZeros(hash << INDEX_BITS | 1L << (INDEX_BITS - 1)) + 1;
    if (rank > Raw.getByte(register)) {
      Raw.putByte(register, (byte) rank);
    }
  }

  /** Returns a number that changes whenever the sketch does, as registers only ever rise. */
  public static long registerSum(long sketch) {
    long sum = 0;
    for (int at = 0; at < BYTES; at += 8) {
      sum += Raw.getLong(sketch + at);
    }
    return sum;
  }

  public static void merge(long from, long into) {
    for (int at = 0; at < BYTES; at++) {
      Raw.putByte(into + at, (byte) Math.max(Raw.getByte(into + at), Raw.getByte(from + at)));
    }
  }

  public static long estimate(long sketch) {
    double sum = 0;
    int empty = 0;
    for (int at = 0; at < BYTES; at++) {
      int rank = Raw.getByte(sketch + at);
      sum += Math.scalb(1.0, -rank);
      empty += rank == 0 ? 1 : 0;
    }
    double dense = 0.7213 / (1 + 1.079 / BYTES) * BYTES * BYTES / sum;
    return Math.round(
        dense <= SPARSE && empty > 0 ? BYTES * Math.log((double) BYTES / empty) : dense);
  }
}
