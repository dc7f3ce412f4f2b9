package dev.weir.core;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.function.Supplier;

/**
 * The limits on the work that a caller's thread does before a query runs: parsing, analysis, the
 * opening of files and optimisation. Plans are immutable trees, walked by static methods from many
 * places, so the limits are bound to the thread and not passed along. Where none are bound, {@link
 * #step} and {@link #hold} do nothing.
 */
public final class Planning {
  /** The heap that one query's plan and constants may take. */
  public static final long MOST_BYTES = HeapAccount.HEAP / 4;

  /** A small query is planned before its first check, and never touches the JVM's account. */
  private static final int FIRST_STEPS = 2048;

  private static final long FIRST_BYTES = Sizes.MIB;
  private static final int STEPS_BETWEEN_CHECKS = 64;

  /** Keeps each counter on a cache line of its own. */
  private static final int COUNTER_STRIDE = 32;

  /**
   * The steps until a check, by thread. Finding the thread's own planning at every step would take
   * longer than most steps do. Threads that share a counter only check a little sooner or later.
   */
  private static final int[] STEPS_LEFT = new int[128 * COUNTER_STRIDE];

  private static final ScopedValue<Planning> CURRENT = ScopedValue.newInstance();

  private final Cancellation cancellation;
  private final boolean active;
  private int graceSteps = FIRST_STEPS;
  private long bytes;
  private long countedBytes = FIRST_BYTES;
  private boolean stopped;

  private Planning(Cancellation cancellation, boolean active) {
    this.active = active;
    this.cancellation = cancellation;
  }

  /** Does some planning, which a query's cancellation stops and whose heap its account counts. */
  public static <T> T run(Cancellation cancellation, Supplier<T> work) {
    Planning planning = new Planning(cancellation, true);
    T result = ScopedValue.where(CURRENT, planning).call(work::get);
    if (planning.stopped) {
      // A rule took the error for one of its own, and went another way.
      cancellation.check();
    }
    return result;
  }

  /**
   * Runs a query that has been planned. Steps and heap are not counted meanwhile, but files that
   * the thread opens to start a scan still find the query's {@link #cancellation}.
   */
  public static <T> T thenRun(Cancellation cancellation, Supplier<T> work) {
    return ScopedValue.where(CURRENT, new Planning(cancellation, false)).call(work::get);
  }

  public static boolean isActive() {
    return CURRENT.isBound() && CURRENT.get().active;
  }

  /** Returns the cancellation of the thread's query, or else one that nothing stops. */
  public static Cancellation cancellation() {
    return CURRENT.isBound() ? CURRENT.get().cancellation : new Cancellation(Faults.NONE);
  }

  /**
   * Counts a small piece of work, such as a visit to a node, and now and then calls {@link #check}.
   */
  public static void step() {
    if (--STEPS_LEFT[counter()] < 0) {
      endSteps();
    }
  }

  private static void endSteps() {
    STEPS_LEFT[counter()] = STEPS_BETWEEN_CHECKS;
    if (isActive()) {
      Planning planning = CURRENT.get();
      planning.graceSteps = Math.max(0, planning.graceSteps - STEPS_BETWEEN_CHECKS);
      if (planning.graceSteps == 0) {
        check();
      }
    }
  }

  private static int counter() {
    return ((int) Thread.currentThread().threadId() * COUNTER_STRIDE) & (STEPS_LEFT.length - 1);
  }

  /** Throws the reason if the query being planned was cancelled, or is out of time. */
  public static void check() {
    if (isActive()) {
      Planning planning = CURRENT.get();

      try {
        planning.cancellation.check();
      } catch (WeirException e) {
        planning.stopped = true;
        throw e;
      }
    }
  }

  /** Counts a step, and heap that the plan keeps. */
  public static void hold(long more) {
    step();
    if (isActive()) {
      Planning planning = CURRENT.get();
      long total = planning.bytes + more;
      if (total > planning.countedBytes) {
        requireRoom(total);
        long taken = total - planning.countedBytes + FIRST_BYTES;
        planning.cancellation.heap().take(taken, "Planning");
        planning.countedBytes += taken;
      }
      planning.bytes = total;
    }
  }

  /** Returns the heap that the query being planned holds so far. */
  public static long heldBytes() {
    return isActive() ? CURRENT.get().bytes : 0;
  }

  /** Refuses a plan, or one part of it, that takes this much heap, if that is too much. */
  public static void requireRoom(long bytes) {
    if (bytes > MOST_BYTES) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "With every reuse written out, the query's plan and constants need more than %s, a quarter of the Java heap. Put long values and reused results in tables, or raise -Xmx."
              .formatted(Sizes.format(MOST_BYTES)));
    }
  }
}
