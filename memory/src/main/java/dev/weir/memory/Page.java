package dev.weir.memory;

import org.jspecify.annotations.Nullable;

/** A block of native memory, owned by one {@link Reservation}. Its first contents are arbitrary. */
public final class Page implements AutoCloseable {
  final Reservation owner;
  private final long address;
  private final long size;

  // The owner's list of live pages, guarded by the pool's lock.
  @Nullable Page previous;
  @Nullable Page next;
  boolean freed;

  Page(Reservation owner, long address, long size) {
    this.owner = owner;
    this.address = address;
    this.size = size;
  }

  /** Returns the size of the page that a request for this many bytes gets, and is charged for. */
  public static long sizeFor(long bytes) {
    return SizeClasses.roundUp(bytes);
  }

  public long address() {
    return address;
  }

  public long size() {
    return size;
  }

  /** Returns the page to the pool, from any thread. A second call does nothing. */
  @Override
  public void close() {
    owner.budget().pool.free(this);
  }
}
