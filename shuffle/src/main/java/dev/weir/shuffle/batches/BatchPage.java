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
 * batch:   rows (4) | distance to the next (4) | a descriptor for each column | each column's parts
 * column:  least (8) | greatest (8) | offset of values (4) | offset of nulls, or 0 (4)
 *          | offset of the dictionary, or 0 (4) | stored width (2) | whether all ASCII (2)
 *          | number of values (8)
 * parts:   values | null flags | long strings, or a dictionary
 * dictionary: id (8) | entries (4) | whether the first is null (4) | values | null flags | strings
 * </pre>
 *
 * An integer stored in less than its width is its distance from the least. If the column has nulls,
 * distances count from one below that, and a null has the distance 0. In a coded column the values
 * are codes, and the dictionary may be among an earlier batch's parts. In a cached page the parts
 * follow the last batch: see {@link ColumnMajor}. There, too, nested values are several columns:
 * see {@link PageColumns}. The bounds of floating-point numbers are keys that order as they do.
 */
final class BatchPage {
  static final int HEADER = 16;
  static final int SLACK = 8;
  static final int BATCH_COUNT = 8;

  static final int ROWS = 0;
  static final int BYTES = 4;

  static final int LEAST = 0;
  static final int GREATEST = 8;
  static final int VALUES = 16;
  static final int NULLS = 20;
  static final int DICTIONARY = 24;
  static final int WIDTH = 28;
  static final int ASCII = 30;
  static final int COUNT = 32;

  static final int DICTIONARY_ID = 0;
  static final int ENTRIES = 8;
  static final int HAS_NULL_ENTRY = 12;
  static final int DICTIONARY_HEADER = 16;

  private BatchPage() {}

  /**
   * Returns the offset of a column's descriptor; that of one past the last is where parts begin.
   */
  static long descriptor(int column) {
    return 8 + 40L * column;
  }

  static long padded(long bytes) {
    return (bytes + 7) & ~7L;
  }

  /** Fixes the string pointers of a page that was copied to another address. */
  static void relocate(StructType schema, long page) {
    long distance = page - Raw.getLong(page);
    Raw.putLong(page, page);
    for (int column = 0; column < schema.size(); column++) {
      if (Storage.of(schema.field(column).dataType()) == Storage.VIEW) {
        relocate(page, column, distance);
      }
    }
  }

  private static void relocate(long page, int column, long distance) {
    long batch = page + HEADER;
    long mended = 0;
    for (long left = Raw.getLong(page + BATCH_COUNT); left > 0; left--) {
      long dictionary = dictionary(batch, column);
      if (dictionary == 0 || dictionary != mended) {
        relocateViews(batch, column, distance);
        mended = dictionary == 0 ? mended : dictionary;
      }
      batch += Raw.getInt(batch + BYTES);
    }
  }

  /** Returns the address of a column's dictionary, or 0 if it is not coded. */
  private static long dictionary(long batch, int column) {
    int offset = Raw.getInt(batch + descriptor(column) + DICTIONARY);
    return offset == 0 ? 0 : batch + offset;
  }

  /** Fixes the views of a column of strings, or of its dictionary, after their bytes were moved. */
  static void relocateViews(long batch, int column, long distance) {
    long dictionary = dictionary(batch, column);
    long views =
        dictionary == 0
            ? batch + Raw.getInt(batch + descriptor(column) + VALUES)
            : dictionary + DICTIONARY_HEADER;
    int count = dictionary == 0 ? count(batch, column) : Raw.getInt(dictionary + ENTRIES);
    for (int row = 0; row < count; row++) {
      Views.relocate(views + (long) row * Views.BYTES, distance);
    }
  }

  /**
   * Returns how many values a column has, which is the batch's rows unless it lies within arrays or
   * maps.
   */
  static int count(long batch, int column) {
    return (int) Raw.getLong(batch + descriptor(column) + COUNT);
  }
}
