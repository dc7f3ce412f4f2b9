package dev.weir.tables.index;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Resource;
import dev.weir.memory.Budget;
import dev.weir.memory.Page;
import dev.weir.memory.Reservation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts pages into the nodes of one index. One thread at a time allocates, and any may free. Freeing
 * touches no native memory, so it is safe after the engine has closed.
 */
final class NodeStore implements Resource {
  private static final int SLOT_BITS = 6;

  final String name;
  private final Reservation reservation;
  private final PinnedMemory pinned;

  // Guarded by the monitor, which is not held while the pool allocates.
  private final List<@Nullable Slab> slabs = new ArrayList<>();
  private final BitSet used = new BitSet();
  private final BitSet withRoom = new BitSet();

  /** The slab that nodes come from. It stays when it is empty, since the next change needs one. */
  private @Nullable Slab current;

  private long bytes;
  private boolean closed;

  /** A page, and a bit for each of its nodes that is free. */
  private static final class Slab {
    final Page page;
    final int number;
    final long all;
    long free;

    Slab(Page page, int number, int nodes) {
      this.page = page;
      this.number = number;
      all = -1L >>> -nodes;
      free = all;
    }
  }

  NodeStore(String name, Budget budget, PinnedMemory pinned) {
    this.name = name;
    this.pinned = pinned;
    reservation = budget.reservation(name);
  }

  /**
   * Returns an empty node of at least some size.
   *
   * @param grows whether it is for a new entry. Removing one needs nodes too, and is never refused
   *     for the share of memory that indexes have
   */
  long allocate(int size, boolean grows) {
    long node = size <= IndexNode.BYTES ? tryTake() : 0;
    if (node != 0) {
      return node;
    }
    if (grows) {
      pinned.requireRoomToGrow(name);
    }
    return size <= IndexNode.BYTES
        ? addSlab(reservation.allocate(nextSlabBytes()), false)
        : addSlab(reservation.allocate(size), true);
  }

  private synchronized long nextSlabBytes() {
    return Math.clamp(
        Long.highestOneBit(bytes), 4L * IndexNode.BYTES, (long) IndexNode.BYTES << SLOT_BITS);
  }

  private synchronized long tryTake() {
    if (current == null || current.free == 0) {
      int number = withRoom.nextSetBit(0);
      if (number < 0) {
        return 0;
      }
      current = requireNonNull(slabs.get(number));
    }
    return take(current, IndexNode.BYTES);
  }

  private synchronized long addSlab(Page page, boolean isOneNode) {
    Slab slab =
        new Slab(page, used.nextClearBit(0), isOneNode ? 1 : (int) (page.size() / IndexNode.BYTES));
    if (slab.number == slabs.size()) {
      slabs.add(slab);
    }
    slabs.set(slab.number, slab);
    used.set(slab.number);
    withRoom.set(slab.number);
    bytes += page.size();
    pinned.addIndexBytes(page.size());
    return take(slab, isOneNode ? (int) page.size() : IndexNode.BYTES);
  }

  private long take(Slab slab, int size) {
    int slot = Long.numberOfTrailingZeros(slab.free);
    slab.free &= slab.free - 1;
    if (slab.free == 0) {
      withRoom.clear(slab.number);
    }
    long node = slab.page.address() + (long) slot * size;
    IndexNode.format(node, slab.number << SLOT_BITS | slot, size);
    return node;
  }

  synchronized void free(int handle) {
    if (closed) {
      return;
    }
    Slab slab = requireNonNull(slabs.get(handle >>> SLOT_BITS));
    slab.free |= 1L << handle;
    withRoom.set(slab.number);
    if (slab.free == slab.all && !slab.equals(current)) {
      withRoom.clear(slab.number);
      used.clear(slab.number);
      slabs.set(slab.number, null);
      slab.page.close();
      bytes -= slab.page.size();
      pinned.addIndexBytes(-slab.page.size());
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    reservation.close();
    pinned.addIndexBytes(-bytes);
    bytes = 0;
  }
}
