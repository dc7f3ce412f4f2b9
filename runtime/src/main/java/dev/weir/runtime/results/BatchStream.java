package dev.weir.runtime.results;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.runtime.resources.Resources;
import dev.weir.runtime.scheduler.Consumption;
import dev.weir.tables.memory.RowStore;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.stream.BatchCollector;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.BatchWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A sink from which one consumer takes a running query's rows, in their order. The rows wait on the
 * heap, and a driver pauses while it is a few megabytes ahead. Thread-safe.
 *
 * <p>Once the consumer stops taking rows, they move to pages that can spill. Drivers may then go
 * further ahead, in order to end their morsels and let go of the pages that they were reading.
 */
public final class BatchStream implements BatchSink, Consumption {
  private static final long DRIVER_BYTES = 2 * Sizes.MIB;
  private static final long IDLE_DRIVER_BYTES = 16 * Sizes.MIB;
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory() / 16;

  /** A larger batch is parked at once, and comes to the heap in pieces when its turn comes. */
  private static final long LARGEST_HEAP_BATCH = Sizes.MIB;

  private static final long UNPARKED_BYTES = 64 * Sizes.KIB;
  private static final long IDLE_NANOS = 15_000_000;

  /** Rows that wait: a batch on the heap, or a run of batches that are parked. */
  private record Entry(
      long morsel, @Nullable HeapBatch rows, @Nullable RowStore parked, long bytes) {
    static Entry of(long morsel, HeapBatch rows) {
      return new Entry(morsel, rows, null, rows.bytes() + 1024);
    }
  }

  private final StructType schema;
  private final BooleanSupplier abandoned;
  private final ParkedRows parking;
  private final OpenResults open;

  /** The writers that may yet give rows, or whose rows are still to be taken. */
  private final List<Writer> writers = new ArrayList<>();

  /** Has a permit after each change. Waiting on the monitor could pin a virtual thread. */
  private final Semaphore changes = new Semaphore(0);

  private @Nullable Runnable endWatch;
  private Runnable demand = () -> {};
  private long bytes;

  private long lastTaken = System.nanoTime();
  private volatile boolean idle;
  private boolean waits;
  private boolean given;
  private boolean ended;
  private @Nullable RuntimeException failure;

  /** Makes a stream that fails once its consumer is gone. */
  public BatchStream(
      StructType schema, Resources resources, OpenResults open, BooleanSupplier abandoned) {
    this.schema = schema;
    this.open = open;
    this.abandoned = abandoned;
    parking = new ParkedRows(schema, resources);
  }

  /** Readies the stream for an attempt, unless rows of an earlier one have been taken. */
  public synchronized BatchStream restart() {
    if (!tryRewind()) {
      throw new WeirException(
          ErrorCode.SPILL_FAILED,
          "A spill file was lost or damaged after the cursor had given rows. Run the query again.");
    }
    return this;
  }

  @Override
  public synchronized boolean tryRewind() {
    if (!given) {
      clear();
    }
    return !given;
  }

  private void clear() {
    writers.forEach(Writer::resume);
    writers.clear();
    bytes = 0;
    idle = false;
    parking.close();
    if (endWatch != null) {
      endWatch.run();
      endWatch = null;
    }
  }

  @Override
  public synchronized BatchWriter open(Workspace workspace) {
    writers.add(new Writer());
    return writers.getLast();
  }

  /** Says that the query has ended, well or with a failure. The first failure stands. */
  public synchronized void end(@Nullable RuntimeException cause) {
    if (!ended || (failure == null && cause != null)) {
      ended = true;
      failure = cause;
    }
    if (failure != null) {
      clear();
    }
    changes.release();
  }

  /** Waits for the next rows, and returns null at the end. */
  public @Nullable HeapBatch take() throws InterruptedException {
    while (true) {
      synchronized (this) {
        changes.drainPermits();
        idle = false;
        lastTaken = System.nanoTime();
        HeapBatch rows = poll();
        waits = rows == null;
        if (rows == null && ended) {
          clear();
        }
        if (rows != null || ended) {
          return rows;
        }
      }
      changes.acquire();
    }
  }

  private @Nullable HeapBatch poll() {
    requireWell();
    writers.removeIf(writer -> writer.finished && writer.entries.isEmpty());
    // A driver's morsels ascend, so it can give no rows that come before its current morsel.
    Writer first =
        writers.stream()
            .min(
                Comparator.comparingLong(Writer::position)
                    .thenComparing(writer -> writer.entries.isEmpty()))
            .orElse(null);
    if (first == null || first.entries.isEmpty()) {
      return null;
    }
    given = true;
    boolean wanted = wantsMore();
    try {
      return first.remove();
    } catch (WeirException e) {
      // Going on would skip the rows that could not be read.
      end(e);
      throw e;
    } finally {
      if (!wanted && wantsMore()) {
        demand.run();
      }
    }
  }

  /** Has parked rows freed if the stream is dropped unclosed. */
  private void watch() {
    endWatch = endWatch == null ? open.watch(this, parking) : endWatch;
  }

  private void requireWell() {
    if (failure != null) {
      throw failure;
    }
  }

