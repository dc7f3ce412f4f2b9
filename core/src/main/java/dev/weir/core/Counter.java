package dev.weir.core;

/** Something that an operator counts. */
public enum Counter {
  /** Rows produced. */
  ROWS,
  /** Bytes of rows distributed into partitions, in memory or not. */
  SHUFFLE_BYTES,
  /** Bytes handed to files, before compression. */
  SPILL_BYTES,
  /** Bytes written to files, after compression. */
  DISK_BYTES,
  /** Bytes of the table built for a broadcast. */
  BROADCAST_BYTES,
  /** The time that it took to compute a broadcast's side and build that table. */
  BROADCAST_NANOS,
  /** The operator's share of the time that drivers worked. */
  NANOS,
  /** Rows that a join's filters dropped on their way to it, counted in steps of some thousands. */
  FILTERED_ROWS,
  /** Pairs of rows on which a join tested the part of its condition that is not its keys. */
  TESTED_PAIRS,
  /** Rows of files that were dropped, or given with nulls, since they were malformed. */
  MALFORMED_ROWS,
  /** Partitions made at the first level. */
  PARTITIONS,
  /** Tasks that the partitions ran as, once small ones were merged and large ones cut. */
  TASKS,
  /** Partitions so large that all drivers shared them. */
  HOT_PARTITIONS,
  /** Partitions that did not fit, and were split again. */
  SPLITS
}
