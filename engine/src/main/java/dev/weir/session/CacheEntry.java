package dev.weir.session;

import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.Cache;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.tables.Table;
import dev.weir.tables.memory.OwnedTable;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A switch on a relation: while it is on, the first query to need the rows keeps them. Thread-safe.
 */
public final class CacheEntry implements Cache {
  /** How often a query that waits for another to fill the cache looks at its own cancellation. */
  private static final long PATIENCE_MILLIS = 10;

  private final Session session;
  private final String name;
  private final Relation source;
  private final Relation relation;

  /** Held while the rows are computed, so that this happens once. */
  private final ReentrantLock filling = new ReentrantLock();

  private boolean enabled;
  private volatile boolean followsFiles;
  private long version;
  private long changes;
  private @Nullable List<StoredTable> sources;
  private @Nullable OwnedTable table;

  public CacheEntry(Session session, String name, Relation source) {
    this.session = session;
    this.name = name;
    this.source = source;
    relation = source.cachedIn(this);
  }

  /** Returns the same rows, read from this cache whenever it is on. */
  public Relation relation() {
    return relation;
  }

  /**
   * Notes that it is of a view that reads tables of files, and so that no plan of it may be kept.
   */
  void noteFiles() {
    followsFiles = true;
  }

  boolean followsFiles() {
    return followsFiles;
  }

  Session session() {
    return session;
  }

  @Override
  public synchronized boolean isOff() {
    return !enabled;
  }

  public synchronized void enable() {
    enabled = true;
    changes++;
  }

  /** Frees the rows, once the queries that are reading them have ended. */
  public void disable() {
    OwnedTable dropped;
    synchronized (this) {
      enabled = false;
      changes++;
      dropped = table;
      table = null;
      session.released(this);
    }
    if (dropped != null) {
      dropped.close();
      session.repeats().forget(this);
    }
  }

  @Override
  public synchronized List<Table> tables() {
    dropIfStale();
    return table == null ? List.of() : List.of(table);
  }

  /**
   * Fills the outermost caches of a plan that are on and still empty. Each first fills those within
   * it.
   */
  static void fillAll(LogicalPlan plan) {
    if (plan instanceof LogicalPlan.Cached cached) {
      if (cached.cache() instanceof CacheEntry entry) {
        entry.fillIfWanted();
      }
      if (!cached.cache().tables().isEmpty()) {
        return;
      }
    }
    for (LogicalPlan input : plan.inputs()) {
      fillAll(input);
    }
  }

  @Override
  public synchronized long stamp() {
    dropIfStale();
    return changes;
  }

  /** Sums the versions of the tables that the rows come from. */
  private synchronized long sourceVersion() {
    if (sources == null) {
      sources =
          Plans.caches(source.plan()).stream()
              .filter(StoredTable.class::isInstance)
              .map(StoredTable.class::cast)
              .toList();
    }
    long sum = 0;
    for (int at = 0; at < sources.size(); at++) {
      sum += sources.get(at).version();
    }
    return sum;
  }

  private synchronized void dropIfStale() {
    if (table != null && version != sourceVersion()) {
      table.close();
      table = null;
      changes++;
    }
  }

  void fillIfWanted() {
    dropIfStale();
    if (isWanted()) {
      fill();
    }
  }

  private synchronized boolean isWanted() {
    return enabled && table == null && session.isOpen();
  }

  private void fill() {
    try {
      while (!filling.tryLock(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
        Planning.check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WeirException(
          ErrorCode.CANCELLED, "Interrupted while waiting for a cache to fill.", e);
    }
    try {
      if (isWanted()) {
        long before = sourceVersion();
        keep(
            session.queries().spreads(source)
                ? session
                    .queries()
                    .onCluster(source, (cluster, query) -> cluster.cache(name, query))
                : session.queries().cache(name, source),
            before);
      }
    } finally {
      filling.unlock();
    }
  }

  private synchronized void keep(OwnedTable filled, long from) {
    if (enabled) {
      version = from;
      table = filled;
      changes++;
      session.holding(this);
    } else {
      filled.close();
    }
  }
}
