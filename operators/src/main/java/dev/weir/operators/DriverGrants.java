package dev.weir.operators;

import dev.weir.memory.Quota;
import java.util.function.IntSupplier;

/**
 * What one query's {@link MemoryGrant}s take from its quota. Each running driver may use every open
 * grant, so the amount follows the number of drivers as they come and go. Thread-safe.
 */
public final class DriverGrants {
  private final Quota quota;
  private final int mostDrivers;
  private final IntSupplier expectedDrivers;

  /** The query's first driver is always counted, whether or not it runs. */
  private int drivers = 1;

  private long bytesEach;

  /**
   * Starts with one driver and no grant.
   *
   * @param expectedDrivers gives how many drivers the query could have at present
   */
  public DriverGrants(Quota quota, int mostDrivers, IntSupplier expectedDrivers) {
    this.quota = quota;
    this.mostDrivers = mostDrivers;
    this.expectedDrivers = expectedDrivers;
  }

  /** Makes the grants of a query that has one driver. */
  public DriverGrants(Quota quota) {
    this(quota, 1, () -> 1);
  }

  public Quota quota() {
    return quota;
  }

  int mostDrivers() {
    return mostDrivers;
  }

  /** Returns what each expected driver could be granted, leaving as much for whoever asks next. */
  public synchronized long spareBytesEach() {
    int expected = Math.max(drivers, expectedDrivers.getAsInt());
    return Math.max(0, quota.available() - bytesEach * (expected - drivers)) / 2 / expected;
  }

  /** Grants each driver up to some bytes, and returns how many. */
  public synchronized long open(long wanted) {
    long each = Math.min(wanted, spareBytesEach());
    while (each > 0 && !quota.tryTake(each * drivers)) {
      each /= 2;
    }
    bytesEach += each;
    return each;
  }

  public synchronized void close(long each) {
    bytesEach -= each;
    quota.giveBack(each * drivers);
  }

  /** Takes the open grants for one more driver, or returns false if they cannot be spared. */
  public synchronized boolean tryAddDriver() {
    boolean added = bytesEach == 0 || quota.tryTake(bytesEach);
    drivers += added ? 1 : 0;
    return added;
  }

  public synchronized void removeDriver() {
    drivers--;
    quota.giveBack(bytesEach);
  }
}
