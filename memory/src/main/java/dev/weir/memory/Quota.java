package dev.weir.memory;

import org.jspecify.annotations.Nullable;

/**
 * Permission to keep memory that cannot spill, such as a hash table. It holds no memory itself:
 * operators ask it how large to build, and so never ask the pool for what it could not free up.
 * Thread-safe.
 */
public final class Quota implements AutoCloseable {
  private final @Nullable Quota parent;
  private final Object lock;
  private long left;
  private long taken;

  public Quota(long bytes) {
    this(null, bytes);
  }

  private Quota(@Nullable Quota parent, long bytes) {
    this.parent = parent;
    lock = parent == null ? new Object() : parent.lock;
    left = bytes;
  }

  /** Returns a quota that draws on this one, up to a cap. Closing it gives back all it drew. */
  public Quota child(long cap) {
    return new Quota(this, cap);
  }

  /** Takes exactly this much, or nothing. */
  public boolean tryTake(long bytes) {
    synchronized (lock) {
      boolean fits = bytes <= available();
      if (fits) {
        move(bytes);
      }
      return fits;
    }
  }

  /**
   * Takes up to this much, always leaving as much for whoever asks next, and returns the amount.
   */
  public long takeUpTo(long bytes) {
    synchronized (lock) {
      long granted = Math.min(bytes, available() / 2);
      move(granted);
      return granted;
    }
  }

  private long available() {
    return parent == null ? left : Math.min(left, parent.available());
  }

  private void move(long bytes) {
    left -= bytes;
    taken += bytes;
    if (parent != null) {
      parent.move(bytes);
    }
  }

  /**
   * Gives back everything taken, by this quota or by its children, which must not be used again.
   */
  @Override
  public void close() {
    synchronized (lock) {
      move(-taken);
    }
  }
}
