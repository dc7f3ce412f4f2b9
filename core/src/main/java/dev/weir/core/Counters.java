package dev.weir.core;

import java.util.concurrent.atomic.AtomicLongArray;

/** One operator's counts in one run. Any thread adds to them, a batch or a page at a time. */
public final class Counters {
  private static final int COUNT = Counter.values().length;

  private final AtomicLongArray counts = new AtomicLongArray(COUNT);

  @SuppressWarnings("EnumOrdinal")
  public void add(Counter counter, long amount) {
    counts.addAndGet(counter.ordinal(), amount);
  }

  @SuppressWarnings("EnumOrdinal")
  public long get(Counter counter) {
    return counts.get(counter.ordinal());
  }
}
