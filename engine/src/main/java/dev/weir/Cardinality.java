package dev.weir;

/** How often each key may come on the left and on the right of a join. */
public enum Cardinality {
  /** The right side has each key once, so no left row is multiplied. */
  MANY_TO_ONE,
  /** The left side has each key once. */
  ONE_TO_MANY,
  /** Both sides have each key once. */
  ONE_TO_ONE
}
