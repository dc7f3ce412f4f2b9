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
  private boolean detached;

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

  /** Takes this much even if that leaves a debt, which nothing more can be taken against. */
  public void overdraw(long bytes) {
    synchronized (lock) {
      move(bytes);
    }
  }

  public void giveBack(long bytes) {
    overdraw(-bytes);
  }

  /** Returns how much could be taken now, which a debt makes negative. */
  public long available() {
    synchronized (lock) {
      return parent == null ? left : Math.min(left, parent.available());
    }
  }

  public long taken() {
    synchronized (lock) {
      return taken;
    }
  }

  /**
   * Stops or starts counting against the parent, as when what it stands for becomes able to spill.
   * Starting again may overdraw the parent.
   */
  public void setDetached(boolean now) {
    synchronized (lock) {
      if (parent != null && now != detached) {
        parent.move(now ? -taken : taken);
      }
      detached = now;
    }
  }

  private void move(long bytes) {
    left -= bytes;
    taken += bytes;
    if (parent != null && !detached) {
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
