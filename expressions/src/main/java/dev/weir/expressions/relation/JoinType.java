package dev.weir.expressions.relation;

/** Which rows a join gives. A cross join is an inner join with no keys. */
public enum JoinType {
  INNER,
  LEFT_OUTER,
  RIGHT_OUTER,
  FULL_OUTER,
  /** Each left row that has a match, once. */
  LEFT_SEMI,
  /** Each left row that has no match. */
  LEFT_ANTI,
  /** Each left row once, followed by a boolean, never null, that says whether it has a match. */
  EXISTENCE
}
