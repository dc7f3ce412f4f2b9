package dev.weir;

/** What a write does if its path exists. The names are Spark's. */
public enum SaveMode {
  /** Fails with {@code OUTPUT_EXISTS}. */
  ErrorIfExists,
  /** Does nothing. */
  Ignore,
  /** Adds files to those that are there. */
  Append,
  /** Replaces what is there or, with partitions, those that are written. */
  Overwrite
}
