package dev.weir.operators.window;

import dev.weir.operators.sort.SortWords;

/**
 * Finds, for each row of a batch, the run of rows that tie with it: its partition, or its peers.
 */
final class Ties {
  /** For each row of the batch, the run's first row, and one past its last. */
  final long[] starts;

  final long[] ends;

  private final SortWords words;
  private final SortedRows.Cursor ahead;
  private long start;
  private long end;

  Ties(SortWords words, SortedRows rows, int batchRows) {
    this.words = words;
    ahead = rows.newCursor();
    starts = new long[batchRows];
    ends = new long[batchRows];
  }

  /**
   * Moves on to the next batch, or to the first of other rows.
   *
   * @param limits for each row, where its run ends at the latest
   */
  void advance(long first, int count, SortedRows.Cursor current, long[] limits) {
    for (int at = 0; at < count; at++) {
      long row = first + at;
      if (row == end || row == 0) {
        start = row;
        end = endOfRun(row, current.row(row), limits[at]);
      }
      starts[at] = start;
      ends[at] = end;
    }
  }

  /** Takes ever longer steps and then halves them, so that a long run is not read row by row. */
  private long endOfRun(long row, long address, long limit) {
    if (words.first() == SortWords.END) {
      return limit;
    }
    long tied = row;
    long step = 1;
    while (tied + step < limit && ties(address, tied + step)) {
      tied += step;
      step *= 2;
    }
    long other = Math.min(tied + step, limit);
    while (other - tied > 1) {
      long middle = (tied + other) >>> 1;
      if (ties(address, middle)) {
        tied = middle;
      } else {
        other = middle;
      }
    }
    return other;
  }

  private boolean ties(long address, long row) {
    return words.compare(ahead.row(row), words, address) == 0;
  }
}
