package dev.weir.session;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.Cache;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import dev.weir.tables.memory.CachedTable;
import dev.weir.tables.memory.VersionedTable;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A table that CREATE TABLE made. Its rows are a few cached segments, which a change replaces as a
 * whole, so a query sees all of an INSERT or none of it. Thread-safe.
 */
final class StoredTable implements Cache {
  /** Segments are merged until they are this large. */
  private static final long LARGEST_MERGED = 1 << 22;

  /** Segments that together are no larger than this are merged into one page, without a query. */
  private static final long LARGEST_COPIED_BYTES = 64 * Sizes.KIB;

  private final Session creator;
  private final String name;
  private final List<Statement.Column> columns;
  private final Relation relation;

  /** Held while the segments are replaced, which may mean running a query. */
  private final ReentrantLock changing = new ReentrantLock();

  private volatile List<CachedTable> segments = List.of();
  private final AtomicLong version = new AtomicLong();
  private volatile boolean dropped;

  /** The table that took this one's name. Queries that had found this one read that instead. */
  private volatile @Nullable StoredTable replacement;

  /** The rows, in place of any segments, if Java code changes them through a handle. */
  private @Nullable VersionedTable handled;

  StoredTable(Session session, String name, VersionedTable handled) {
    this(session, name, handled.schema().fields().stream().map(Statement.Column::new).toList());
    this.handled = handled;
  }

  StoredTable(Session session, String name, List<Statement.Column> columns) {
    creator = session;
    this.name = name;
    this.columns = columns;
    StructType schema = new StructType(columns.stream().map(Statement.Column::field).toList());
    relation =
        session
            .analyze(new QueryTree.Stored(new LiteralTable(name, schema, List.of())))
            .declared(columns)
            .cachedIn(this);
  }

  Session session() {
    return creator;
  }

  String name() {
    return name;
  }

  List<Statement.Column> columns() {
    return columns;
  }

  /** Returns the rows that the table has whenever a query of it runs. */
  Relation relation() {
    return relation;
  }

  /** Returns a number that every change raises. */
  long version() {
    StoredTable table = latest();
    return table.handled == null ? table.version.get() : table.handled.version();
  }

  /** Follows the replacements to the last, and shortens the way there. */
  private StoredTable latest() {
    StoredTable table = this;
    for (StoredTable next = replacement; next != null; next = table.replacement) {
      table = next;
    }
    // A replacement may have come since the field was read, and must not be undone.
    if (!table.equals(this)) {
      replacement = table;
    }
    return table;
  }

  @Override
  public long stamp() {
    return latest().version.get();
  }

  @Override
  public boolean isReplaced() {
    return replacement != null;
  }

  boolean isDropped() {
    return dropped;
  }

  @Override
  public List<Table> tables() {
    List<Table> current = handled == null ? List.copyOf(segments) : List.of(handled);
    if (dropped && replacement != null) {
      return latest().tables();
    }
    requireExists();
    return current;
  }

  private void requireExists() {
    if (dropped) {
      throw new WeirException(
          ErrorCode.UNKNOWN_TABLE, "The table `" + name + "` has been dropped.");
    }
  }

  /** Takes over some rows, after those it has or in place of them. On failure nothing changes. */
  void add(Session session, List<CachedTable> added, boolean overwrite) {
    List<CachedTable> all = new ArrayList<>(added);
    changing.lock();
    try {
      if (replacement != null && latest().columns.equals(columns)) {
        all.clear();
        latest().add(session, added, overwrite);
        return;
      }
      all.addAll(segments);
      requireExists();
      if (handled != null) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED,
            "The table `" + name + "` is changed only through the Java object that made it.");
      }
      List<CachedTable> next = new ArrayList<>(overwrite ? List.of() : segments);
      added.stream().filter(segment -> segment.estimatedRows() > 0).forEach(next::add);
      // Each segment is over twice the next, so there are few, and a row is copied few times.
      while (next.size() > 1 && isDue(next.get(next.size() - 2), next.getLast())) {
        CachedTable last = next.removeLast();
        next.add(merge(session, next.removeLast(), last));
        all.add(next.getLast());
      }
      segments = List.copyOf(next);
      version.incrementAndGet();
    } finally {
      all.removeAll(segments);
      changing.unlock();
      all.forEach(CachedTable::close);
    }
  }

  private CachedTable merge(Session session, CachedTable earlier, CachedTable later) {
    if (earlier.bytes() + later.bytes() <= LARGEST_COPIED_BYTES) {
      StructType schema =
          new StructType(
              columns.stream()
                  .map(column ->
                      new StructField(column.field().name(), column.field().dataType(), true))
                  .toList());
      return CachedTable.concatenate(
          name, schema, List.of(earlier, later), session.engine().resources());
    }
    QueryTree both =
        new QueryTree.Union(
            List.of(new QueryTree.Stored(earlier), new QueryTree.Stored(later)), Position.NONE);
    return session.queries().cache(name, session.analyze(both));
  }

  private static boolean isDue(CachedTable earlier, CachedTable later) {
    return earlier.estimatedRows() <= Math.min(LARGEST_MERGED, 2 * later.estimatedRows());
  }

  void replaceWith(StoredTable other) {
    changing.lock();
    try {
      other.version.addAndGet(Math.max(version(), stamp()) + 1);
      replacement = other;
      drop();
    } finally {
      changing.unlock();
    }
  }

  /** Frees the rows, once the queries that are reading them have ended. */
  void drop() {
    changing.lock();
    try {
      dropped = true;
      version.incrementAndGet();
      segments.forEach(CachedTable::close);
      segments = List.of();
      if (handled != null) {
        handled.close();
      }
    } finally {
      changing.unlock();
    }
  }
}
