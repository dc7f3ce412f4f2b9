package dev.weir.tables.live;

import com.carrotsearch.hppc.LongArrayList;
import dev.weir.core.Cancellation;
import dev.weir.core.UserCode;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Reservation;
import dev.weir.tables.segments.Compacted;
import dev.weir.tables.segments.CompactionPolicy;
import dev.weir.tables.segments.PageBuilder;
import dev.weir.tables.segments.PagedRows;
import dev.weir.tables.segments.Segment;
import dev.weir.tables.segments.SegmentScan;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What the {@link Upkeep} thread does for one table, a page or two at a time. Compaction copies
 * rows without the table's turn to write, and takes that only to swap the copy in. Thread-safe.
 */
final class TableChores {
  /**
   * How often old rows are looked for, how long a chore that failed waits, and how long a table
   * takes to be at rest.
   */
  private static final Duration PERIOD = Duration.ofSeconds(1);

  /** Other tables need the thread too, so it does not wait out a long statement. */
  private static final Duration PATIENCE = Duration.ofMillis(200);

  private static final int PAGES_EXPIRED_AT_ONCE = 2;

  private final LiveTable table;
  private final CompactionPolicy policy;
  private final AtomicBoolean compactionDue = new AtomicBoolean();
  private final AtomicBoolean awaitingRest = new AtomicBoolean();
  private final AtomicBoolean expiring = new AtomicBoolean();

  /** Held while a version is read for a chore. */
  private final ReentrantLock working = new ReentrantLock();

  private volatile @Nullable Cancellation running;

  TableChores(LiveTable table, CompactionPolicy policy) {
    this.table = table;
    this.policy = policy;
  }

  /** Is told of each commit, once its writer's turn is over. */
  void changed(Draft draft) {
    if (draft.segments.count() == 0) {
      interrupt();
    } else if (draft.needsCompaction) {
      requestCompaction(Duration.ZERO);
    }
    if (draft.killedInPage) {
      awaitRest();
    }
    if (draft.marks.retention().column() >= 0 && !expiring.get() && !expiring.getAndSet(true)) {
      table.storage.upkeep().schedule(this::expire, Duration.ZERO);
    }
  }

  private void requestCompaction(Duration delay) {
    if (!compactionDue.get() && !compactionDue.getAndSet(true)) {
      table.storage.upkeep().schedule(this::compact, delay);
    }
  }

  private void awaitRest() {
    if (!awaitingRest.get() && !awaitingRest.getAndSet(true)) {
      long changes = table.changes();
      table.storage.upkeep().schedule(() -> tidyIfAtRest(changes), PERIOD);
    }
  }

  private void tidyIfAtRest(long changes) {
    boolean isAtRest = table.changes() == changes;
    try {
      if (isAtRest && compactStep(CompactionPolicy::hasTooManyDeadAtRest, PATIENCE)) {
        table.storage.upkeep().schedule(() -> tidyIfAtRest(changes), Duration.ZERO);
        return;
      }
    } catch (RuntimeException e) {
      var _ = failed("compact", e);
    }
    awaitingRest.set(false);
    if (table.changes() != changes) {
      awaitRest();
    }
  }

  /** Stops a chore that holds rows which the table no longer has, and waits until it lets go. */
  @SuppressWarnings("LockNotBeforeTry") // Getting the lock is all the work.
  void interrupt() {
    Cancellation chore = running;
    if (chore != null) {
      chore.interrupt();
    }
    working.lock();
    working.unlock();
  }

  private void compact() {
    compactionDue.set(false);
    try {
      if (compactStep(_ -> false, PATIENCE)) {
        requestCompaction(Duration.ZERO);
      }
    } catch (RuntimeException e) {
      if (failed("compact", e)) {
        requestCompaction(PERIOD);
      }
    }
  }

  void compactAll() {
    UserCode.requireOutside("compact a table");
    try (TableWriter writer = table.write()) {
      writer.closeTail();
      writer.commit();
    }
    LiveVersion start = table.retain();
    start.release();
    while (compactStep(segment -> segment.born <= start.number, Cancellation.FOREVER)) {}
  }

