package dev.weir.runtime.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Settings;
import dev.weir.memory.Quota;
import dev.weir.operators.DriverGrants;
import dev.weir.runtime.resources.Admission;
import dev.weir.runtime.resources.Resources;
import dev.weir.vectors.stream.BatchReader;
import org.jspecify.annotations.Nullable;

/**
 * How many drivers a query has. One is always its own. It borrows others while there are memory and
 * workers to spare, and gives them back when that is no longer fair. Thread-safe.
 */
final class DriverSlots {
  final DriverGrants grants;

  private final Resources resources;
  private final Admission.@Nullable Ticket ticket;
  private final int most;
  private final int threads;

  // Written under the monitor.
  private volatile boolean ownIsTaken;
  private volatile int borrowed;

  /** How many of the borrowed drivers are on their last morsel. */
  private volatile int leaving;

  /** With no ticket, as in a cluster's task, there is only the query's own driver. */
  DriverSlots(Resources resources, Admission.@Nullable Ticket ticket, Quota quota, int most) {
    this.resources = resources;
    this.ticket = ticket;
    this.most = most;
    threads = resources.settings().get(Settings.THREADS);
    grants = new DriverGrants(quota, most, this::fairToMemory);
  }

  private int fairToMemory() {
    return ticket == null ? 1 : Math.min(most, ticket.fairDrivers());
  }

  /** Returns how many drivers the query could run at present. */
  int available() {
    int fairToWorkers = Math.ceilDiv(threads, Math.max(1, resources.memory.admission.running()));
    return Math.min(
        fairToMemory(), resources.scheduler().hasIdleWorker() ? threads : fairToWorkers);
  }

  synchronized boolean tryTakeOwn() {
    boolean free = !ownIsTaken;
    ownIsTaken = true;
    return free;
  }

  synchronized void giveBackOwn() {
    ownIsTaken = false;
  }

  /** Returns whether {@link #tryBorrow} is worth calling, without taking a lock. */
  boolean mayBorrow() {
    return 1 + borrowed < available();
  }

  synchronized boolean tryBorrow() {
    if (ticket == null || !mayBorrow() || !grants.tryAddDriver()) {
      return false;
    }
    if (!ticket.tryBorrow()) {
      grants.removeDriver();
      return false;
    }
    borrowed = borrowed + 1;
    return true;
  }

  /**
   * Has a borrowed driver stop after its morsel if the query has more than its share, and returns
   * whether it will.
   */
  boolean retireIfUnfair(BatchReader reader) {
    if (borrowed - leaving < fairToMemory()) {
      return false;
    }
    synchronized (this) {
      boolean retires = borrowed - leaving >= fairToMemory() && reader.takeNoMore();
      leaving = leaving + (retires ? 1 : 0);
      return retires;
    }
  }

  /** Takes too whether {@link #retireIfUnfair} stopped the driver. */
  synchronized void giveBackBorrowed(boolean retired) {
    requireNonNull(ticket).giveBack();
    grants.removeDriver();
    borrowed = borrowed - 1;
    leaving = leaving - (retired ? 1 : 0);
  }
}
