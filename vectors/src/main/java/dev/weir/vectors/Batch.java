package dev.weir.vectors;

import dev.weir.types.DataType;

/**
 * Some rows, column by column, for one thread. A batch belongs to its producer, and is valid, with
 * its vectors and the strings they point to, until that producer is next called: a consumer copies
 * what it keeps. Columns may be made only when first asked for, so ask for no more than is needed.
 */
public interface Batch {
  /** Returns the number of rows, which may be 0. */
  int size();

  int columnCount();

  DataType type(int column);

  Vector column(int column);

  /** Fills a vector with some rows of a column, without making the whole column if it can. */
  default void gather(int column, Selection rows, Vector into) {
    into.gather(column(column), rows);
  }
}
