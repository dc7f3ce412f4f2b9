package dev.weir.formats.parquet.pages;

import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;

/**
 * Reads a column's part of one row group after another. For each batch, every column is first asked
 * to {@link #offer} rows, and then to {@link #show} as many as all of them offered. Rows are
 * counted from the start of the row group, and only ascend.
 */
public interface ChunkReader extends AutoCloseable {
  /** Returns how many of the rows wanted, one at least, a batch that starts at a row can have. */
  int offer(long row, int wanted);

  /** Makes the batch some of the rows that were offered. */
  void show(long row, int count);

  /** Returns the batch's values, which are good until the next offer. */
  Vector column();

  /** Fills a vector with some of the batch's values. */
  default void gather(Selection wanted, Vector into) {
    into.gather(column(), wanted);
  }

  @Override
  void close();
}
