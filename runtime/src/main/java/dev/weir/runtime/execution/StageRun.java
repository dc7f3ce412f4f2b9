package dev.weir.runtime.execution;

import dev.weir.core.Progress;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.runtime.scheduler.Consumption;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.BatchSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One run of a pipeline: what its drivers share, and how many there are. Drivers add others while
 * they can. The query's thread polls it, which starts a driver whenever it has none.
 */
final class StageRun {
  private static final int SMALL_BATCHES = 32;
  private static final int FEW_ROWS = 1024;
  private static final long SLOW_START_NANOS = 10_000_000;

  /**
   * A query that has waited this long for its consumer gives its place to any that wait for one.
   */
  private static final long SLOW_CONSUMER_NANOS = 15_000_000;

  final QueryRun query;
  final String name;

  /** What the sink's working memory is held under, or null if it is the result's. */
  final @Nullable String sinkName;

  final @Nullable StageMeter meter;
  final BatchSource source;
  final OperatorChain.Plan steps;
  final BatchSink sink;
  final @Nullable Consumption consumer;

  /** Added to morsel numbers, to put them after those of the stages before. */
  final long firstMorsel;

  /** See {@link Settings#BRIEF_DRIVERS}. */
  final boolean brief;

  final boolean hasFewRows;
  final Progress.Stage progress;
  private final int mostDrivers;
  private final long started = System.nanoTime();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final boolean small;

  /** Whether it has yet to have a driver. For the query's thread. */
  private boolean fresh = true;

  // Written under the monitor.
  private volatile int drivers;
  private volatile boolean drained;
  private int paused;
  private long lastPause = System.nanoTime();
  private boolean suspended;
  private final List<Driver> woken = new ArrayList<>();
  private long lastMorsel = -1;

  StageRun(
      QueryRun query,
      Pipeline pipeline,
      BatchSource source,
      @Nullable PlanNode taker,
      BatchSink sink,
      long firstMorsel) {
    this.query = query;
    this.source = source;
    this.sink = sink;
    this.firstMorsel = firstMorsel;
    PlanNode first = pipeline.first();
    name = first.label();
    brief = query.settings.get(Settings.BRIEF_DRIVERS);
    sinkName = taker == null ? null : taker.label();
    steps = pipeline.chain(query);
    meter =
        query.timed
            ? new StageMeter(query, pipeline.roles(), taker, !(sink instanceof BatchStore))
            : null;
    progress = query.cancellation.progress().begin(Math.max(source.morsels(), source.maxReaders()));
    mostDrivers =
        Math.clamp(Math.min(source.maxReaders(), sink.maxWriters()), 1, query.footprint.drivers());
    small =
        source.maxReaders() <= 1
            || (first.operation() instanceof Operation.Scan
                && first.estimatedRows()
                    <= SMALL_BATCHES * (long) query.settings.get(Settings.BATCH_ROWS));
    hasFewRows = pipeline.mostEstimatedRows() <= FEW_ROWS;
    consumer = sink instanceof Consumption taken ? taken : null;
    if (consumer != null) {
      consumer.onDemand(query.drains::signal);
    }
    if (sink.prefersLastFirst() && pipeline.takesAnyOrder()) {
      source.giveLastFirst();
    }
  }

  /** Returns how many drivers it has, or could keep busy if that is more. */
  int demand() {
    return hasWorkLeft() ? mostDrivers : drivers;
  }

  boolean hasWorkLeft() {
    return !drained && !hasFailed();
  }

  /**
   * Starts more drivers if there is work and room for them. With a consumer, that is one for each
   * time slice that leaves it wanting more.
   */
  void grow(boolean afterSlice) {
    int most =
        consumer == null
            ? mostDrivers
            : afterSlice && consumer.wantsAnotherDriver() && hasRoomForAnother() ? 1 : 0;
    int useful =
        drivers < demand()
            ? query.resources.scheduler().usefulDrivers(System.nanoTime() - started)
            : 0;
    for (; most > 0 && drivers < useful && query.slots.mayBorrow() && tryAdd(true); most--) {
      query.share.submit(new Driver(this, true));
    }
  }

  /**
   * A query that has given rows cannot start again with fewer drivers, so wide rows must not crowd
   * it.
   */
  private boolean hasRoomForAnother() {
    long held = query.budget.peakBytes(name);
    return held + held / Math.max(1, drivers) <= query.budget.cap() / 4;
  }

