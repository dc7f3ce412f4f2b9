package dev.weir.core;

import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One operator's counts in one run. Any thread adds to them, a batch or a page at a time. */
public final class Counters {
  private static final int COUNT = Counter.values().length;

  private final AtomicLongArray counts = new AtomicLongArray(COUNT);

  /**
   * A key that holds a large share of an input. Its values are the user's data.
   *
   * @param input the operator's input, from 0
   * @param rows an estimate from a sample
   */
  public record HotKey(int input, List<@Nullable Object> values, long rows) {}

  private volatile List<HotKey> hotKeys = List.of();

  public synchronized void add(HotKey key) {
    hotKeys = Stream.concat(hotKeys.stream(), Stream.of(key)).toList();
  }

  public List<HotKey> hotKeys() {
    return hotKeys;
  }

  @SuppressWarnings("EnumOrdinal")
  public void add(Counter counter, long amount) {
    counts.addAndGet(counter.ordinal(), amount);
  }

  @SuppressWarnings("EnumOrdinal")
  public long get(Counter counter) {
    return counts.get(counter.ordinal());
  }
}
