package dev.weir.runtime.execution;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.scheduler.Uninterruptibly;
import dev.weir.vectors.stream.BatchSink;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A query's running {@link Drain}s, which its thread keeps going while it waits for one of them.
 */
final class Drains {
  /**
   * How often the query's thread looks for what wakes nobody: a cancellation, or memory that is
   * free again.
   */
  private static final long POLL_MILLIS = 20;

  private static final long PATIENCE_MILLIS = 5;

  /** A first time slice that takes the query's thread this long was not small work. */
  private static final long SLOW_SLICE_NANOS = 5_000_000;

  private static final int SHALLOW_NODES = 64;
  private static final int SPARE_FRAMES = 500;

  /** Starts work that the query will need later, and returns false if there is none. */
  BooleanSupplier lookahead = () -> false;

  private final QueryRun run;
  private final List<Drain> active = new ArrayList<>();
  private final Semaphore events = new Semaphore(0);
  private int waits;
  private boolean slow;
  private boolean starved;

  Drains(QueryRun run) {
    this.run = run;
  }

  /** Returns a drain that starts when the query's thread next waits, for it or for any other. */
  Drain begin(Flow flow, @Nullable PlanNode taker, BatchSink sink, long firstMorsel) {
    active.add(new Drain(run, flow, taker, sink, firstMorsel));
    return active.getLast();
  }

  /** Waits for a drain to end, and throws its failure. */
  void await(Drain drain) {
    // If the stack ran out between counting a driver and starting it, the stage would never end.
    var _ = descend(run.graph.nodes().size() > SHALLOW_NODES ? SPARE_FRAMES : 0);
    pollUntil(drain, drain::hasEnded);
    run.profile.stages.addAll(drain.records);
    drain.conclude();
  }

  private static int descend(int frames) {
    return frames == 0 ? 0 : 1 + descend(frames - 1);
  }

  private void pollUntil(@Nullable Drain awaited, BooleanSupplier done) {
    waits++;
    try {
      Uninterruptibly.await(() -> step(awaited, done), run.cancellation::interrupt, done);
    } finally {
      // An outer wait's signal may have been taken by this one.
      if (--waits > 0) {
        signal();
      }
    }
  }

  private void step(@Nullable Drain awaited, BooleanSupplier done) throws InterruptedException {
    events.drainPermits();
    if (awaited != null) {
      awaited.poll(true);
    }
    for (Drain other : List.copyOf(active)) {
      if (!other.equals(awaited)) {
        other.poll(false);
      }
    }
    active.removeIf(Drain::hasEnded);
    boolean looksAhead = awaited != null && waits == 1 && run.footprint.drivers() > 1;
    if (!done.getAsBoolean() && !(looksAhead && leaveWorkerIdle() && lookahead.getAsBoolean())) {
      idle();
    }
  }

  /**
   * Waits for something to happen. One batch of a long query can keep a worker for seconds, so a
   * small query that gets no worker does its own work.
   */
  private void idle() throws InterruptedException {
    if (!run.isSmall) {
      var _ = events.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS);
    } else if (!(starved && run.share.helpOut())) {
      starved = !events.tryAcquire(PATIENCE_MILLIS, TimeUnit.MILLISECONDS) && run.share.helpOut();
    }
  }

  /** Wakes the query's thread, from any thread. */
  void signal() {
    events.release();
  }

  /** Returns whether the running stages have less work than the query could have drivers for. */
  boolean leaveWorkerIdle() {
    return active.stream().mapToInt(Drain::demand).sum() < run.slots.available();
  }

  /**
   * Runs a small stage's first time slice here, which is often its last and is over sooner than a
   * worker could wake. Returns whether the driver must still be run.
   */
  boolean runsOnAfterFirstSlice(Driver driver) {
    long start = System.nanoTime();
    boolean more = slow || driver.runSliceAlone();
    slow |= System.nanoTime() - start > SLOW_SLICE_NANOS;
    return more;
  }

  /** Stops a drain whose rows are not needed after all. */
  void abandon(Drain drain) {
    drain.stop(new WeirException(ErrorCode.CANCELLED, "Its rows are not needed."));
  }

  /** Stops every drain, and waits until no driver is left. */
  void close() {
    active.forEach(this::abandon);
    pollUntil(null, active::isEmpty);
  }
}
