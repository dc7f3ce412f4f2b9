package dev.weir.shuffle.batches;

import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Views;

/**
 * Where each column's values, and its long strings, lie in a {@link ColumnMajor} page. Reading one
 * row of a large table waits on memory three times over: for its batch's descriptors, then its
 * values, then its strings. From these runs the last two can be guessed, and all three be asked for
 * at once.
 */
final class ColumnRuns {
  private static final int[] NONE = {};

  /** A column has the start and the length of its values, and then of its strings. */
  private static final int STRIDE = 4;

  private ColumnRuns() {}

  /** Returns the runs of a page, as distances from its start, given its first and last batches. */
  static int[] of(StructType schema, long page, long first, long last) {
    if (schema.size() == 0 || values(first, 0) < last) {
      return NONE;
    }
    int[] runs = new int[STRIDE * schema.size()];
    for (int column = 0; column < schema.size(); column++) {
      long start = values(first, column);
      long end = values(last, column) + (long) BatchPage.count(last, column) * width(last, column);
      runs[STRIDE * column] = (int) (start - page);
      runs[STRIDE * column + 1] = (int) (end - start);
      if (schema.field(column).dataType().kind() == DataType.Kind.STRING
          && width(first, column) == Views.BYTES
          && width(last, column) == Views.BYTES) {
        long from = Views.data(start);
        long to = Views.data(end - Views.BYTES);
        // A short string lies in its view, before the long ones.
        if (end <= from && from < to) {
          runs[STRIDE * column + 2] = (int) (from - page);
          runs[STRIDE * column + 3] = (int) (to - from);
        }
      }
    }
    return runs;
  }

  private static long values(long batch, int column) {
    return batch + Raw.getInt(batch + BatchPage.descriptor(column) + BatchPage.VALUES);
  }

  private static int width(long batch, int column) {
    return Raw.getShort(batch + BatchPage.descriptor(column) + BatchPage.WIDTH);
  }

  /**
   * Reads a byte where a row is likely to be in some columns. The caller keeps the result, or the
   * JIT would drop the reads.
   */
  static int prefetch(int[] runs, long page, int[] columns, int row, int rows) {
    long share = (((long) row << 32) + (1L << 31)) / rows;
    int sum = 0;
    for (int at = 0; at < columns.length && runs.length > 0; at++) {
      int run = STRIDE * columns[at];
      sum += Raw.getByte(page + runs[run] + ((runs[run + 1] * share) >> 32));
      if (runs[run + 2] != 0) {
        sum += Raw.getByte(page + runs[run + 2] + ((runs[run + 3] * share) >> 32));
      }
    }
    return sum;
  }
}
