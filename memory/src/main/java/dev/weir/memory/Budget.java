package dev.weir.memory;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One query's, or one cached table's, part of a pool, with a cap of its own. Thread-safe. Closing
 * it frees everything that it still holds, so that no failure can leak a page.
 */
public final class Budget implements AutoCloseable {
  final MemoryPool pool;
  final Set<Spillable> spillables = ConcurrentHashMap.newKeySet();
  private final String name;
  final Account account;

  // Guarded by the pool's lock.
  final Set<Reservation> reservations = new HashSet<>();
  boolean closed;

  /** What counts against one cap. Guarded by the pool's lock. */
  static final class Account {
    final long cap;
    long bytes;
    long peak;

    /** The most bytes since {@link #takeRecentPeak}. */
    long recentPeak;

    /** By their names, what its reservations hold. */
    final Map<String, Usage> holders = new HashMap<>();

    Account(long cap) {
      this.cap = cap;
    }
  }

  /** What all reservations of one name hold. Guarded by the pool's lock. */
  static final class Usage {
    long bytes;
    long peak;
  }

  Budget(MemoryPool pool, String name, Account account) {
    this.pool = pool;
    this.name = name;
    this.account = account;
  }

  /** Opens a budget that counts against the same cap, and is closed separately. */
  public Budget sibling(String name) {
    return pool.budget(name, account);
  }

  /** Opens a holder of pages, whose name appears when memory runs out. */
  public Reservation reservation(String name) {
    return pool.open(new Reservation(this, name));
  }

  /** Lets the pool ask this holder of the budget's pages to spill. */
  public void register(Spillable spillable) {
    spillables.add(spillable);
  }

  public void unregister(Spillable spillable) {
    spillables.remove(spillable);
  }

  public String name() {
    return name;
  }

  public long cap() {
    return account.cap;
  }

  public long usedBytes() {
    synchronized (pool.lock) {
      return account.bytes;
    }
  }

  public long peakBytes() {
    synchronized (pool.lock) {
      return account.peak;
    }
  }

  /** Returns the most that the reservations of one name held at once. */
  public long peakBytes(String holder) {
    synchronized (pool.lock) {
      Usage usage = account.holders.get(holder);
      return usage == null ? 0 : usage.peak;
    }
  }

  /** Returns the most bytes that were held since this was last called. */
  public long takeRecentPeak() {
    synchronized (pool.lock) {
      long peak = account.recentPeak;
      account.recentPeak = account.bytes;
      return peak;
    }
  }

  /** Returns whether at least a quarter of the pool is free, so that nobody would miss a page. */
  public boolean hasRoomToSpare() {
    return pool.usedBytes() < pool.limit() / 4 * 3;
  }

  @Override
  public void close() {
    pool.close(this);
  }
}
