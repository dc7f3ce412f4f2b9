package dev.weir.profile;

import java.util.stream.LongStream;

/** The least, the middle and the greatest of some numbers. Of two middle ones, it has the lower. */
public record Spread(long min, long median, long max) {
  /** Sums up some numbers, or gives zeros for none. */
  public static Spread of(LongStream numbers) {
    long[] sorted = numbers.sorted().toArray();
    return sorted.length == 0
        ? new Spread(0, 0, 0)
        : new Spread(sorted[0], sorted[(sorted.length - 1) / 2], sorted[sorted.length - 1]);
  }
}
