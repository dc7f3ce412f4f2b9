package dev.weir.tables.index;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Quota;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts what tables keep that cannot spill: their indexes, and their newest rows. It comes out of
 * the quota that queries draw on to run faster. Thread-safe.
 */
public final class PinnedMemory {
  private final Quota quota;
  private final long memory;
  private final AtomicLong indexBytes = new AtomicLong();
  private final AtomicLong tailBytes = new AtomicLong();

  public PinnedMemory(Quota quota, long memory) {
    this.quota = quota;
    this.memory = memory;
  }

  public long bytes() {
    return indexBytes.get() + tailBytes.get();
  }

  public long indexBytes() {
    return indexBytes.get();
  }

  /** Refuses to let an index grow if indexes have their share of memory. */
  void requireRoomToGrow(String index) {
    long most = memory / 5 * 2;
    if (indexBytes.get() > most) {
      throw new WeirException(
          ErrorCode.OUT_OF_MEMORY,
          "%s cannot grow: indexes cannot spill, and have the %s that they may take of `memory`. Raise it, delete rows or drop an index."
              .formatted(index, Sizes.format(most)));
    }
  }

  /** Counts more bytes of indexes, or fewer. */
  public void addIndexBytes(long bytes) {
    indexBytes.addAndGet(bytes);
    quota.overdraw(bytes);
  }

  /** Counts room for a table's newest rows, unless such rows have their share of memory. */
  public boolean tryAddTailBytes(long bytes) {
    if (tailBytes.addAndGet(bytes) > memory / 32) {
      tailBytes.addAndGet(-bytes);
      return false;
    }
    quota.overdraw(bytes);
    return true;
  }

  public void removeTailBytes(long bytes) {
    tailBytes.addAndGet(-bytes);
    quota.giveBack(bytes);
  }
}
