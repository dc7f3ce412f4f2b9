package dev.weir.runtime.resources;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Counters;
import dev.weir.memory.Budget;
import dev.weir.memory.Page;
import dev.weir.memory.Spillable;
import dev.weir.shuffle.files.ShuffleFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets all the memory of a query that is not running spill, hash tables and buffers included. Each
 * page keeps its address while its bytes are in a file, so no operator notices. Thread-safe.
 */
public final class Swap implements Spillable, AutoCloseable {
  private static final int FRAME_BYTES = 1 << 20;

  @SuppressWarnings("ArrayRecordComponent") // Nobody changes the array, or compares these.
  private record Evicted(Page page, long[] frames) {}

  private final Budget budget;
  private final Resources resources;
  private final Counters counters;
  private final List<Evicted> evicted = new ArrayList<>();
  private @Nullable Deque<Page> resident;
  private @Nullable ShuffleFile file;
  private volatile long spillableBytes;

  /** Takes a budget that nobody will use until {@link #restore} has returned. */
  public Swap(Budget budget, Resources resources, Counters counters) {
    this.budget = budget;
    this.resources = resources;
    this.counters = counters;
    spillableBytes = budget.usedBytes();
    resources.ownBudget().register(this);
  }

  @Override
  public long spillableBytes() {
    return spillableBytes;
  }

  @Override
  public boolean isFilledByCurrentThread() {
    return false;
  }

  @Override
  public boolean isCold() {
    return true;
  }

  @Override
  public synchronized void spill(long bytes) {
    if (spillableBytes == 0) {
      return;
    }
    if (resident == null) {
      // Other threads may spill the pages that a store has, so those must not be evicted.
      resident = new ArrayDeque<>(budget.spillAll());
    }
    for (long freed = 0; freed < bytes && !resident.isEmpty(); ) {
      freed += resident.getFirst().size();
      evict(resident.getFirst());
      resident.removeFirst();
    }
    spillableBytes = resident.stream().mapToLong(Page::size).sum();
    if (file != null) {
      file.finish();
    }
  }

  private void evict(Page page) {
    file = file == null ? resources.files().create(counters) : file;
    long[] frames = new long[(int) Math.ceilDiv(page.size(), FRAME_BYTES)];
    for (int frame = 0; frame < frames.length; frame++) {
      frames[frame] = file.append(address(page, frame), length(page, frame));
    }
    if (page.evict()) {
      evicted.add(new Evicted(page, frames));
    }
  }

  private static long address(Page page, int frame) {
    return page.address() + (long) frame * FRAME_BYTES;
  }

  private static int length(Page page, int frame) {
    return (int) Math.min(FRAME_BYTES, page.size() - (long) frame * FRAME_BYTES);
  }

  /** Brings back whatever has spilled. After a failure the budget is good only for closing. */
  public void restore() {
    stop();
    for (Evicted each : evicted) {
      Page page = each.page();
      page.restore();
      for (int frame = 0; frame < each.frames().length; frame++) {
        requireNonNull(file).read(each.frames()[frame], address(page, frame), length(page, frame));
      }
    }
  }

  private synchronized void stop() {
    spillableBytes = 0;
    resources.ownBudget().unregister(this);
  }

  @Override
  public void close() {
    stop();
    if (file != null) {
      file.close();
    }
  }
}
