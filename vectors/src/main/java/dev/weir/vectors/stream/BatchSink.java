package dev.weir.vectors.stream;

import dev.weir.vectors.Workspace;

/**
 * Where rows end up, shared by the drivers of one stage or of several. Drivers may start late, or
 * end after any morsel.
 */
public interface BatchSink {
  /**
   * Says, before any writer opens, that the rows come in this many numbered partitions, if not 0.
   */
  default void expectPartitions(int count) {}

  /** Wakes the drivers that are paused, which is how they learn of a cancellation. */
  default void resumeAll() {}

  /** Opens one driver's writer, whose working memory comes from the workspace. Thread-safe. */
  BatchWriter open(Workspace workspace);

  /**
   * Returns whether it takes morsels in any order, and would have less to do in the reverse one.
   */
  default boolean prefersLastFirst() {
    return false;
  }

  /** Returns the most drivers that may write at once. A single one gets the rows in order. */
  default int maxWriters() {
    return Integer.MAX_VALUE;
  }

  /** Returns true, between stages, if no further stage's rows are needed. */
  default boolean isSatisfied() {
    return false;
  }
}
