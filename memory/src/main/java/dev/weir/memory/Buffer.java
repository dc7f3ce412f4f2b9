package dev.weir.memory;

import org.jspecify.annotations.Nullable;

/** A run of native bytes that grows on demand, for one thread. It takes no memory until asked. */
public final class Buffer implements AutoCloseable {
  private final Reservation reservation;
  private @Nullable Page page;
  private long address;
  private long capacity;

  public Buffer(Reservation reservation) {
    this.reservation = reservation;
  }

  /** Returns the address of at least this many bytes. The contents are lost if it has to grow. */
  public long ensure(long bytes) {
    if (bytes > capacity || page == null) {
      close();
      adopt(reservation.allocate(bytes));
    }
    return address;
  }

  /** Returns the address of at least this many bytes, of which the first {@code kept} survive. */
  public long grow(long bytes, long kept) {
    if (bytes > capacity || page == null) {
      Page larger = reservation.allocate(Math.max(bytes, capacity + capacity / 2));
      Raw.copy(address, larger.address(), kept);
      close();
      adopt(larger);
    }
    return address;
  }

  private void adopt(Page next) {
    page = next;
    address = next.address();
    capacity = next.size();
  }

  /** Returns the address that the last call gave, or 0. */
  public long address() {
    return address;
  }

  public long capacity() {
    return capacity;
  }

  /** Frees the memory. The buffer can be used again. */
  @Override
  public void close() {
    if (page != null) {
      page.close();
      page = null;
      address = 0;
      capacity = 0;
    }
  }
}
