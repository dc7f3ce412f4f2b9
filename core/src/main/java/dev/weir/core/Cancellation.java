package dev.weir.core;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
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
  private final Progress progress = new Progress();
  private volatile @Nullable Thread caller;
  private volatile @Nullable Deadline deadline;

  /** When to stop, and the setting that says so. */
  private record Deadline(long nanos, Setting<Duration> setting, Duration allowed) {}

  private final @Nullable Cancellation parent;
  private final HeapAccount heap;

  /** Whether the clock has run since the call began, so that {@link #start} must leave it. */
  private final boolean timedFromCall;

  public Cancellation(Faults faults) {
    this(faults, null, null, false);
  }

  private Cancellation(
      Faults faults,
      @Nullable Cancellation parent,
      @Nullable HeapAccount within,
      boolean timedFromCall) {
    this.faults = faults;
    this.parent = parent;
    this.timedFromCall = timedFromCall;
    heap = new HeapAccount(within);
  }

  /**
   * Makes the handle of a call that begins now on this thread, and whose timeout covers planning
   * too. It stops with any query that the thread is planning. The caller must close its {@link
   * #heap}.
   */
  public static Cancellation ofCall(Faults faults, Duration timeout) {
    Cancellation call =
        new Cancellation(
            faults,
            Planning.isActive() ? Planning.cancellation() : null,
            HeapAccount.PROCESS,
            true);
    call.caller = Thread.currentThread();
    call.deadline = call.earlier(timeout, Settings.QUERY_TIMEOUT, timeout);
    return call;
  }

  /**
   * Makes the handle of a part of this query, which stops with it but can also be stopped alone.
   * The caller must close its {@link #heap}.
   */
  public Cancellation part() {
    return new Cancellation(Faults.NONE, this, heap, false);
  }

  /** Returns where the query counts its use of the Java heap. */
  public HeapAccount heap() {
    return heap;
  }

  /** Starts the query's clock, and makes an interrupt of the calling thread stop the query. */
  public void start(Duration timeout) {
    caller = Thread.currentThread();
    if (!timedFromCall) {
      deadline = null;
      deadline = earlier(timeout, Settings.QUERY_TIMEOUT, timeout);
    }
  }

  /** Does part of the query on the calling thread, in what is left of the time a setting allows. */
  public <T> T within(
      Duration left, Setting<Duration> setting, Duration allowed, Supplier<T> work) {
    Deadline outer = deadline;
    deadline = earlier(left, setting, allowed);
    try {
      return work.get();
    } finally {
      deadline = outer;
    }
  }

  private @Nullable Deadline earlier(Duration left, Setting<Duration> setting, Duration allowed) {
    Deadline current = deadline;
    if (allowed.compareTo(FOREVER) >= 0) {
      return current;
    }
    long nanos = System.nanoTime() + left.toNanos();
    return current != null && current.nanos() - nanos < 0
        ? current
        : new Deadline(nanos, setting, allowed);
  }

  /** Stops the query because its caller was interrupted. */
  public void interrupt() {
    cancel(new WeirException(ErrorCode.CANCELLED, "The query's thread was interrupted."));
  }

  /** Stops the query for a reason, and returns false if it had already ended. */
  public boolean cancel(WeirException reason) {
    return outcome.compareAndSet(null, reason);
  }

  /** Marks the query finished, and returns false if it was cancelled first. */
  public boolean complete() {
    return outcome.compareAndSet(null, COMPLETED);
  }

  public Progress progress() {
    return progress;
  }

  public boolean isCancelled() {
    return outcome.get() instanceof WeirException;
  }

  /** Throws the reason if the query was cancelled, was interrupted or is out of time. */
  public void check() {
    faults.reach(Faults.Point.CANCELLATION_CHECK);
    if (parent != null) {
      try {
        parent.check();
      } catch (WeirException reason) {
        cancel(reason);
      }
    }
    Thread thread = caller;
    if (thread != null && thread.isInterrupted()) {
      interrupt();
    }
    Deadline due = deadline;
    if (due != null && System.nanoTime() - due.nanos() > 0) {
      cancel(
          new WeirException(
              ErrorCode.TIMEOUT,
              "The query ran past its `%s` of %d ms."
                  .formatted(due.setting().key(), due.allowed().toMillis())));
    }
    if (outcome.get() instanceof WeirException reason) {
      throw new WeirException(reason.code(), reason.detail(), reason.getCause());
    }
  }
}
