package dev.weir.runtime.results;

import dev.weir.memory.Reservation;
import dev.weir.memory.Spillable;
import dev.weir.tables.memory.RowStore;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads stored rows once and in order. Between calls it gives up its page and its buffers to
 * whoever needs memory, and later finds its place again. Thread-safe.
 */
final class RowsReader implements Spillable {
  private final RowStore rows;
  private final int[] columns;

  /** Held while reading. Spilling only tries it, since a reader may itself be asking for memory. */
  private final ReentrantLock lock = new ReentrantLock();

  private @Nullable Reservation memory;
  private @Nullable BatchReader reader;
  private long position;
  private volatile boolean holdsMemory;

  RowsReader(RowStore rows, int columnCount) {
    this.rows = rows;
    columns = IntStream.range(0, columnCount).toArray();
  }

  /** Shows the next batch to a consumer, which must not keep it, or returns false at the end. */
  boolean next(Consumer<Batch> consumer) {
    synchronized (rows) {
      rows.requireOpen();
      lock.lock();
      try {
        holdsMemory = false;
        BatchReader from = reader == null ? open() : reader;
        do {
          if (!from.next()) {
            return false;
          }
        } while (from.batch().size() == 0);
        position += from.batch().size();
        consumer.accept(from.batch());
        return true;
      } finally {
        holdsMemory = memory != null;
        lock.unlock();
      }
    }
  }

  private BatchReader open() {
    Workspace workspace = rows.newWorkspace();
    memory = workspace.reservation();
    memory.budget().register(this);
    reader = rows.store().scan(columns, position, Long.MAX_VALUE).open(workspace);
    return reader;
  }

  @Override
  public long spillableBytes() {
    return holdsMemory ? rows.store().pageBytes() : 0;
  }

  @Override
  public boolean isFilledByCurrentThread() {
    return false;
  }

  @Override
  public void spill(long bytes) {
    if (!lock.isHeldByCurrentThread() && lock.tryLock()) {
      try (Reservation _ = memory;
          BatchReader _ = reader) {
        memory = null;
        reader = null;
      } finally {
        holdsMemory = false;
        lock.unlock();
      }
    }
  }
}
