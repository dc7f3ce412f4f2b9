package dev.weir.core;

import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One operator's counts in one run. Any thread adds to them, a batch or a page at a time. */
public final class Counters {
  private static final int COUNT = Counter.values().length;

  private static final int LEAST_HOT_ROWS = 1000;

  private final AtomicLongArray counts = new AtomicLongArray(COUNT);

  /**
   * A key that holds a large share of an input. Its values are the user's data.
   *
   * @param input the operator's input, from 0
   * @param rows an estimate from a sample
   */
  public record HotKey(int input, List<@Nullable Object> values, long rows)
      implements Serializable {}

  /** How many rows each partition of an input got. Nobody changes the array. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Partitioned(int input, long[] rows) {}

  /** What each thread has added to any operator's counts, of which a task takes the difference. */
  private static final ThreadLocal<long[]> OWN = ThreadLocal.withInitial(() -> new long[COUNT]);

  private volatile List<HotKey> hotKeys = List.of();
  private volatile List<Partitioned> partitioned = List.of();

  public synchronized void add(Partitioned sizes) {
    partitioned = Stream.concat(partitioned.stream(), Stream.of(sizes)).toList();
  }

  public List<Partitioned> partitioned() {
    return partitioned;
  }

  /** Returns, by each counter's ordinal, the bytes that this thread has ever counted. */
  public static long[] ofThread() {
    return OWN.get();
  }

  /** Counts a malformed row for whichever operator this thread is reading a file for. */
  @SuppressWarnings("EnumOrdinal")
  public static void noteMalformedRow() {
    OWN.get()[Counter.MALFORMED_ROWS.ordinal()]++;
  }

  /** Returns how many this thread has met since it last asked. */
  @SuppressWarnings("EnumOrdinal")
  public static long takeMalformedRows() {
    long[] own = OWN.get();
    long rows = own[Counter.MALFORMED_ROWS.ordinal()];
    own[Counter.MALFORMED_ROWS.ordinal()] = 0;
    return rows;
  }

  /** Keeps a key if it has a hundredth or more of its input's rows, and those are not few. */
  public synchronized void addIfHot(HotKey key, long inputRows) {
    if (key.rows() >= Math.max(LEAST_HOT_ROWS, inputRows / 100)) {
      hotKeys = Stream.concat(hotKeys.stream(), Stream.of(key)).toList();
    }
  }

  public List<HotKey> hotKeys() {
    return hotKeys;
  }

  @SuppressWarnings("EnumOrdinal")
  public void add(Counter counter, long amount) {
    counts.addAndGet(counter.ordinal(), amount);
    if (counter == Counter.SHUFFLE_BYTES
        || counter == Counter.SPILL_BYTES
        || counter == Counter.DISK_BYTES) {
      OWN.get()[counter.ordinal()] += amount;
    }
  }

  @SuppressWarnings("EnumOrdinal")
  public long get(Counter counter) {
    return counts.get(counter.ordinal());
  }
}
