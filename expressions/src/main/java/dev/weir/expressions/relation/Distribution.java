package dev.weir.expressions.relation;

/** How an exchange chooses a row's partition. */
public enum Distribution {
  /** By Spark's hash of the keys or, with none, in turns. */
  HASH,
  /** So that the partitions follow one another in the order of the keys. */
  RANGE,
  /** As by hash, but cutting large partitions and merging small ones. */
  REBALANCE
}
