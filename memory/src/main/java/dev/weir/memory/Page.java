package dev.weir.memory;

import org.jspecify.annotations.Nullable;

/** A block of native memory, owned by one {@link Reservation}. Its first contents are arbitrary. */
public final class Page implements AutoCloseable {
  final Reservation owner;
  private final long address;
  private final long size;

  // The owner's list of live pages, guarded by the owner's monitor.
  @Nullable Page previous;
  @Nullable Page next;
  boolean freed;

  volatile boolean evicted;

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

  /**
   * Gives the page's memory back and loses its contents, but keeps its address, so that pointers
   * into it hold once it is restored and filled again. No other thread may use or close it
   * meanwhile. Returns false if the system cannot do that with this page.
   */
  public boolean evict() {
    owner.budget().pool.evict(this);
    return evicted;
  }

  /** Takes memory for an evicted page again, as {@link Reservation#allocate} does. */
  public void restore() {
    owner.budget().pool.restore(this);
  }

  /** Returns the page to the pool, from any thread. A second call does nothing. */
  @Override
  public void close() {
    owner.free(this);
  }
}
