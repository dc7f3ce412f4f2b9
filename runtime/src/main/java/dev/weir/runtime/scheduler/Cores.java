package dev.weir.runtime.scheduler;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Has long queries take turns on the cores, where workers outnumber those. Left to the operating
 * system, a small query and the host's own threads would wait behind every worker each time that
 * they woke, and the workers would evict one another's caches. Thread-safe.
 */
final class Cores {
  private static final long TURN_NANOS = 8 * Scheduler.SLICE_NANOS;

  /**
   * A time slice that takes this long was probably blocked, as on a network, and needed no core.
   */
  private static final long BLOCKED_NANOS = 10 * Scheduler.SLICE_NANOS;

  final int count;
  final boolean scarce;

  private final Semaphore free;

  /** How many workers wait for a core, by their query. */
  private final Map<Object, Integer> waiting = new ConcurrentHashMap<>();

  /**
   * Longer than a turn takes to come. Past it, a worker runs without one, since the holders may be
   * blocked.
   */
  private final long patienceNanos;

  Cores(int workers, int cores) {
    free = new Semaphore(cores, true);
    count = cores;
    scarce = workers > cores;
    patienceNanos = 2 * TURN_NANOS * workers / cores;
  }

  /** One worker's use of the cores. */
  final class User {
    private boolean hasCore;
    private long turnEnd = System.nanoTime();
    private boolean blocks;

    /** Runs one time slice of a query's task, and returns whether to call it again. */
    boolean runSlice(Object query, Scheduler.Task task) {
      if (!scarce) {
        return task.runSlice();
      }
      // Giving way to another driver of the same query would gain nothing.
      if (System.nanoTime() - turnEnd >= 0 && (!hasCore || blocks || anotherWaits(query))) {
        release();
        hasCore = !blocks && awaitCore(query);
        turnEnd = System.nanoTime() + TURN_NANOS;
      }
      long start = System.nanoTime();
      boolean more = task.runSlice();
      blocks = System.nanoTime() - start > BLOCKED_NANOS;
      return more;
    }

    void release() {
      if (hasCore) {
        free.release();
      }
      hasCore = false;
    }
  }

  private boolean anotherWaits(Object query) {
    return waiting.size() > (waiting.containsKey(query) ? 1 : 0);
  }

  private boolean awaitCore(Object query) {
    waiting.merge(query, 1, Integer::sum);
    try {
      return free.tryAcquire(patienceNanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      // Only users' code interrupts a worker that has a task.
      return false;
    } finally {
      waiting.computeIfPresent(query, (_, count) -> count == 1 ? null : count - 1);
    }
  }
}