  /** Returns false if there was nothing to do. */
  private boolean compactStep(Predicate<Segment> isUntidy, Duration patience) {
    return withVersion((version, chore) -> {
      List<Segment> inputs = policy.choose(version.segments, isUntidy);
      if (!inputs.isEmpty()) {
        // Without an index nothing knows the ids, so they can close up and need no list.
        boolean keepsIds = !version.indexes().isEmpty();
        swapIn(new Compacted(inputs, rewrite(inputs, keepsIds, chore)), keepsIds, chore, patience);
      }
      return !inputs.isEmpty();
    });
  }

  private boolean withVersion(BiPredicate<LiveVersion, Cancellation> work) {
    Cancellation chore = table.storage.newCancellation();
    chore.start(Cancellation.FOREVER);
    working.lock();
    try {
      running = chore;
      table.storage.enter(chore);
      LiveVersion version = table.retain();
      try {
        return work.test(version, chore);
      } finally {
        version.release();
      }
    } catch (WeirException e) {
      // If the table was emptied, what is left to do has to be chosen again.
      if (e.code() == ErrorCode.CANCELLED
          && !Thread.currentThread().isInterrupted()
          && chore.isCancelled()) {
        return true;
      }
      throw e;
    } finally {
      running = null;
      table.storage.leave(chore);
      working.unlock();
    }
  }

  private List<PagedRows> rewrite(List<Segment> inputs, boolean keepsIds, Cancellation chore) {
    StructType schema = table.shape().schema();
    Workspace workspace = table.newWorkspace();
    try (Reservation _ = workspace.reservation();
        PageBuilder pages = table.newPages();
        SegmentScan scan =
            new SegmentScan(schema, IntStream.range(0, schema.size()).toArray(), workspace)) {
      for (scan.start(inputs.toArray(Segment[]::new)); scan.next(); ) {
        chore.check();
        if (scan.batch().size() > 0) {
          pages.add(scan.batch());
        }
      }
      if (!keepsIds) {
        return pages.finish(inputs.getFirst().rows.firstId());
      }
      LongArrayList ids = new LongArrayList(inputs.stream().mapToInt(Segment::liveRows).sum());
      for (Segment input : inputs) {
        for (int at = input.nextLive(0); at < input.size(); at = input.nextLive(at + 1)) {
          ids.add(input.rows.idAt(at));
        }
      }
      return pages.finish(position -> ids.get((int) position));
    }
  }

  private void swapIn(
      Compacted compacted, boolean keepsIds, Cancellation chore, Duration patience) {
    boolean handedOver = false;
    Cancellation waiting = chore.part();
    waiting.start(patience);
    try (TableWriter writer = table.write(waiting, null)) {
      if (keepsIds || !writer.hasIndexes()) {
        handedOver = true;
        writer.replace(compacted);
        writer.commit();
      }
    } finally {
      if (!handedOver) {
        compacted.outputs().forEach(PagedRows::free);
      }
    }
  }

  private void expire() {
    boolean done = true;
    Cancellation waiting = table.storage.newCancellation();
    waiting.start(PERIOD);
    try (TableWriter writer = table.write(waiting, null)) {
      if (writer.retention().column() < 0) {
        expiring.set(false);
        return;
      }
      done = writer.expire(writer.retention(), PAGES_EXPIRED_AT_ONCE);
      writer.commit();
    } catch (RuntimeException e) {
      if (!failed("drop old rows of", e)) {
        return;
      }
    }
    table.storage.upkeep().schedule(this::expire, done ? PERIOD : Duration.ZERO);
  }

  /** Builds the hash table of some rows, unless the table has others by then. */
  void buildHashTable(Contents contents) {
    table
        .storage
        .upkeep()
        .schedule(
            () -> {
              try {
                var _ =
                    withVersion((version, _) -> {
                      if (version.contents.equals(contents)) {
                        contents.build(version, false, table.storage.settings());
                      }
                      return true;
                    });
              } catch (RuntimeException e) {
                var _ = failed("build the hash table of", e);
              }
            },
            Duration.ZERO);
  }

  /** Logs a failure, which has changed nothing, and returns whether to try again. */
  private boolean failed(String chore, RuntimeException failure) {
    ErrorCode code = failure instanceof WeirException known ? known.code() : ErrorCode.INTERNAL;
    if (code != ErrorCode.CLOSED && code != ErrorCode.TIMEOUT) {
      LoggerFactory.getLogger(TableChores.class)
          .warn("Cannot {} the table {} for now.", chore, table.shape().name(), failure);
    }
    return code != ErrorCode.CLOSED;
  }
}
