package dev.weir.shuffle;

import dev.weir.memory.Raw;
import dev.weir.vectors.rows.RowLayout;

/**
 * The bytes of a page of rows, in memory and in a frame alike.
 *
 * <pre>
 * the address that the views assume (8) | row count (4) | whether strings follow (4)
 * rows, from the front | at least 8 spare bytes | long strings, from the back
 * </pre>
 */
final class RowPage {
  static final int HEADER = 16;

  private RowPage() {}

  static void writeHeader(long page, int count, boolean hasStrings) {
    Raw.putLong(page, page);
    Raw.putInt(page + 8, count);
    Raw.putInt(page + 12, hasStrings ? 1 : 0);
  }

  static int count(long page) {
    return Raw.getInt(page + 8);
  }

  /** Mends a page that was copied to another address. */
  static void relocate(RowLayout layout, long page) {
    if (Raw.getInt(page + 12) != 0) {
      layout.relocate(page + HEADER, count(page), page - Raw.getLong(page));
    }
    Raw.putLong(page, page);
  }
}
