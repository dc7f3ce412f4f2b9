package dev.weir.operators.parallel;

import dev.weir.vectors.table.CodeLoops;
import java.util.concurrent.atomic.AtomicLong;

/** The least and the greatest of some integers, which any number of threads add. */
public final class KeyBounds {
  private final CodeLoops loops;
  private final AtomicLong least = new AtomicLong(Long.MAX_VALUE);
  private final AtomicLong greatest = new AtomicLong(Long.MIN_VALUE);

  /** Starts with no integers, and so with the least above the greatest. */
  public KeyBounds(int width) {
    loops = CodeLoops.of(width);
  }

  /** Adds evenly spaced values. */
  public void add(long values, int stride, int count) {
    long[] bounds = {Long.MAX_VALUE, Long.MIN_VALUE};
    loops.bound(values, stride, 0, count, bounds);
    if (bounds[0] < least.get()) {
      least.accumulateAndGet(bounds[0], Math::min);
    }
    if (bounds[1] > greatest.get()) {
      greatest.accumulateAndGet(bounds[1], Math::max);
    }
  }

  public long least() {
    return least.get();
  }

  public long greatest() {
    return greatest.get();
  }
}
