package dev.weir.profile;

import dev.weir.core.Inert;

/**
 * One cause of slowness, in plain words. Its text may hold the user's names, as they are.
 *
 * @param operator the id of the operator where it shows
 */
public record Finding(Kind kind, int operator, String title, String evidence, String remedy) {
  /** The causes, with those that explain others first. */
  public enum Kind {
    /** A join gives far more rows than unique keys would. */
    ROW_MULTIPLICATION,
    /** A join tests a great many pairs of rows, and keeps few. */
    NESTED_LOOP,
    /** One partition has a large share of the rows. */
    SKEW,
    /** A join that was planned as a broadcast was shuffled. */
    BROADCAST_FALLBACK,
    /** Nothing made use of a repartitioning. */
    NEEDLESS_REPARTITION,
    /** The partitions that were asked for are tiny. */
    TOO_MANY_PARTITIONS,
    /** The partitions that were asked for are too large, or leave threads idle. */
    TOO_FEW_PARTITIONS,
    /** Much of the data went to disk for want of memory. */
    HEAVY_SPILL,
    /** A table is many small files. */
    SMALL_FILES,
    /** The planner's count of rows was far off. */
    BAD_ESTIMATE
  }

  /** Returns it as three lines that cannot command a terminal. */
  @Override
  public String toString() {
    return Inert.line(title)
        + "\n  Evidence: "
        + Inert.line(evidence)
        + "\n  Remedy: "
        + Inert.line(remedy);
  }
}
