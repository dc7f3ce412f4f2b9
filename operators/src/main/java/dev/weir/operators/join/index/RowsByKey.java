package dev.weir.operators.join.index;

import dev.weir.memory.Atomics;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.operators.parallel.MorselLoop;

/**
 * A table's row numbers, with those of one key side by side: a counting sort of the rows by their
 * key's head row.
 */
public final class RowsByKey implements AutoCloseable {
  /** With fewer keys than this, workers would only take the same few counters from each other. */
  private static final int LEAST_PARALLEL_KEYS = 1024;

  private final Buffer members;
  private final Buffer starts;

  public RowsByKey(Reservation reservation) {
    members = new Buffer(reservation);
    starts = new Buffer(reservation);
  }

  /**
   * Sorts the rows from 1 on. A serial loop leaves each key's rows in their order.
   *
   * @param heads the address of each row's head, as 32-bit integers from row 0 on
   * @param keys how many of the rows are heads
   */
  public void sort(long heads, int rows, int keys, MorselLoop given) {
    MorselLoop loop =
        given.isParallel() && keys < LEAST_PARALLEL_KEYS
            ? given.asSerial()
            : given.forAtomicWrites();
    members.ensure(4L * rows);
    loop.zero(starts.ensure(4L * (rows + 2)), 4L * (rows + 2));
    boolean atomically = loop.isParallel();
    loop.forRanges(rows, (start, count) -> count(heads, start + 1, count, atomically));
    loop.prefixSums(rows + 2, this::sum, this::accumulate);
    // Each head's counter is now at its end. Filling from the back leaves it at its start.
    loop.forRanges(
        rows, (start, count) -> place(heads, rows - start - count + 1, count, atomically));
  }

  private void count(long heads, int first, int count, boolean atomically) {
    long counters = starts();
    for (int row = first; row < first + count; row++) {
      add(counters + 4L * Raw.getInt(heads + 4L * row), 1, atomically);
    }
  }

  private void place(long heads, int first, int count, boolean atomically) {
    long counters = starts();
    long sorted = members();
    for (int row = first + count - 1; row >= first; row--) {
      Raw.putInt(
          sorted + 4L * add(counters + 4L * Raw.getInt(heads + 4L * row), -1, atomically), row);
    }
  }

  private static int add(long counter, int amount, boolean atomically) {
    if (atomically) {
      return Atomics.add(counter, amount);
    }
    int sum = Raw.getInt(counter) + amount;
    Raw.putInt(counter, sum);
    return sum;
  }

  private int sum(int start, int count) {
    int sum = 0;
    for (long at = starts() + 4L * start, end = at + 4L * count; at < end; at += 4) {
      sum += Raw.getInt(at);
    }
    return sum;
  }

  private int accumulate(int start, int count, int sum) {
    for (long at = starts() + 4L * start, end = at + 4L * count; at < end; at += 4) {
      sum += Raw.getInt(at);
      Raw.putInt(at, sum);
    }
    return sum;
  }

  /** Returns the address of integers: a head's rows are the members from its own up to the next. */
  public long starts() {
    return starts.address();
  }

  public long members() {
    return members.address();
  }

  /** Frees the memory. Rows can be sorted again. */
  @Override
  public void close() {
    members.close();
    starts.close();
  }
}
