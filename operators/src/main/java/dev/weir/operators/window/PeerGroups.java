package dev.weir.operators.window;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.operators.sort.SortWords;
import dev.weir.vectors.Selection;
import org.jspecify.annotations.Nullable;

/**
 * Finds, for each row of a batch, the run of rows that tie with it: its partition, or its peers.
 */
final class PeerGroups {
  /** For each row of the batch, the run's first row, and one past its last. */
  final long[] starts;

  final long[] ends;

  private final SortWords words;
  private final SortedRows.Cursor other;
  private final SortedRows.Cursor counted;
  private final Selection all;
  private final Buffer firstWords;
  private long start;
  private long end;

  PeerGroups(SortWords words, SortedRows rows, int batchRows) {
    all = new Selection(rows.workspace);
    firstWords = rows.workspace.buffer();
    this.words = words;
    other = rows.newCursor();
    counted = rows.newCursor();
    starts = new long[batchRows];
    ends = new long[batchRows];
  }

  /**
   * Moves to the current batch of the {@link RowPositions}. Each run lies within that of {@code
   * outer}, if given.
   */
  void advance(RowPositions places, @Nullable PeerGroups outer) {
    boolean hasWords = words.first() != SortWords.END;
    long read = 0;
    for (int at = 0; at < places.count; ) {
      long row = places.first + at;
      boolean isFirst = at == 0 && places.isFirst;
      if (row == end || isFirst) {
        long address = places.current.row(row);
        start = isFirst ? edge(row, address, outer == null ? -1 : outer.starts[at] - 1) + 1 : row;
        long limit = outer == null ? places.rows.size() : outer.ends[at];
        read = read == 0 && hasWords ? readFirstWords(places) : read;
        int near =
            hasWords ? nearEnd(read, at, (int) Math.min(places.count, limit - places.first)) : -1;
        boolean settled = near >= 0 && (near < places.count || places.first + near == limit);
        end = settled ? places.first + near : edge(row, address, limit);
      }
      int stop = (int) Math.min(places.count, end - places.first);
      for (; at < stop; at++) {
        starts[at] = start;
        ends[at] = end;
      }
    }
  }

  private long readFirstWords(RowPositions places) {
    if (all.size() < places.count) {
      all.range(0, starts.length);
    }
    long into = firstWords.ensure(8L * places.count);
    words.read(words.first(), places.current.row(places.first), all.address(), places.count, into);
    return into;
  }

  /** Returns where a run ends, up to a limit, or -1 if the batch's first words cannot tell. */
  private int nearEnd(long read, int first, int limit) {
    long word = Raw.getLong(read + 8L * first);
    boolean decides = words.next(words.first(), word) == SortWords.END;
    int next = first + 1;
    for (; next < limit && Raw.getLong(read + 8L * next) == word; next++) {
      if (!decides) {
        return -1;
      }
    }
    return next;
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
   * uses a galloping search, so that a long run is not read row by row.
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
