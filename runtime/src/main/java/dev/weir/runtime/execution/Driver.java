package dev.weir.runtime.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.Reservation;
import dev.weir.runtime.scheduler.Scheduler;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchWriter;
import org.jspecify.annotations.Nullable;

/**
 * One of a stage's parallel instances of its pipeline. It pushes a batch at a time from its reader
 * through its steps to its writer, and can yield between any two operator calls, to resume later on
 * another thread.
 */
final class Driver implements Scheduler.Task {

  /**
   * Beside a batch that takes less than this, reading the clock counts. It is then read once for
   * several.
   */
  private static final long QUICK_NANOS = 3000;

  private static final int MOST_UNCLOCKED = 8;

  private final StageRun stage;

  /** Whether it is one of the drivers that the query has borrowed. */
  private final boolean borrowed;

  private @Nullable DriverMeter meter;
  private @Nullable OperatorChain chain;
  private @Nullable Reservation reservation;
  private @Nullable Reservation sinkReservation;
  private @Nullable BatchReader reader;
  private @Nullable BatchWriter writer;
  private Leaving leaving = Leaving.NO;
  private long morsel;
  private long greatestMorsel;
  private long unreportedRows;

  /** Why a driver ends with its morsel, though the source may have more. */
  private enum Leaving {
    NO,
    FOR_FAIRNESS,
    FOR_WANT_OF_DEMAND
  }

  Driver(StageRun stage, boolean borrowed) {
    this.stage = stage;
    this.borrowed = borrowed;

    morsel = stage.firstMorsel - 1;
    greatestMorsel = morsel;
  }

  /**
   * The first driver starts the others, since by then the caller is asleep. If they woke while it
   * still had a core, the operating system could put two workers on one core for a whole quantum.
   */
  @Override
  public boolean runSlice() {
    if (reservation == null && !stage.hasWorkLeft()) {
      leave(false);
      return false;
    }
    stage.grow(reservation != null);
    return runSliceAlone();
  }

  /** Runs a time slice and starts no other driver. Returns whether it should be run again. */
  boolean runSliceAlone() {
    boolean drained = false;
    try {
      long start = System.nanoTime();
      if (reservation == null && stage.meter != null) {
        meter = new DriverMeter(stage.meter, stage.query.memory);
      }
      if (meter != null) {
        meter.startSlice(start);
      }
      if (reservation == null) {
        open();
      }
      BatchWriter to = requireNonNull(writer);
      if (work(requireNonNull(reader), to, start + Scheduler.SLICE_NANOS)) {
        boolean pauses = to.isFull();
        if (pauses) {
          stage.pause();
          // From here on another thread may have the driver.
          to.whenReady(() -> stage.wake(this));
        }
        return !pauses;
      }
      drained = leaving == Leaving.NO;
    } catch (Throwable e) {
      stage.fail(e);
    }
    end(drained);
    return false;
  }

  private void considerLeaving(BatchReader from) {
    if (leaving != Leaving.NO || greatestMorsel < stage.firstMorsel) {
      return;
    }
    if (((stage.consumer != null && stage.consumer.isIdle()) || (stage.brief && borrowed))
        && from.takeNoMore()) {
      leaving = Leaving.FOR_WANT_OF_DEMAND;
    } else if (borrowed && stage.query.slots.retireIfUnfair(from)) {
      leaving = Leaving.FOR_FAIRNESS;
    }
  }

  private void open() {
    Workspace workspace = stage.query.newWorkspace(stage.name);
    reservation = workspace.reservation();
    chain = new OperatorChain(stage.steps, workspace, meter == null ? null : meter.watch);
    reader = stage.source.open(workspace);
    if (stage.sinkName != null) {
      workspace = stage.query.newWorkspace(stage.sinkName);
      sinkReservation = workspace.reservation();
    }
    writer = stage.sink.open(workspace);
  }

  private boolean work(BatchReader from, BatchWriter to, long sliceEnd) {
    long clocked = sliceEnd - Scheduler.SLICE_NANOS;
    int unclocked = 0;
    int batchesPerClock = 1;
    while (!stage.hasFailed()) {
      stage.query.cancellation.check();
      boolean wanted = to.wants(morsel);
      boolean full = to.isFull();
      if (!wanted || !(full || advance(from, to))) {
        reportProgress();
        if (meter != null) {
          meter.endInput();
        }
        to.finish();
        return false;
      }
      if (!full && ++unclocked < batchesPerClock) {
        if (meter != null) {
          meter.endUnclockedBatch();
        }
        continue;
      }
      long now = System.nanoTime();
      batchesPerClock =
          now - clocked < QUICK_NANOS * unclocked && !stage.brief
              ? Math.min(MOST_UNCLOCKED, 2 * batchesPerClock)
              : 1;
      clocked = now;
      unclocked = 0;
      reportProgress();
      if (meter != null) {
        meter.endBatch(now);
      }
      if (full || now - sliceEnd > 0 || stage.brief) {
        considerLeaving(from);
        if (meter != null) {
          meter.endSlice(now);
        }
        return true;
      }
    }
    return false;
  }

  private void reportProgress() {
    stage.progress.add(morsel - stage.firstMorsel, unreportedRows);
    unreportedRows = 0;
  }

  /** Takes one batch as far as it goes, and returns false if there is none left. */
  private boolean advance(BatchReader from, BatchWriter to) {
    OperatorChain steps = requireNonNull(chain);
    Batch batch;
    if (steps.hasMore()) {
      batch = steps.resume();
    } else if (from.next()) {
      long before = morsel;
      morsel = stage.firstMorsel + from.morsel();
      greatestMorsel = Math.max(greatestMorsel, morsel);
      batch = from.batch();
      unreportedRows += batch.size();
      if (meter != null) {
        meter.read(batch.size(), morsel != before);
      }
      batch = steps.push(batch, morsel, PerPartition.partitionOf(from, morsel));
    } else {
      return false;
    }
    if (batch.size() > 0) {
      if (meter != null) {
        meter.write(batch);
      }
      to.enter(steps.partition());
      to.write(batch, morsel);
    }
    return true;
  }

  private void end(boolean drained) {
    try (Reservation _ = reservation;
        Reservation _ = sinkReservation;
        BatchReader _ = reader) {
      if (chain != null) {
        chain.count();
      }
      if (meter != null) {
        meter.end();
      }
    } catch (Throwable e) {
      stage.fail(e);
    }
    leave(drained);
  }

  private void leave(boolean drained) {
    if (borrowed) {
      stage.query.slots.giveBackBorrowed(leaving == Leaving.FOR_FAIRNESS);
    } else {
      stage.query.slots.giveBackOwn();
    }
    stage.driverEnded(greatestMorsel, drained);
  }
}
