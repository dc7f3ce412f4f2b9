package dev.weir.runtime.cluster;

import java.nio.file.Path;

/**
 * Machines that run tasks and move shuffle blocks. To them, plans, frames and reports are only
 * bytes. Thread-safe.
 */
public interface Cluster {
  /** Returns how many tasks can run at once, at present. */
  int slots();

  /** Returns the {@code memory} of the engine on each executor. */
  long executorMemory();

  /** Returns the path that some text names, on any of the cluster's file systems. */
  Path path(String text);

  /**
   * Starts one attempt at a query.
   *
   * @param check is called often while a job runs, and throws to cancel it
   */
  Jobs begin(String name, Runnable check);
}
