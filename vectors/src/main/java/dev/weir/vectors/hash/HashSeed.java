package dev.weir.vectors.hash;

import java.io.Serializable;
import java.util.SplittableRandom;

/**
 * Chooses one of the internal hash functions. It is random for each engine, so that no input is
 * slow everywhere, and each table and each level of partitioning takes a fresh one.
 *
 * @param start what the first word is mixed with
 * @param multiplier the last step, which spreads the hash upwards; 0 makes every hash the same
 */
public record HashSeed(long start, long multiplier) implements Serializable {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  public static final HashSeed CONSTANT = new HashSeed(0, 0);

  public static HashSeed of(long seed) {
    return new HashSeed(seed, GOLDEN).derive(0);
  }

  /** Returns a seed whose hashes are unrelated to this one's, and to those of any other number. */
  public HashSeed derive(int number) {
    return new HashSeed(new SplittableRandom(start + GOLDEN * number).nextLong(), multiplier);
  }
}
