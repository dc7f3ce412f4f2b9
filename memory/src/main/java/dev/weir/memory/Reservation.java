package dev.weir.memory;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A named holder of pages, thread-safe. Closing it frees every page that it still has. */
public final class Reservation implements AutoCloseable {
  private final Budget budget;
  private final String name;

  // Guarded by the pool's lock.
  @Nullable Page first;
  long bytes;
  boolean closed;
  private Budget.@Nullable Usage usage;

  private long ration = Long.MAX_VALUE;

  /** Stops work that asked for more than its {@link #ration}. Whoever set the ration catches it. */
  public static final class RationSpent extends RuntimeException {
    private static final long serialVersionUID = 1;

    private RationSpent() {
      super(null, null, false, false);
    }
  }

  Reservation(Budget budget, String name) {
    this.budget = budget;
    this.name = name;
  }

  /**
   * Returns a page of at least this size, after asking others to spill if the limit requires it.
   * The caller must hold no lock that a {@link Spillable} takes. A refusal changes nothing.
   *
   * @throws dev.weir.errors.WeirException {@code OUT_OF_MEMORY}, which lists the largest holders
   */
  public Page allocate(long bytes) {
    return budget.pool.allocate(this, SizeClasses.roundUp(bytes));
  }

  /** Returns a page for a {@link ByteHeap}, out of the ration. */
  Page allocateRationed(long bytes) {
    if (ration != Long.MAX_VALUE && (ration -= bytes) < 0) {
      throw new RationSpent();
    }
    return allocate(bytes);
  }

  /**
   * Limits what heaps of strings may take from now on, until it is set to {@link Long#MAX_VALUE}.
   * It is for a reservation that one thread uses.
   */
  public void ration(long bytes) {
    ration = bytes;
  }

  public Budget budget() {
    return budget;
  }

  public String name() {
    return name;
  }

  void link(Page page) {
    page.next = first;
    if (first != null) {
      first.previous = page;
    }
    first = page;
    bytes += page.size();
    if (usage == null) {
      usage = budget.account.holders.computeIfAbsent(name, _ -> new Budget.Usage());
    }
    usage.bytes += page.size();
    usage.peak = Math.max(usage.peak, usage.bytes);
  }

  void unlink(Page page) {
    if (page.previous == null) {
      first = page.next;
    } else {
      page.previous.next = page.next;
    }
    if (page.next != null) {
      page.next.previous = page.previous;
    }
    page.previous = null;
    page.next = null;
    bytes -= page.size();
    Objects.requireNonNull(usage).bytes -= page.size();
  }

  @Override
  public void close() {
    budget.pool.close(this);
  }
}
