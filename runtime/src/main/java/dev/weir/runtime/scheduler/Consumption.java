package dev.weir.runtime.scheduler;

/**
 * A sink whose rows are taken while the query runs, so that the query should go only as fast as its
 * consumer. Thread-safe.
 */
public interface Consumption {
  /** Returns whether the consumer has little left to take. */
  boolean wantsMore();

  /**
   * Returns whether it wants more, and there is room for the rows that one more driver would be
   * ahead by.
   */
  boolean wantsAnotherDriver();

  /**
   * Returns whether the consumer has stopped taking rows, so that drivers should end with their
   * morsels.
   */
  boolean isIdle();

  /** Has an action run, on any thread, each time that {@link #wantsMore} becomes true. */
  void onDemand(Runnable action);

  /** Called by the query's thread every few milliseconds. Throws if the consumer has gone. */
  void tick();

  /**
   * Drops the rows that wait, so that the query can start again, unless the consumer has taken any.
   */
  boolean tryRewind();
}
