package dev.weir.memory;

import java.util.List;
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

  final Set<Reservation> reservations = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  /** What counts against one cap. */
  static final class Account {
    final ByteCount bytes;

    /** What all the reservations of each name hold. */
    final Map<String, ByteCount> holders = new ConcurrentHashMap<>();

    Account(long cap) {
      bytes = new ByteCount(cap);
    }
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
    Reservation reservation =
        new Reservation(
            this, name, account.holders.computeIfAbsent(name, _ -> new ByteCount(Long.MAX_VALUE)));
    reservations.add(reservation);
    if (closed) {
      throw MemoryPool.closed(this.name);
    }
    return reservation;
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
    return account.bytes.limit;
  }

  public long usedBytes() {
    return account.bytes.get();
  }

  public long peakBytes() {
    return account.bytes.peak();
  }

  /** Returns the most that the reservations of one name held at once. */
  public long peakBytes(String holder) {
    ByteCount usage = account.holders.get(holder);
    return usage == null ? 0 : usage.peak();
  }

  /** Returns the most bytes that were held since this was last called. */
  public long takeRecentPeak() {
    return account.bytes.takeRecentPeak();
  }

  /**
   * Returns whether at least a quarter of the pool and of the cap is free, so that nobody would
   * miss a page.
   */
  public boolean hasRoomToSpare() {
    return pool.usedBytes() < pool.limit() / 4 * 3 && usedBytes() < cap() / 4 * 3;
  }

  /** Has each holder spill all that it can, and returns the pages that are left. */
  public List<Page> spillAll() {
    spillables.forEach(holder -> holder.spill(Long.MAX_VALUE));
    return reservations.stream().flatMap(holder -> holder.pages().stream()).toList();
  }

  @Override
  public void close() {
    closed = true;
    reservations.forEach(Reservation::close);
    pool.forget(this);
  }
}
