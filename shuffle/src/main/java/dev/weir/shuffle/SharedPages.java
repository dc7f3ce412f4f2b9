package dev.weir.shuffle;

import dev.weir.memory.Page;
import dev.weir.memory.Reservation;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;

/**
 * The pool's smallest pages, cut into slots for an engine's tables of a few rows, which would each
 * leave most of one empty. A page has slots of one size, and goes back to the pool with the last of
 * them. Thread-safe.
 */
public final class SharedPages {
  private static final int PAGE_BYTES = 4096;
  private static final int SMALLEST_SLOT = 128;

  private final Reservation reservation;

  /** By their slots' size, the pages that have a free slot. */
  private final Map<Integer, SequencedSet<Slab>> open = new HashMap<>();

  /** A page, and a bit for each of its slots that is taken. */
  private static final class Slab {
    final Page page;
    final int slotBytes;
    long taken;

    Slab(Page page, int slotBytes) {
      this.page = page;
      this.slotBytes = slotBytes;
    }
  }

  /** Takes its pages from a reservation that outlasts every table. */
  public SharedPages(Reservation reservation) {
    this.reservation = reservation;
  }

  static boolean suits(int length) {
    return length <= PAGE_BYTES / 2;
  }

  /**
   * Returns room for some bytes that {@link #suits suit} a slot. Like the pool, it may ask stores
   * to spill.
   */
  public PageRoom allocate(int length) {
    int slotBytes = Math.max(SMALLEST_SLOT, Integer.highestOneBit(2 * length - 1));
    synchronized (this) {
      if (!withRoom(slotBytes).isEmpty()) {
        return take(withRoom(slotBytes).getFirst());
      }
    }
    // A store that spills frees slots, so the monitor must not be held here.
    return take(new Slab(reservation.allocate(PAGE_BYTES), slotBytes));
  }

  private SequencedSet<Slab> withRoom(int slotBytes) {
    return open.computeIfAbsent(slotBytes, _ -> new LinkedHashSet<>());
  }

  private synchronized PageRoom take(Slab slab) {
    int slot = Long.numberOfTrailingZeros(~slab.taken);
    slab.taken |= 1L << slot;
    if (Long.bitCount(slab.taken) == PAGE_BYTES / slab.slotBytes) {
      withRoom(slab.slotBytes).remove(slab);
    } else {
      withRoom(slab.slotBytes).add(slab);
    }
    return new PageRoom(
        slab.page.address() + (long) slot * slab.slotBytes, slab.slotBytes, () -> free(slab, slot));
  }

  private synchronized void free(Slab slab, int slot) {
    slab.taken &= ~(1L << slot);
    if (slab.taken == 0) {
      withRoom(slab.slotBytes).remove(slab);
      slab.page.close();
    } else {
      withRoom(slab.slotBytes).add(slab);
    }
  }
}
