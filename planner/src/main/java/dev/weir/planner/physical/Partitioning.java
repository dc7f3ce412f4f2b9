package dev.weir.planner.physical;

import java.io.Serializable;
import java.util.List;

/** How a result's rows are divided among partitions, as users can see it. */
public sealed interface Partitioning extends Serializable {
  /** In no known way. */
  record Unknown() implements Partitioning {}

  /** Evenly, without regard to values. */
  record RoundRobin(int partitions) implements Partitioning {}

  /**
   * By Spark's Murmur3 hash of some columns.
   *
   * @param partitions how many, or 0 to take {@code shuffle.partitions} or else follow the size
   */
  record Hash(List<Integer> columns, int partitions) implements Partitioning {}
}
