package dev.weir.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A named holder of pages, thread-safe. Closing it frees every page that it still has. */
public final class Reservation implements AutoCloseable {
  private final Budget budget;
  private final String name;

  final ByteCount usage;

  // Guarded by this object's monitor.
  private @Nullable Page first;
  private boolean closed;

  private long ration = Long.MAX_VALUE;

  /** Stops work that asked for more than its {@link #ration}. Whoever set the ration catches it. */
  public static final class RationSpent extends RuntimeException {
    private static final long serialVersionUID = 1;

    private RationSpent() {
      super(null, null, false, false);
    }
  }

  Reservation(Budget budget, String name, ByteCount usage) {
    this.usage = usage;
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
    Page page = budget.pool.allocate(this, SizeClasses.roundUp(bytes));
    if (!link(page)) {
      budget.pool.free(page);
      throw MemoryPool.closed(name);
    }
    return page;
  }

  /** Returns a page for a {@link ByteHeap}, out of the ration. */
  Page allocateRationed(long bytes) {
    spend(bytes);
    return allocate(bytes);
  }

  /**
   * Counts memory against the ration, whether it is taken now or will be by whoever copies a
   * result.
   */
  public void spend(long bytes) {
    if (ration != Long.MAX_VALUE && bytes > 0 && (ration -= bytes) < 0) {
      throw new RationSpent();
    }
  }

  /** Returns what is left of the ration. */
  public long ration() {
    return ration;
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

  private synchronized boolean link(Page page) {
    if (!closed) {
      page.next = first;
      if (first != null) {
        first.previous = page;
      }
      first = page;
    }
    return !closed;
  }

  void free(Page page) {
    if (unlink(page)) {
      budget.pool.free(page);
    }
  }

  private synchronized boolean unlink(Page page) {
    if (page.freed) {
      return false;
    }
    page.freed = true;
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
    return true;
  }

  synchronized List<Page> pages() {
    List<Page> pages = new ArrayList<>();
    for (Page page = first; page != null; page = page.next) {
      pages.add(page);
    }
    return pages;
  }

  long bytes() {
    return pages().stream().filter(page -> !page.evicted).mapToLong(Page::size).sum();
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      while (first != null) {
        free(first);
      }
    }
    budget.reservations.remove(this);
  }
}
