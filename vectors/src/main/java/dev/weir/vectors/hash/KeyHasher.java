package dev.weir.vectors.hash;

import dev.weir.vectors.rows.KeyShape;

/** Hashes the keys at the front of rows of one shape. */
public interface KeyHasher {
  static KeyHasher of(KeyShape shape) {
    return KeyHashers.TEMPLATE.get(shape);
  }

  /** Returns a key's hash, of which the high bits are the best, given the parts of a seed. */
  long hash(long key, long start, long multiplier);

  /** Writes, as a 32-bit integer for each row, a number from 0 to {@code range - 1}. */
  void choose(long rows, int stride, int count, HashSeed seed, int range, long into);

  /** Adds each row's key to a {@link DistinctSketch}. */
  void sketch(long rows, int stride, int count, HashSeed seed, long sketch);
}
