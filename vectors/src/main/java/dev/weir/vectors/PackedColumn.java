package dev.weir.vectors;

/**
 * A batch's column as it is stored: codes into a dictionary, distances from a base, or plain
 * values.
 */
public interface PackedColumn extends ColumnBounds {
  /** Returns the address of one number for each row. */
  long values();

  /** Returns the bytes of each number. */
  int width();

  /**
   * Returns whether the numbers are unsigned distances from the base. That of a null is then 0, and
   * no other is.
   */
  boolean isNarrow();

  /** Returns what to add to a number to get its value: 0 unless they are narrow. */
  long base();

  /** Returns the address of the null flags, or 0 if there are none or the column is coded. */
  long nulls();

  /** Returns whether the numbers are unsigned codes. */
  boolean isCoded();

  /** Returns the entries that the codes stand for. */
  Vector dictionary();

  /** See {@link Vector#dictionaryId}. */
  long dictionaryId();
}
