package dev.weir.vectors.stream;

import dev.weir.vectors.Workspace;
import java.util.Optional;

/**
 * Where one stage's rows come from, shared by its drivers and read once. The input is cut into
 * numbered morsels, which readers take one at a time, so that drivers balance themselves.
 */
public interface BatchSource extends AutoCloseable {
  /**
   * Returns how many readers could be kept busy: 1 for a small input, which stays on one thread.
   */
  int maxReaders();

  /** Returns how many morsels there are, numbered from 0, or 0 if that is not known. */
  default long morsels() {
    return 0;
  }

  /** Asks, before any reader opens, for the morsels in reverse order, where that costs nothing. */
  default void giveLastFirst() {}

  /**
   * Tells whether a part of a source, in which a column's integers lie between two bounds, is
   * needed.
   */
  @FunctionalInterface
  interface Pruner {
    boolean needs(long least, long greatest);
  }

  /**
   * Lets it, before any reader opens, leave out the parts that a test rules out when their turn
   * comes.
   */
  default void prune(int column, Pruner test) {}

  /** Is like {@link #prune}, but a part that may have a null in the column is always needed. */
  default void pruneUnlessNull(int column, Pruner test) {}

  /** Returns what its rows come to, if it knows without reading them. */
  default Optional<ScanSummary> summary(Workspace workspace) {
    return Optional.empty();
  }

  /** Opens one driver's reader, whose memory comes from the workspace. Thread-safe. */
  BatchReader open(Workspace workspace);

  /** Called once every reader is closed, on success or failure. */
  @Override
  default void close() {}
}