  private synchronized boolean tryAdd(boolean borrows) {
    boolean added =
        drivers < demand() && (borrows ? query.slots.tryBorrow() : query.slots.tryTakeOwn());
    drivers = drivers + (added ? 1 : 0);
    return added;
  }

  /**
   * Keeps the stage going, and returns whether it has ended.
   *
   * @param awaited whether the query waits for this stage, which then may use the query's own
   *     driver
   */
  boolean poll(boolean awaited) {
    try {
      if (!hasFailed() && isStalled()) {
        query.cancellation.check();
      }
      if (consumer != null && !hasFailed()) {
        consumer.tick();
        followConsumer(consumer);
      }
    } catch (RuntimeException | Error e) {
      fail(e);
    }
    if (hasFailed()) {
      endSuspension();
      sink.resumeAll();
    } else if (!suspended && (consumer == null || consumer.wantsMore())) {
      start(awaited);
    }
    synchronized (this) {
      return drivers == 0 && (drained || hasFailed());
    }
  }

  private synchronized boolean isStalled() {
    return drivers == paused && (drivers > 0 || !drained);
  }

  private void start(boolean awaited) {
    if (drivers > 0 && !fresh && System.nanoTime() - started > SLOW_START_NANOS) {
      // Drivers that are blocked cannot add others.
      grow(false);
    }
    if (awaited && tryAdd(false)) {
      Driver own = new Driver(this, false);
      boolean inline = small && fresh;
      fresh = false;
      if (!inline || query.drains.runsOnAfterFirstSlice(own)) {
        query.share.submit(own);
      }
    } else if (drivers == 0 && tryAdd(true)) {
      fresh = false;
      query.share.submit(new Driver(this, true));
    }
  }

  private void followConsumer(Consumption taker) {
    boolean hungry = taker.wantsMore();
    boolean othersWait = !suspended && query.resources.memory.admission.queued() > 0;
    boolean begins;
    boolean ends;
    synchronized (this) {
      boolean wanted = !woken.isEmpty() || (drivers == 0 && hungry);
      begins =
          !suspended
              && !wanted
              && isStalled()
              && (taker.isIdle()
                  || (othersWait && System.nanoTime() - lastPause > SLOW_CONSUMER_NANOS));
      ends = suspended && wanted;
      suspended |= begins;
    }
    if (begins) {
      query.suspension.begin();
    } else if (ends) {
      endSuspension();
    }
  }

  private void endSuspension() {
    try {
      query.suspension.end(!hasFailed());
    } catch (RuntimeException | Error e) {
      fail(e);
    }
    synchronized (this) {
      suspended = false;
      woken.forEach(this::wake);
      woken.clear();
    }
  }

  /** Notes that a driver waits for its sink. */
  synchronized void pause() {
    paused++;
    lastPause = System.nanoTime();
  }

  synchronized void wake(Driver driver) {
    if (suspended) {
      woken.add(driver);
      query.drains.signal();
    } else {
      paused--;
      query.share.submit(driver);
    }
  }

  boolean hasFailed() {
    return failure.get() != null;
  }

  /** Keeps the first failure, which the other drivers stop for. */
  void fail(Throwable cause) {
    failure.compareAndSet(null, cause);
  }

  /** Takes too whether the driver found that no more morsels are left, or needed. */
  void driverEnded(long morsel, boolean wasLast) {
    boolean matters;
    synchronized (this) {
      // The first driver to fall idle makes room for another stage, and the last ends this one.
      matters = !drained || drivers == 1;
      lastMorsel = Math.max(lastMorsel, morsel);
      drained = drained || wasLast;
      drivers = drivers - 1;
      if (meter != null) {
        meter.end = System.nanoTime();
      }
    }
    if (matters) {
      query.drains.signal();
    }
  }

  /** Closes a stage that has ended, and returns the first morsel number that it left unused. */
  long finish(List<QueryProfile.StageRecord> records) {
    try (source) {
      if (meter != null) {
        records.add(meter.finish());
      }
      return switch (failure.get()) {
        case null -> lastMorsel + 1;
        case WeirException e -> throw new WeirException(e.code(), e.detail(), e.getCause());
        case OutOfMemoryError e ->
            throw new WeirException(
                ErrorCode.OUT_OF_MEMORY, "The Java heap ran out in " + name + ".", e);
        case StackOverflowError _ ->
            throw new WeirException(
                ErrorCode.LIMIT_EXCEEDED,
                "The query nests too deeply for a thread's stack. Flatten it, or raise -Xss.");
        case Throwable e -> throw new WeirException(ErrorCode.INTERNAL, name + " failed: " + e, e);
      };
    }
  }
}
