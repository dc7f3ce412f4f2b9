package dev.weir.memory;

import dev.weir.core.Sizes;
import java.util.ArrayList;
import java.util.List;

/** Hands out runs of bytes that never move and are freed together, for one thread. */
public final class ByteHeap implements AutoCloseable {
  private static final long LARGEST_STEP = 128 * Sizes.KIB;

  private final Reservation reservation;
  private final List<Page> pages = new ArrayList<>();
  private int pagesInUse;
  private long next;
  private long end;
  private long bytes;

  public ByteHeap(Reservation reservation) {
    this.reservation = reservation;
  }

  /** Returns the address of this many bytes. */
  public long allocate(long length) {
    if (next + length > end || next == 0) {
      advance(length);
    }
    long address = next;
    next += length;
    return address;
  }

  private void advance(long length) {
    if (pagesInUse == pages.size() || pages.get(pagesInUse).size() < length) {
      freeFrom(pagesInUse);
      pages.add(reservation.allocateRationed(Math.max(length, Math.min(bytes, LARGEST_STEP))));
    }
    Page page = pages.get(pagesInUse++);
    next = page.address();
    end = next + page.size();
    bytes += page.size();
  }

  /** Returns the size of the largest value that its budget allows. */
  public long largestValue() {
    return Math.min(256 * Sizes.MIB, reservation.budget().cap() / 8);
  }

  /** Returns the size of the pages that hold what was handed out. */
  public long bytes() {
    return bytes;
  }

  /** Takes back everything handed out. A few small pages are kept, to be filled again. */
  public void reset() {
    if (pagesInUse == 0) {
      return;
    }
    int kept = 0;
    for (long total = 0; kept < pages.size(); kept++) {
      total += pages.get(kept).size();
      if (total > LARGEST_STEP) {
        break;
      }
    }
    freeFrom(kept);
    pagesInUse = 0;
    next = 0;
    end = 0;
    bytes = 0;
  }

  private void freeFrom(int first) {
    while (pages.size() > first) {
      pages.removeLast().close();
    }
  }

  /** Frees the memory. The heap can be used again. */
  @Override
  public void close() {
    freeFrom(0);
    reset();
  }
}
