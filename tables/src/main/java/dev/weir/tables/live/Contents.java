package dev.weir.tables.live;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.tables.index.Garbage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What the versions that have the same rows share, however those are compacted: for a broadcast
 * table, its hash table. A small change leaves the new rows with none, so that it stays small.
 * Joins then go through the primary key until they have spent about what a hash table costs.
 * Thread-safe.
 */
final class Contents implements Garbage {
  /** Finding a row through an index takes about as long as putting this many in a hash table. */
  private static final int ROWS_PER_PROBE = 16;

  private final long born;
  private final AtomicLong probes = new AtomicLong();
  private final AtomicBoolean tried = new AtomicBoolean();
  private volatile TableStorage.@Nullable HashTable hashTable;

  Contents(long born) {
    this.born = born;
  }

  @Nullable Object hashTable() {
    TableStorage.HashTable kept = hashTable;
    return kept == null ? null : kept.table();
  }

  /** Counts rows that are looked up, and returns true the one time that a hash table comes due. */
  boolean comesDue(long more, long rows) {
    return !tried.get()
        && probes.addAndGet(more) >= rows / ROWS_PER_PROBE
        && !tried.getAndSet(true);
  }

  /** Builds the hash table of a version that the caller holds. */
  void build(LiveVersion version, boolean needed, Settings settings) {
    tried.set(true);
    try {
      hashTable =
          version.table.storage.keepHashTable(
              version, version.table.shape().key(), needed, settings);
    } catch (WeirException e) {
      // The primary key serves as well, though more slowly.
      if (needed
          || (e.code() != ErrorCode.BROADCAST_LIMIT && e.code() != ErrorCode.OUT_OF_MEMORY)) {
        throw e;
      }
    }
  }

  @Override
  public boolean freeNewerThan(long version) {
    TableStorage.HashTable kept = hashTable;
    if (born > version && kept != null) {
      kept.free().run();
    }
    return born > version;
  }
}
