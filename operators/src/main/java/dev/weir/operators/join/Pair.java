package dev.weir.operators.join;

import dev.weir.shuffle.Partition;

/**
 * The same partition of both sides.
 *
 * @param matches about how many pairs of rows its hot keys make
 */
record Pair(Partition left, Partition right, long matches) {
  /** Returns about how many rows joining it reads and makes. */
  long cost() {
    return left.rows() + right.rows() + matches;
  }

  boolean leftIsSmaller() {
    return peakBytes(left) < peakBytes(right) || left.rows() == 0;
  }

  Partition smaller() {
    return leftIsSmaller() ? left : right;
  }

  Partition larger() {
    return leftIsSmaller() ? right : left;
  }

  static long peakBytes(Partition partition) {
    return JoinTable.peakBytes(partition.rows(), partition.bytes());
  }
}
