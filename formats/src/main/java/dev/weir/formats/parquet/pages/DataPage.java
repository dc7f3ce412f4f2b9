package dev.weir.formats.parquet.pages;

import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * What the header of a page of values says.
 *
 * @param offset where the header is in the file
 * @param firstRow counted from the start of its row group
 */
public record DataPage(
    long offset, long firstRow, int rows, Encoding encoding, @Nullable Statistics statistics) {
  /** What comes before a chunk's first page. */
  static final DataPage NONE = new DataPage(0, 0, 0, Encoding.PLAIN, null);

  public long endRow() {
    return firstRow + rows;
  }

  boolean hasCodes() {
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }
}
