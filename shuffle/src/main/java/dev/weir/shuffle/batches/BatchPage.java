package dev.weir.shuffle.batches;

import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;

/**
 * The bytes of a page of batches. Offsets count from the start of their batch, and every part is
 * padded to 8 bytes.
 *
 * <pre>
 * page:    the address that the views assume (8) | batch count (8) | batches | 8 spare bytes
 * batch:   rows (4) | bytes (4) | a descriptor for each column | each column's parts
 * column:  least value (8) | offset of values (4) | offset of nulls, or 0 (4) | stored width (8)
 * parts:   values | null flags | long strings
 * </pre>
 *
 * An integer stored in less than its width is its distance from the least value.
 */
final class BatchPage {
  static final int HEADER = 16;
  static final int SLACK = 8;
  static final int BATCH_COUNT = 8;

  static final int ROWS = 0;
  static final int BYTES = 4;

  static final int LEAST = 0;
  static final int VALUES = 8;
  static final int NULLS = 12;
  static final int WIDTH = 16;

  private BatchPage() {}

  /**
   * Returns the offset of a column's descriptor; that of one past the last is where parts begin.
   */
  static long descriptor(int column) {
    return 8 + 24L * column;
  }

  static long padded(long bytes) {
    return (bytes + 7) & ~7L;
  }

  /** Mends a page that was copied to another address. */
  static void relocate(StructType schema, long page) {
    long distance = page - Raw.getLong(page);
    Raw.putLong(page, page);
    long batch = page + HEADER;
    for (long left = Raw.getLong(page + BATCH_COUNT); left > 0; left--) {
      for (int column = 0; column < schema.size(); column++) {
        if (Storage.of(schema.field(column).dataType()) == Storage.VIEW) {
          long views = batch + Raw.getInt(batch + descriptor(column) + VALUES);
          for (int row = Raw.getInt(batch + ROWS) - 1; row >= 0; row--) {
            Views.relocate(views + (long) row * Views.BYTES, distance);
          }
        }
      }
      batch += Raw.getInt(batch + BYTES);
    }
  }
}
