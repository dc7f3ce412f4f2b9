package dev.weir.tables.live;

import dev.weir.tables.index.Garbage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The versions of a table that are still held, from the oldest to the newest. What a change makes
 * garbage stays with the newest version that has it. When that goes, it passes to the one before,
 * or is freed if that one is too old to have it. So a slow reader keeps just its own version,
 * however many come after. Thread-safe; the monitor is never held while memory is freed.
 */
final class VersionChain {
  /** Adds the next version, if there is one, and notes what it lacks of the present one. */
  synchronized void link(LiveVersion present, @Nullable LiveVersion next, List<Garbage> lacking) {
    present.newer = next;
    if (next != null) {
      next.older = present;
    }
    keep(present, lacking);
  }

  private synchronized void keep(LiveVersion version, List<Garbage> garbage) {
    if (version.garbage == null) {
      version.garbage = garbage;
    } else {
      version.garbage.addAll(garbage);
    }
  }

  /** Frees what only a version had, once it has no holder. */
  void reclaim(LiveVersion ended) {
    for (LiveVersion version = ended; version != null; ) {
      LiveVersion older;
      List<Garbage> garbage;
      synchronized (this) {
        garbage = version.garbage;
        older = unlink(version);
        while (older != null && !older.tryRetain()) {
          older = older.older;
        }
      }
      long seen = older == null ? -1 : older.number;
      if (garbage != null) {
        garbage.removeIf(each -> each.freeNewerThan(seen));
        if (older != null && !garbage.isEmpty()) {
          keep(older, garbage);
        }
      }
      version = older != null && older.holders.decrementAndGet() == 0 ? older : null;
    }
  }

  private static @Nullable LiveVersion unlink(LiveVersion version) {
    LiveVersion older = version.older;
    LiveVersion newer = version.newer;
    if (older != null) {
      older.newer = newer;
    }
    if (newer != null) {
      newer.older = older;
    }
    version.older = null;
    version.newer = null;
    version.garbage = null;
    return older;
  }
}
