package dev.weir.memory;

import dev.weir.core.Checked;
import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An engine's native memory. Pages in use and spare pages together never pass the limit: a request
 * first takes a spare page, then gives spare pages of other sizes back to the system, then asks
 * holders to spill, and only then is refused. Thread-safe.
 */
public final class MemoryPool implements AutoCloseable {
  private static final byte POISON = (byte) 0xA5;
  private static final int HOLDERS_LISTED = 5;

  private final long limit;
  private final Faults faults;
  private final SystemMemory system;
  private final Set<Budget> budgets = ConcurrentHashMap.newKeySet();
  final Object lock = new Object();
  private final SizeClasses spare = new SizeClasses();
  private long used;
  private long spareBytes;
  private long frees;
  private long leastSpareSinceTrim;
  private boolean closed;

  public MemoryPool(long limit) {
    this(limit, Faults.NONE);
  }

  public MemoryPool(long limit, Faults faults) {
    this(limit, faults, SystemMemory.forThisSystem());
  }

  MemoryPool(long limit, Faults faults, SystemMemory system) {
    this.limit = limit;
    this.faults = faults;
    this.system = system;
    Checked.opened(this, "A memory pool");
  }

  /** Opens a budget that may use the whole pool. */
  public Budget budget(String name) {
    return budget(name, limit);
  }

  public Budget budget(String name, long cap) {
    return budget(name, new Budget.Account(Math.min(cap, limit)));
  }

  Budget budget(String name, Budget.Account account) {
    synchronized (lock) {
      requireOpen(closed, "The engine");
      Budget budget = new Budget(this, name, account);
      budgets.add(budget);
      return budget;
    }
  }

  public long limit() {
    return limit;
  }

  public long usedBytes() {
    synchronized (lock) {
      return used;
    }
  }

  /** Returns the bytes of pages that are free, and kept for the next request. */
  public long spareBytes() {
    synchronized (lock) {
      return spareBytes;
    }
  }

  /** Gives the system the spare pages that nobody has needed since the last call. */
  public void trim() {
    synchronized (lock) {
      releaseSpare(leastSpareSinceTrim);
      leastSpareSinceTrim = spareBytes;
    }
  }

  Reservation open(Reservation reservation) {
    synchronized (lock) {
      requireOpen(reservation.budget().closed, reservation.budget().name());
      reservation.budget().reservations.add(reservation);
      return reservation;
    }
  }

  Page allocate(Reservation owner, long size) {
    faults.reach(Faults.Point.ALLOCATE);
    Budget budget = owner.budget();
    while (true) {
      boolean overCap;
      long freesSeen;
      synchronized (lock) {
        requireOpen(owner.closed, owner.name());
        overCap = budget.cap() < limit && budget.account.bytes + size > budget.cap();
        if (!overCap && used + size <= limit) {
          return take(owner, size);
        }
        freesSeen = frees;
      }
      Spillable victim = size > budget.cap() ? null : victim(holders(budget, overCap));
      if (victim != null) {
        victim.spill(Math.max(size, Math.min(budget.cap() / 32, 4 * Sizes.MIB)));
      } else if (frees() == freesSeen || size > budget.cap()) {
        throw refusal(owner, size, overCap);
      }
    }
  }

  /** Returns the budgets whose spilling would make room. */
  private Collection<Budget> holders(Budget needy, boolean overCap) {
    return overCap
        ? budgets.stream().filter(other -> other.account == needy.account).toList()
        : budgets;
  }

  private long frees() {
    synchronized (lock) {
      return frees;
    }
  }

  /** The largest holder, by preference the caller's own, so that workers spill side by side. */
  private static @Nullable Spillable victim(Collection<Budget> among) {
    Spillable victim = null;
    long best = 0;
    for (Budget budget : among) {
      for (Spillable holder : budget.spillables) {
        long weight = holder.spillableBytes() * (holder.isFilledByCurrentThread() ? 8 : 1);
        if (weight > best) {
          best = weight;
          victim = holder;
        }
      }
    }
    return victim;
  }

  private Page take(Reservation owner, long size) {
    long address = spare.pop(size);
    if (address != 0) {
      spareBytes -= size;
    } else {
      releaseSpare(used + spareBytes + size - limit);
      address = system.acquire(size);
      if (address == 0) {
        throw new WeirException(
            ErrorCode.OUT_OF_MEMORY,
            "The system refused %s with %s in use. Set `memory` to what the machine can give."
                .formatted(Sizes.format(size), Sizes.format(used)));
      }
    }
    leastSpareSinceTrim = Math.min(leastSpareSinceTrim, spareBytes);
    Page page = new Page(owner, address, size);
    owner.link(page);
    used += size;
    Budget.Account account = owner.budget().account;
    account.bytes += size;
    account.peak = Math.max(account.peak, account.bytes);
    account.recentPeak = Math.max(account.recentPeak, account.bytes);
    if (Checked.ENABLED) {
      LivePages.mark(address, size, true);
      Raw.fill(address, size, POISON);
    }
    return page;
  }

  private void releaseSpare(long bytes) {
    long target = Math.max(0, spareBytes - bytes);
    while (spareBytes > target) {
      long size = spare.fullest();
      for (long address; spareBytes > target && (address = spare.pop(size)) != 0; ) {
        system.release(address, size);
        spareBytes -= size;
      }
    }
  }

  void free(Page page) {
    synchronized (lock) {
      if (page.freed) {
        return;
      }
      page.freed = true;
      if (Checked.ENABLED) {
        Raw.fill(page.address(), page.size(), POISON);
        LivePages.mark(page.address(), page.size(), false);
      }
      page.owner.unlink(page);
      page.owner.budget().account.bytes -= page.size();
      used -= page.size();
      spareBytes += page.size();
      frees++;
      spare.push(page.address(), page.size());
    }
  }

  void close(Reservation reservation) {
    synchronized (lock) {
      reservation.closed = true;
      while (reservation.first != null) {
        free(reservation.first);
      }
      reservation.budget().reservations.remove(reservation);
    }
  }

  void close(Budget budget) {
    synchronized (lock) {
      budget.closed = true;
      List.copyOf(budget.reservations).forEach(this::close);
      budgets.remove(budget);
    }
  }

  private WeirException refusal(Reservation owner, long size, boolean overCap) {
    synchronized (lock) {
      String holders =
          holders(owner.budget(), overCap).stream()
              .flatMap(budget -> budget.reservations.stream())
              .sorted(Comparator.comparingLong(holder -> -holder.bytes))
              .limit(HOLDERS_LISTED)
              .map(holder -> holder.name() + " " + Sizes.format(holder.bytes))
              .collect(Collectors.joining(", "));
      return new WeirException(
          ErrorCode.OUT_OF_MEMORY,
          "%s needs %s more, but `%s` is %s and nothing else can spill. The largest holders: %s."
              .formatted(
                  owner.name(),
                  Sizes.format(size),
                  overCap ? Settings.QUERY_MEMORY.key() : Settings.MEMORY.key(),
                  Sizes.format(overCap ? owner.budget().cap() : limit),
                  holders));
    }
  }

  private static void requireOpen(boolean closed, String what) {
    if (closed) {
      throw new WeirException(ErrorCode.CLOSED, what + " is closed.");
    }
  }

  /** Gives everything back to the system. No thread may still be using a page. */
  @Override
  public void close() {
    synchronized (lock) {
      closed = true;
      List.copyOf(budgets).forEach(this::close);
      releaseSpare(spareBytes);
      system.close();
      Checked.closed(this);
    }
  }
}