  private final class Writer implements BatchWriter {
    private final Deque<Entry> entries = new ArrayDeque<>();
    private long morsel = -1;
    private long ownBytes;
    private long heapBytes;
    private boolean finished;
    private @Nullable Runnable resume;

    long position() {
      return entries.isEmpty() ? morsel : entries.getFirst().morsel();
    }

    private void count(Entry entry, int sign) {
      bytes += sign * entry.bytes();
      ownBytes += sign * entry.bytes();
      heapBytes += entry.rows() == null ? 0 : sign * entry.bytes();
    }

    HeapBatch remove() {
      Entry entry = entries.removeFirst();
      count(entry, -1);
      if (entry.parked() != null) {
        for (HeapBatch rows : parking.takeBack(entry.parked()).reversed()) {
          entries.addFirst(Entry.of(entry.morsel(), rows));
          count(entries.getFirst(), 1);
        }
        return remove();
      }
      if (ownBytes <= DRIVER_BYTES / 2) {
        resume();
      }
      return requireNonNull(entry.rows());
    }

    /** Parks each run of batches on the heap that no other writer's rows can come between. */
    void park() {
      watch();
      List<Entry> all = List.copyOf(entries);
      List<Entry> kept = new ArrayList<>();
      for (int start = 0, end = 1; start < all.size(); start = end++) {
        Entry first = all.get(start);
        while (first.rows() != null
            && end < all.size()
            && all.get(end).rows() != null
            && (writers.size() == 1 || all.get(end).morsel() == first.morsel())) {
          end++;
        }
        List<Entry> run = all.subList(start, end);
        kept.add(
            first.rows() == null
                ? first
                : new Entry(
                    first.morsel(),
                    null,
                    parking.park(run.stream().map(entry -> requireNonNull(entry.rows())).toList()),
                    run.stream().mapToLong(Entry::bytes).sum()));
      }
      entries.clear();
      entries.addAll(kept);
      heapBytes = 0;
    }

    void resume() {
      Runnable paused = resume;
      resume = null;
      if (paused != null) {
        paused.run();
      }
    }

    @Override
    public void write(Batch batch, long number) {
      long strings = BatchCollector.stringBytes(batch);
      if (strings <= LARGEST_HEAP_BATCH) {
        add(Entry.of(number, new HeapBatch(schema).add(batch)));
        return;
      }
      // The monitor keeps a cursor that is closing from freeing the pages while they are written.
      synchronized (BatchStream.this) {
        requireWell();
        watch();
        add(new Entry(number, null, parking.park(batch), strings));
      }
    }

    private void add(Entry entry) {
      synchronized (BatchStream.this) {
        requireWell();
        entries.add(entry);
        count(entry, 1);

        morsel = entry.morsel();
        if (idle && (heapBytes > DRIVER_BYTES || isFull())) {
          park();
        }
        changes.release();
      }
    }

    @Override
    public boolean wants(long number) {
      synchronized (BatchStream.this) {
        requireWell();
        if (number > morsel) {
          morsel = number;
          changes.release();
        }
        return true;
      }
    }

    @Override
    public boolean isFull() {
      synchronized (BatchStream.this) {
        return ownBytes > (idle ? IDLE_DRIVER_BYTES : DRIVER_BYTES);
      }
    }

    @Override
    public void whenReady(Runnable action) {
      synchronized (BatchStream.this) {
        resume = action;
        if (!isFull() || failure != null) {
          resume();
        }
      }
    }

    @Override
    public void finish() {
      synchronized (BatchStream.this) {
        finished = true;
        if (idle) {
          park();
        }
        changes.release();
      }
    }
  }

  @Override
  public synchronized boolean wantsMore() {
    return bytes <= DRIVER_BYTES / 2;
  }

  @Override
  public synchronized boolean wantsAnotherDriver() {
    return wantsMore() && (writers.size() + 1) * DRIVER_BYTES <= HEAP_BYTES;
  }

  @Override
  public boolean isIdle() {
    return idle;
  }

  @Override
  public synchronized void onDemand(Runnable action) {
    demand = action;
  }

  @Override
  public synchronized void tick() {
    if (failure == null && abandoned.getAsBoolean()) {
      end(new WeirException(ErrorCode.CANCELLED, "The cursor was never closed."));
    }
    requireWell();
    if (!idle && !wantsMore() && hasStoppedTaking()) {
      idle = true;
      writers.forEach(Writer::park);
      resumeAll();
    }
  }

  private boolean hasStoppedTaking() {
    return !waits && System.nanoTime() - lastTaken > IDLE_NANOS;
  }

  /**
   * Once the query has ended, waits until the consumer has taken most of the rows, or else parks
   * them.
   */
  public void parkWhatIsLeft() {
    while (!Thread.currentThread().isInterrupted()) {
      synchronized (this) {
        if (writers.stream().mapToLong(writer -> writer.heapBytes).sum() <= UNPARKED_BYTES) {
          return;
        }
        if (hasStoppedTaking()) {
          writers.forEach(Writer::park);
        }
      }
      LockSupport.parkNanos(IDLE_NANOS);
    }
  }

  @Override
  public synchronized void resumeAll() {
    writers.forEach(Writer::resume);
  }
}
