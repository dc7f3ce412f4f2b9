package dev.weir.memory;

/**
 * A holder of pages that it can move to disk. The pool calls it from whichever thread needs memory,
 * so it must be thread-safe, and must never allocate while it holds a lock that {@link #spill}
 * takes.
 */
public interface Spillable {
  /** Returns how many bytes {@link #spill} could free now, without locking. */
  long spillableBytes();

  /**
   * Returns whether the calling thread is the one filling this holder, so that it blocks nobody.
   */
  boolean isFilledByCurrentThread();

  /** Returns whether nobody is likely to need its pages soon, so that they should go first. */
  default boolean isCold() {
    return false;
  }

  /** Frees about this many bytes, or all that it can. On failure it keeps every page it has. */
  void spill(long bytes);
}
