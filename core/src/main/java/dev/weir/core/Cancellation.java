package dev.weir.core;

import dev.weir.errors.WeirException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * How one query ends. The first of {@link #cancel} and {@link #complete} decides, on any thread;
 * workers learn of it through {@link #check} between batches.
 */
public final class Cancellation {
  /** Longer than any query, and short enough to add to {@link System#nanoTime}. */
  public static final Duration FOREVER = Duration.ofDays(36_500);

  private static final Object COMPLETED = new Object();

  private final AtomicReference<@Nullable Object> outcome = new AtomicReference<>();
  private final Faults faults;

  public Cancellation(Faults faults) {
    this.faults = faults;
  }

  /** Stops the query for a reason, and returns false if it had already ended. */
  public boolean cancel(WeirException reason) {
    return outcome.compareAndSet(null, reason);
  }

  /** Marks the query finished, and returns false if it was cancelled first. */
  public boolean complete() {
    return outcome.compareAndSet(null, COMPLETED);
  }

  public boolean isCancelled() {
    return outcome.get() instanceof WeirException;
  }

  /** Throws the reason if the query was cancelled. */
  public void check() {
    faults.reach(Faults.Point.CANCELLATION_CHECK);
    if (outcome.get() instanceof WeirException reason) {
      throw new WeirException(reason.code(), reason.detail(), reason.getCause());
    }
  }
}
