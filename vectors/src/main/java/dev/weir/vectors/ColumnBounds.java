package dev.weir.vectors;

/**
 * What is known of a batch's column without reading it. It holds for any subset of the rows too.
 */
public interface ColumnBounds {
  /** Returns a number that no value is below, for a column that is stored as integers. */
  long least();

  long greatest();

  /** Returns whether a column of strings is known to have one byte for each character. */
  boolean isAscii();
}
