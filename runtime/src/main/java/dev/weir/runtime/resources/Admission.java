package dev.weir.runtime.resources;

import dev.weir.core.Cancellation;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Quota;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Shares out the working memory of drivers. A query starts once there is room for one driver, in
 * the order that queries came, and borrows room for more up to an equal share. A quarter is kept
 * for small queries, which do not wait for their turn. Thread-safe.
 */
public final class Admission {
  private static final int MOST_LARGE = 256;

  /** How often a waiting query looks for its cancellation, which wakes nobody. */
  private static final long POLL_MILLIS = 10;

  private final long capacity;
  private final long reserve;
  private final Quota quota;
  private final Deque<Ticket> waiting = new ArrayDeque<>();

  /** Waiting on a monitor can pin virtual threads, and leave no carrier for those admitted. */
  private final ReentrantLock lock = new ReentrantLock();

  private final Condition changed = lock.newCondition();

  // What the first drivers of large and of small queries have, and what all others have borrowed.
  private long largeBytes;
  private long smallBytes;
  private long borrowedBytes;
  private int large;
  private final AtomicInteger running = new AtomicInteger();

  /** What any one query's drivers may have at present. */
  private volatile long share;

  /** Takes too the quota that queries' tables draw on. */
  Admission(long capacity, Quota quota) {
    this.capacity = capacity;
    this.quota = quota;
    reserve = capacity / 4;
  }

  /** Returns the most that one query's drivers can have. */
  public long room() {
    return capacity - reserve;
  }

  /** A query's place. Closing it lets the next in. */
  public final class Ticket implements AutoCloseable {
    /**
     * What the query's tables draw on. A driver that is larger than the room takes the rest here.
     */
    public final Quota quota = Admission.this.quota.child(Long.MAX_VALUE);

    public final boolean littleWork;

    private final long driverBytes;
    private final boolean small;
    private int borrowed;
    private boolean admitted;

    private Ticket(long bytes, boolean littleWork) {
      driverBytes = Math.clamp(bytes, 1, room());
      this.littleWork = littleWork;
      small = littleWork && bytes <= reserve;
      quota.setDetached(true);
      quota.overdraw(Math.max(0, bytes - driverBytes));
    }

    /** Returns how many drivers would be its fair share at present. */
    public int fairDrivers() {
      return Math.clamp(share / driverBytes, 1, Integer.MAX_VALUE);
    }

    /** Borrows room for one more driver, or returns false if that would not be fair. */
    public boolean tryBorrow() {
      return locked(() -> {
        boolean fits =
            admitted
                && borrowed + 1 < fairDrivers()
                && largeBytes + Math.max(0, smallBytes - reserve / 2) + borrowedBytes + driverBytes
                    <= room();
        if (fits) {
          borrowed++;
          borrowedBytes += driverBytes;
        }
        return fits;
      });
    }

    public void giveBack() {
      update(() -> {
        borrowed--;
        borrowedBytes -= admitted ? driverBytes : 0;
      });
    }

    /** Gives up the place, and the quota, of a query whose memory can now all spill. */
    public void suspend() {
      update(() -> setAdmitted(false));
    }

    /** Waits for the place again. */
    public void resume(Cancellation cancellation) {
      update(() -> admit(this, Integer.MAX_VALUE, cancellation));
    }

    private void setAdmitted(boolean now) {
      long sign = now == admitted ? 0 : now ? 1 : -1;
      admitted = now;
      quota.setDetached(!now);
      borrowedBytes += sign * borrowed * driverBytes;
      running.addAndGet((int) sign);
      if (small) {
        smallBytes += sign * driverBytes;
      } else {
        largeBytes += sign * driverBytes;
        large += (int) sign;
      }
    }

    @Override
    public void close() {
      suspend();
    }
  }

  /**
   * Waits for a place.
   *
   * @param bytes what one of the query's drivers needs
   * @param littleWork whether the query is expected to end soon
   */
  public Ticket enter(long bytes, boolean littleWork, int queueLimit, Cancellation cancellation) {
    Ticket ticket = new Ticket(bytes, littleWork);
    update(() -> admit(ticket, queueLimit, cancellation));
    return ticket;
  }

  private <T> T locked(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }

  private void update(Runnable change) {
    lock.lock();
    try {
      change.run();
    } finally {
      divide();
      changed.signalAll();
      lock.unlock();
    }
  }

  /** All that is borrowed is called in while the next query waits only for that. */
  private void divide() {
    Ticket next = waiting.peek();
    boolean recalls = next != null && (next.small || largeBytes + next.driverBytes <= room());
    share = recalls ? 0 : room() / Math.max(1, large + waiting.size());
  }

  private void admit(Ticket ticket, int queueLimit, Cancellation cancellation) {
    if (!mayEnter(ticket)) {
      if (waiting.size() >= queueLimit) {
        throw new WeirException(
            ErrorCode.QUEUE_FULL,
            "%d queries are running and %d waiting for memory. Try again, or raise `memory` or `query.queue`."
                .formatted(running(), waiting.size()));
      }
      awaitTurn(ticket, cancellation);
    }
    ticket.setAdmitted(true);
  }

  private boolean mayEnter(Ticket ticket) {
    // With no large query running, the first in line waits only for small ones, so none may pass
    // it.
    boolean passes = ticket.small && large > 0 && smallBytes + ticket.driverBytes <= reserve;
    return (passes || waiting.isEmpty() || waiting.peek() == ticket)
        && (running() == 0 || fits(ticket));
  }

  /**
   * Half of the reserve lets a large query start at once, while borrowed drivers end their morsels.
   */
  private boolean fits(Ticket ticket) {
    long total =
        largeBytes + smallBytes + borrowedBytes + (1 + ticket.borrowed) * ticket.driverBytes;
    return ticket.quota.taken() <= quota.available()
        && (ticket.small
            ? total <= capacity
            : total <= capacity - reserve / 2
                && largeBytes + ticket.driverBytes <= room()
                && large < MOST_LARGE);
  }

  public int running() {
    return running.get();
  }

  public int queued() {
    return locked(waiting::size);
  }

  private void awaitTurn(Ticket ticket, Cancellation cancellation) {
    waiting.add(ticket);
    divide();
    try {
      while (!mayEnter(ticket)) {
        cancellation.check();
        try {
          var _ = changed.await(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
        }
      }
    } finally {
      waiting.remove(ticket);
    }
  }
}
