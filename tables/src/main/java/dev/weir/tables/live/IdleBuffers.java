package dev.weir.tables.live;

import dev.weir.core.Resource;
import dev.weir.core.Sizes;
import dev.weir.memory.Budget;
import dev.weir.memory.Spillable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Working memory that is kept between a table's small reads or writes, and dropped when memory is
 * short or the table closes. Thread-safe.
 */
final class IdleBuffers<T extends Resource> implements Spillable {
  private final AtomicReferenceArray<@Nullable T> idle;
  private final Budget budget;
  private final AtomicBoolean registered = new AtomicBoolean();
  private volatile boolean closed;

  /** Takes how many sets to keep, which is a power of two. */
  IdleBuffers(int count, Budget budget) {
    idle = new AtomicReferenceArray<>(count);
    this.budget = budget;
  }

  /**
   * A thread starts its search at a slot of its own, so that it tends to get the buffers that it
   * warmed.
   */
  private int place(int step) {
    return (int) (Thread.currentThread().threadId() + step) & (idle.length() - 1);
  }

  @Nullable T take() {
    for (int step = 0; step < idle.length(); step++) {
      T buffers = idle.get(place(step)) == null ? null : idle.getAndSet(place(step), null);
      if (buffers != null) {
        return buffers;
      }
    }
    return null;
  }

  void put(T buffers) {
    if (!registered.get() && !registered.getAndSet(true)) {
      budget.register(this);
    }
    for (int step = 0; step < idle.length(); step++) {
      if (idle.compareAndSet(place(step), null, buffers)) {
        if (closed) {
          spill(Long.MAX_VALUE);
        }
        return;
      }
    }
    buffers.close();
  }

  /** It does not measure them, and they are small. */
  @Override
  public long spillableBytes() {
    long count = IntStream.range(0, idle.length()).filter(at -> idle.get(at) != null).count();
    return count * 16 * Sizes.KIB;
  }

  @Override
  public boolean isFilledByCurrentThread() {
    return false;
  }

  @Override
  public void spill(long bytes) {
    for (int at = 0; at < idle.length(); at++) {
      T buffers = idle.getAndSet(at, null);
      if (buffers != null) {
        buffers.close();
      }
    }
  }

  void close() {
    closed = true;
    spill(Long.MAX_VALUE);
  }
}
