package dev.weir.tables.segments;

import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.shuffle.batches.SeekablePage;
import dev.weir.tables.index.PinnedMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Rows in one compressed page of columns, which can spill. */
public final class PagedRows implements SegmentRows {
  final SeekablePage page;
  private final Source source;
  private final long firstId;

  /** Each row's id as a 32-bit distance from the first, if compaction has left gaps among them. */
  private final @Nullable Page ids;

  private final long lastId;
  private final boolean isFull;

  // For the table's writer: a column of times, and the least that a live row had when it was read.
  private int timeColumn = -1;
  private long leastTime;

  /** The store of some pages, which goes with the last of them. */
  static final class Source {
    private final double rowBytes;
    private final PinnedMemory pinned;
    private final AtomicInteger holders = new AtomicInteger(1);
    private final Runnable free;

    Source(BatchStore store, PinnedMemory pinned, Runnable free) {
      rowBytes = (double) store.bytes() / (double) Math.max(1, store.rows());
      this.pinned = pinned;
      this.free = free;
    }

    void release() {
      if (holders.decrementAndGet() == 0) {
        free.run();
      }
    }
  }

  PagedRows(
      SeekablePage page,
      Source source,
      long firstId,
      long lastId,
      @Nullable Page ids,
      boolean isFull) {
    this.page = page;
    this.source = source;
    this.firstId = firstId;
    this.lastId = lastId;
    this.ids = ids;
    this.isFull = isFull;
    source.holders.incrementAndGet();
    if (ids != null) {
      source.pinned.addIndexBytes(ids.size());
    }
  }

  /** Takes over a store, with what frees it, and numbers its rows from an id on. */
  public static List<PagedRows> of(
      BatchStore store, long firstId, PinnedMemory pinned, Runnable free) {
    Source source = new Source(store, pinned, free);
    List<PagedRows> all = new ArrayList<>();
    long next = firstId;
    for (SeekablePage page : SeekablePage.of(store)) {
      all.add(new PagedRows(page, source, next, next + page.rows() - 1, null, false));
      next += page.rows();
    }
    source.release();
    return all;
  }

  @Override
  public long firstId() {
    return firstId;
  }

  @Override
  public long idAt(int position) {
    return firstId + (ids == null ? position : Raw.getInt(ids.address() + 4L * position));
  }

  /** Rows die at random, so a guess from the distance that is left soon comes close. */
  @Override
  public int positionOf(long id) {
    if (ids == null) {
      return (int) (id - firstId);
    }
    double density = (page.rows() - 1.0) / (double) (lastId - firstId);
    int low = 0;
    int high = page.rows() - 1;
    int guess = (int) ((double) (id - firstId) * density);
    for (int tries = 0; low < high; tries++) {
      guess = tries < 6 ? Math.clamp(guess, low, high) : (low + high) >>> 1;
      long distance = id - idAt(guess);
      if (distance == 0) {
        return guess;
      } else if (distance > 0) {
        low = guess + 1;
      } else {
        high = guess - 1;
      }
      guess += (int) ((double) distance * density);
    }
    return low;
  }

  @Override
  public int capacity() {
    return page.rows();
  }

  @Override
  public double rowBytes() {
    return source.rowBytes;
  }

  /** Returns whether compaction found that the next rows did not fit the page. */
  boolean isFull() {
    return isFull;
  }

  /** Returns a value that no live row is below, in a column of times. */
  public long leastTime(int column) {
    return column == timeColumn ? leastTime : page.bounds().least(column);
  }

  public void noteLeastTime(int column, long least) {
    timeColumn = column;
    leastTime = least;
  }

  @Override
  public void free() {
    page.discard();
    if (ids != null) {
      ids.close();
      source.pinned.addIndexBytes(-ids.size());
    }
    source.release();
  }
}
