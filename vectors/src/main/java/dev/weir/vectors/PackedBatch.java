package dev.weir.vectors;

/** A batch that can test a column of integers as it is stored, without making its vector. */
public interface PackedBatch extends Batch {
  /**
   * Keeps the rows whose value is in a range, both ends included, and not null.
   *
   * @param all whether to start from every row, and not from those already selected
   * @return false, with nothing changed, if the column is not stored so that this is possible
   */
  boolean keepBetween(int column, long least, long greatest, Selection rows, boolean all);

  /**
   * Returns the bytes in which a column's distances from its base are stored, or 0 if they are not.
   */
  int packedWidth(int column);

  /** Returns the address of those distances, which are unsigned. That of a null is 0. */
  long packedValues(int column);

  long packedBase(int column);

  /** Returns whether a column that is stored as distances has a null. */
  boolean hasNulls(int column);
}
