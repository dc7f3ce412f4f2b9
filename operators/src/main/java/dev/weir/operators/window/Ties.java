package dev.weir.operators.window;

import dev.weir.operators.sort.SortWords;
import org.jspecify.annotations.Nullable;

/**
 * Finds, for each row of a batch, the run of rows that tie with it: its partition, or its peers.
 */
final class Ties {
  /** For each row of the batch, the run's first row, and one past its last. */
  final long[] starts;

  final long[] ends;

  private final SortWords words;
  private final SortedRows.Cursor other;
  private final SortedRows.Cursor counted;
  private long start;
  private long end;

  Ties(SortWords words, SortedRows rows, int batchRows) {
    this.words = words;
    other = rows.newCursor();
    counted = rows.newCursor();
    starts = new long[batchRows];
    ends = new long[batchRows];
  }

  /**
   * Moves to the batch that the places stand at. Each run lies within that of {@code outer}, if
   * given.
   */
  void advance(Places places, @Nullable Ties outer) {
    for (int at = 0; at < places.count; ) {
      long row = places.first + at;
      boolean isFirst = at == 0 && places.isFirst;
      if (row == end || isFirst) {
        long address = places.current.row(row);
        start = isFirst ? edge(row, address, outer == null ? -1 : outer.starts[at] - 1) + 1 : row;
        end = edge(row, address, outer == null ? places.rows.size() : outer.ends[at]);
      }
      int stop = (int) Math.min(places.count, end - places.first);
      for (; at < stop; at++) {
        starts[at] = start;
        ends[at] = end;
      }
    }
  }

  /** Returns how many runs begin from one row up to another, which are in one partition. */
  long count(long from, long to) {
    long runs = 0;
    for (long row = from; row < to; row = edge(row, counted.row(row), to)) {
      runs++;
    }
    return runs;
  }

  /**
   * Returns the nearest row that does not tie with a row, on the way to a limit on either side. It
   * takes ever longer steps and then halves them, so that a long run is not read row by row.
   */
  private long edge(long row, long address, long limit) {
    if (words.first() == SortWords.END) {
      return limit;
    }
    long tied = row;
    long step = limit > row ? 1 : -1;
    while (Math.abs(step) < Math.abs(limit - tied) && ties(address, tied + step)) {
      tied += step;
      step *= 2;
    }
    long apart = Math.abs(step) < Math.abs(limit - tied) ? tied + step : limit;
    while (Math.abs(apart - tied) > 1) {
      long middle = (tied + apart) / 2;
      if (ties(address, middle)) {
        tied = middle;
      } else {
        apart = middle;
      }
    }
    return apart;
  }

  private boolean ties(long address, long row) {
    return words.compare(other.row(row), words, address) == 0;
  }
}
