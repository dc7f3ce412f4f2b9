package dev.weir.vectors;

import dev.weir.memory.Raw;

/**
 * Where the members of an array or map lie, as one word for each row: the position of the first in
 * its low half, and their number in its high half. Rows may share members, and lie in any order. A
 * null has none.
 */
public final class Spans {
  public static final int BYTES = Long.BYTES;

  private Spans() {}

  public static long of(int start, int length) {
    return start | (long) length << Integer.SIZE;
  }

  public static int start(long span) {
    return (int) span;
  }

  public static int length(long span) {
    return (int) (span >>> Integer.SIZE);
  }

  public static long get(long spans, int row) {
    return Raw.getLong(spans + (long) BYTES * row);
  }

  public static void put(long spans, int row, long span) {
    Raw.putLong(spans + (long) BYTES * row, span);
  }

  /** Returns how many members some rows have in all. */
  public static long total(long spans, int rows) {
    long total = 0;
    for (int row = 0; row < rows; row++) {
      total += length(get(spans, row));
    }
    return total;
  }
}
