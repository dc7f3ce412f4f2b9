package dev.weir.vectors;

/**
 * Arrays whose elements lie side by side in one vector, as Parquet stores them. Whoever wants the
 * elements takes them from here, and the arrays are put together only for whoever wants those.
 */
public interface SplitArrays {
  /**
   * Returns the elements of all the arrays, in order. There is room for one even if there is none.
   */
  Vector elements();

  /**
   * Returns the address of a 32-bit number for each array and one more, between which its elements
   * lie. A null has none.
   */
  long starts();

  /** Returns the bytes of the longest element that is a string or binary value. */
  int longestElement();

  /** Returns the arrays as a flat vector. */
  Vector joined();
}
