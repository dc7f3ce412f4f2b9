package dev.weir.runtime.scheduler;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Work on its way to a worker. Each query's work is a group, and the groups take turns, so a query
 * gains nothing by having many drivers. A group's first turns come before those of older groups.
 *
 * <p>Whoever takes an item sees all that was written before it was added, native memory included:
 * this is how a broadcast table reaches the drivers that probe it.
 */
final class ReadyQueue<T> {
  private static final int EARLY_TURNS = 32;

  /** One turn in this many goes to an older group, however many new ones there are. */
  private static final int OLD_TURN = 4;

  /** One query's items. */
  static final class Group<T> {
    private final Deque<T> items = new ArrayDeque<>();
    private volatile int turns;

    /** Counts a turn, and returns whether it is one of the group's first. */
    @SuppressWarnings(
        "NonAtomicVolatileUpdate") // A lost count only keeps it young a little longer.
    boolean age() {
      return turns < EARLY_TURNS && turns++ < EARLY_TURNS;
    }
  }

  private static final class Waiter {
    final Thread thread = Thread.currentThread();

    /** False while it is among the idle. */
    volatile boolean chosen = true;
  }

  // The groups that have items.
  private final Deque<Group<T>> young = new ArrayDeque<>();
  private final Deque<Group<T>> old = new ArrayDeque<>();

  /** The last to fall idle is the first to be woken, since its caches are the warmest. */
  private final Deque<Waiter> idle = new ArrayDeque<>();

  private volatile int size;
  private volatile int idleCount;
  private int turn;

  void add(Group<T> group, T item) {
    Waiter worker;
    synchronized (this) {
      push(group, item);
      worker = idle.poll();
      if (worker != null) {
        worker.chosen = true;
      }
      idleCount = idle.size();
    }
    if (worker != null) {
      LockSupport.unpark(worker.thread);
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the monitor.
  private void push(Group<T> group, T item) {
    if (group.items.isEmpty()) {
      line(group).add(group);
    }
    group.items.add(item);
    size++;
  }

  private Deque<Group<T>> line(Group<T> group) {
    return group.turns < EARLY_TURNS ? young : old;
  }

  /** Takes the item whose turn it is, or returns null if there is none. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the monitor.
  synchronized @Nullable T poll() {
    boolean oldFirst = young.isEmpty() || (!old.isEmpty() && ++turn % OLD_TURN == 0);
    Group<T> group = (oldFirst ? old : young).poll();
    if (group == null) {
      return null;
    }
    T item = group.items.remove();
    size--;

    if (!group.items.isEmpty()) {
      line(group).add(group);
    }
    return item;
  }

  /** Takes one of a group's items out of turn, or returns null if it has none. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the monitor.
  synchronized @Nullable T poll(Group<T> group) {
    T item = group.items.poll();
    if (item != null) {
      size--;
      if (group.items.isEmpty() && !young.remove(group)) {
        old.remove(group);
      }
    }
    return item;
  }

  /** Puts an item back and takes whichever is next, so that nobody need be woken. */
  synchronized T rotate(Group<T> group, T item) {
    push(group, item);
    return Objects.requireNonNull(poll());
  }

  /**
   * Takes an item, or returns null if none comes in time or the thread is interrupted. It spins
   * before it sleeps.
   */
  @SuppressWarnings("ThreadPriorityCheck") // The yield lets the query's thread have the core.
  @Nullable T take(long spinNanos, long nanos) {
    Waiter self = new Waiter();
    long start = System.nanoTime();
    for (long left = nanos; ; left = nanos - (System.nanoTime() - start)) {
      synchronized (this) {
        if (!self.chosen) {
          idle.remove(self);
        }
        self.chosen = false;
        T item = poll();
        boolean waits = item == null && left > 0 && !Thread.interrupted();
        if (waits) {
          idle.push(self);
        }
        idleCount = idle.size();
        if (!waits) {
          return item;
        }
      }
      while (!self.chosen && System.nanoTime() - start < spinNanos) {
        Thread.yield();
      }
      if (!self.chosen) {
        LockSupport.parkNanos(this, left);
      }
    }
  }

  boolean isEmpty() {
    return size == 0;
  }

  int idleWorkers() {
    return idleCount;
  }
}
