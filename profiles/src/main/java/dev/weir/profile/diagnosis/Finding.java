package dev.weir.profile.diagnosis;

import dev.weir.core.Inert;

/**
 * One cause of slowness, in plain words. Its text may hold the user's names, as they are.
 *
 * @param operator the id of the operator where it shows
 */
public record Finding(Kind kind, int operator, String title, String evidence, String remedy) {
  /** The causes, with those that explain others first. */
  public enum Kind {
    ROW_MULTIPLICATION,
    SKEW,
    BROADCAST_FALLBACK,
    NEEDLESS_REPARTITION,
    TOO_MANY_PARTITIONS,
    TOO_FEW_PARTITIONS,
    HEAVY_SPILL,
    SMALL_FILES,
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
