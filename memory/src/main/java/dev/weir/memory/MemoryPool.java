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
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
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

  private final Faults faults;
  private final FreePages free;
  private final ByteCount used;
  private final Set<Budget> budgets = ConcurrentHashMap.newKeySet();

  /** Tells a thread that found nothing to spill whether others have made room meanwhile. */
  private final LongAdder frees = new LongAdder();

  private volatile boolean closed;

  public MemoryPool(long limit) {
    this(limit, Faults.NONE);
  }

  public MemoryPool(long limit, Faults faults) {
    this(limit, faults, SystemMemory.forThisSystem());
  }

  MemoryPool(long limit, Faults faults, SystemMemory system) {
    this.faults = faults;
    used = new ByteCount(limit);
    free = new FreePages(limit, system);
    Checked.opened(this, "A memory pool");
  }

  /** Opens a budget that may use the whole pool. */
  public Budget budget(String name) {
    return budget(name, limit());
  }

  public Budget budget(String name, long cap) {
    return budget(name, new Budget.Account(Math.min(cap, limit())));
  }

  Budget budget(String name, Budget.Account account) {
    Budget budget = new Budget(this, name, account);
    budgets.add(budget);
    if (closed) {
      throw closed("The engine");
    }
    return budget;
  }

  void forget(Budget budget) {
    budgets.remove(budget);
  }

  public long limit() {
    return used.limit;
  }

  public long usedBytes() {
    return used.get();
  }

  /** Returns the bytes of pages that are free, and kept for the next request. */
  public long spareBytes() {
    return Math.max(0, free.residentBytes() - used.get());
  }

  /** Gives the system the spare pages that nobody has needed since the last call. */
  public void trim() {
    free.trim();
  }

  /** Returns whether this system lets a page be {@linkplain Page#evict evicted}. */
  public boolean canEvict() {
    return free.canEmptyInPlace();
  }

  /** Returns a page that is counted, for its owner to keep. */
  Page allocate(Reservation owner, long size) {
    faults.reach(Faults.Point.ALLOCATE);
    charge(owner, size);
    long address = free.take(size);
    if (address == 0) {
      refund(owner, size);
      throw new WeirException(
          ErrorCode.OUT_OF_MEMORY,
          "The system refused %s with %s in use. Set `memory` to what the machine can give."
              .formatted(Sizes.format(size), Sizes.format(used.get())));
    }
    if (Checked.ENABLED) {
      LivePages.mark(address, size, true);
      Raw.fill(address, size, POISON);
    }
    return new Page(owner, address, size);
  }

  /** Counts some bytes against the pool and the owner's budget, spilling to make room for them. */
  private void charge(Reservation owner, long size) {
    Budget budget = owner.budget();
    // Summing the frees reads a cache line of every thread's, so the first try goes without.
    for (long freesSeen = -1; ; ) {
      boolean overCap = !budget.account.bytes.tryAdd(size);
      if (!overCap) {
        if (used.tryAdd(size)) {
          var _ = owner.usage.tryAdd(size);
          return;
        }
        budget.account.bytes.subtract(size);
      }
      overCap &= budget.cap() < limit();
      Spillable victim = size > budget.cap() ? null : victim(holders(budget, overCap));
      if (victim != null) {
        victim.spill(Math.max(size, Math.min(budget.cap() / 32, 4 * Sizes.MIB)));
      } else if (frees.sum() == freesSeen || size > budget.cap()) {
        throw refusal(owner, size, overCap);
      } else {
        freesSeen = frees.sum();
      }
    }
  }

  private void refund(Reservation owner, long size) {
    owner.usage.subtract(size);
    owner.budget().account.bytes.subtract(size);
    used.subtract(size);
    frees.increment();
  }

  /** Returns the budgets whose spilling would make room. */
  private Collection<Budget> holders(Budget needy, boolean overCap) {
    return overCap
        ? budgets.stream().filter(other -> other.account == needy.account).toList()
        : budgets;
  }

  /**
   * The largest holder, by preference a cold one or else the caller's own, so that workers spill
   * side by side.
   */
  private static @Nullable Spillable victim(Collection<Budget> among) {
    Spillable victim = null;
    long best = 0;
    for (Budget budget : among) {
      for (Spillable holder : budget.spillables) {
        long weight =
            holder.spillableBytes()
                * (holder.isCold() ? 256 : holder.isFilledByCurrentThread() ? 8 : 1);
        if (weight > best) {
          best = weight;
          victim = holder;
        }
      }
    }
    return victim;
  }

  /** Takes back a page that its owner has let go of. */
  void free(Page page) {
    if (Checked.ENABLED) {
      Raw.fill(page.address(), page.size(), POISON);
      LivePages.mark(page.address(), page.size(), false);
    }
    if (page.evicted) {
      free.forgetEvicted(page.address(), page.size());
    } else {
      free.give(page.address(), page.size());
      refund(page.owner, page.size());
    }
  }

  void evict(Page page) {
    page.evicted = free.evict(page.address(), page.size());
    if (page.evicted) {
      refund(page.owner, page.size());
    }
  }

  void restore(Page page) {
    charge(page.owner, page.size());
    free.restore(page.size());
    page.evicted = false;
  }

  private WeirException refusal(Reservation owner, long size, boolean overCap) {
    String holders =
        holders(owner.budget(), overCap).stream()
            .flatMap(budget -> budget.reservations.stream())
            .map(holder -> Map.entry(holder.name(), holder.bytes()))
            .sorted(Comparator.comparingLong(holder -> -holder.getValue()))
            .limit(HOLDERS_LISTED)
            .map(holder -> holder.getKey() + " " + Sizes.format(holder.getValue()))
            .collect(Collectors.joining(", "));
    return new WeirException(
        ErrorCode.OUT_OF_MEMORY,
        "%s needs %s more, but `%s` is %s and nothing else can spill. The largest holders: %s."
            .formatted(
                owner.name(),
                Sizes.format(size),
                overCap ? Settings.QUERY_MEMORY.key() : Settings.MEMORY.key(),
                Sizes.format(overCap ? owner.budget().cap() : limit()),
                holders));
  }

  static WeirException closed(String what) {
    return new WeirException(ErrorCode.CLOSED, what + " is closed.");
  }

  /** Gives everything back to the system. No thread may still be using a page. */
  @Override
  public void close() {
    closed = true;
    List.copyOf(budgets).forEach(Budget::close);
    free.close();
    Checked.closed(this);
  }
}
