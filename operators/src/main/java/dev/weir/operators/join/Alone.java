package dev.weir.operators.join;

/** Which rows of one side of a join are in the result by themselves. */
enum Alone {
  NONE,
  UNMATCHED,
  MATCHED,
  /** Every row, with whether it matched. */
  ALL;

  boolean keepsUnmatched() {
    return this == UNMATCHED || this == ALL;
  }
}
