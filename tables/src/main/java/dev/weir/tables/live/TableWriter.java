package dev.weir.tables.live;

import com.carrotsearch.hppc.LongArrayList;
import dev.weir.core.Cancellation;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.tables.RowAction;
import dev.weir.tables.TableIndex;
import dev.weir.tables.memory.CachedTable;
import dev.weir.tables.memory.TableSnapshot;
import dev.weir.tables.segments.Compacted;
import dev.weir.tables.segments.PagedRows;
import dev.weir.tables.segments.Segment;
import dev.weir.tables.segments.SegmentList;
import dev.weir.tables.segments.SegmentScan;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.stream.BatchReader;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's turn to change a {@link LiveTable}. Queries see all that it did once it commits, and
 * none of it otherwise. After an exception it can only be closed.
 */
public final class TableWriter implements AutoCloseable {
  private static final int IDS_AT_ONCE = 1024;

  private final LiveTable table;
  private final LiveVersion base;
  private final Cancellation cancellation;
  private final Draft draft;
  private final LongArrayList dying = new LongArrayList(1);
  private @Nullable WriteBuffers buffers;

  /** Whether its buffers are small, and the next change is likely to need them. */
  private boolean keepsBuffers = true;

  private LiveTable.@Nullable Load load;
  private boolean moved;
  private boolean committed;

  TableWriter(
      LiveTable table, LiveVersion base, Cancellation cancellation, @Nullable KeySorter queries) {
    this.table = table;
    this.base = base;
    this.cancellation = cancellation;
    draft = new Draft(table, base, cancellation, queries, this::buffers);
    table.writerRunsQuery = queries != null;
  }

  private WriteBuffers buffers() {
    if (buffers == null) {
      WriteBuffers idle = table.idleBuffers.take();
      buffers = idle == null ? new WriteBuffers(table) : idle;
    }
    return buffers;
  }

  private void forEach(GivenRows given, WriteBuffers.Input input, Consumer<Batch> action) {
    keepsBuffers &= given.size() <= Draft.MOST_TAIL_ROWS && given instanceof GivenRows.OnHeap;
    switch (given) {
      case GivenRows.OnHeap(HeapBatch rows, int from, int to) -> {
        HeapBatch.Reader reader = buffers().reader(input);
        for (reader.start(rows, from, to); reader.next(); ) {
          cancellation.check();
          action.accept(reader);
        }
      }
      case GivenRows.Cached(CachedTable cached) -> {
        TableSnapshot rows = cached.retain();
        try (BatchReader reader =
            rows.scan(IntStream.range(0, cached.schema().size()).boxed().toList(), List.of())
                .open(buffers().workspace)) {
          while (reader.next()) {
            cancellation.check();
            if (reader.batch().size() > 0) {
              action.accept(reader.batch());
            }
          }
        } finally {
          rows.release();
        }
      }
    }
  }

  /**
   * Adds rows with the table's columns. A primary key that the table has, or that comes twice, is
   * an error.
   */
  public void insert(GivenRows rows) {
    add(rows, false);
  }

  /** Adds rows, each in place of any that has its primary key. */
  public void upsert(GivenRows rows) {
    add(rows, true);
  }

  private void add(GivenRows rows, boolean replaces) {
    boolean few = rows.size() <= Draft.MOST_TAIL_ROWS;
    if (rows instanceof GivenRows.Cached(CachedTable cached)
        && (!few || draft.segments.count() == 0)) {
      adopt(cached);
    } else {
      forEach(rows, WriteBuffers.Input.ROWS, batch -> draft.store(batch, few));
    }
    draft.indexNewRows(replaces);
  }

  /** Makes the pages that a query's drivers wrote the table's own, without copying them. */
  private void adopt(CachedTable cached) {
    keepsBuffers = false;
    if (table.shape().mayRefuse(cached.schema())) {
      forEach(new GivenRows.Cached(cached), WriteBuffers.Input.ROWS, table.shape()::check);
    }
    TableSnapshot rows = cached.retain();
    draft.add(
        PagedRows.of(rows.store(), draft.segments.nextId(), table.storage.pinned(), rows::release));
    load =
        new LiveTable.Load(
            cached.estimatedRows(),
            IntStream.range(0, cached.schema().size()).mapToObj(cached::statistics).toList());
  }

  /** Deletes the rows that have some primary keys, and returns how many there were. */
  public long deleteKeys(GivenRows keys) {
    long before = draft.segments.liveRows();
    forEach(keys, WriteBuffers.Input.KEYS, draft::deleteKeys);
    return before - draft.segments.liveRows();
  }

  /**
   * Carries out the {@link RowAction}s of a query that read the table during this turn, and returns
   * how many rows they changed. Every row goes before any comes, so that keys can trade places.
   *
   * @param matchesOnce whether a row that comes twice is an error, as in MERGE
   */
  public long apply(GivenRows actions, boolean matchesOnce) {
    long before = draft.segments.liveRows();
    // A row that no clause changes must not come twice either, so those are marked in a copy.
    SegmentList matched =
        matchesOnce && actions.size() > 1 ? base.segments.next(draft.number) : null;
    long[] counts = new long[RowAction.values().length];
    forEach(actions, WriteBuffers.Input.ACTIONS, batch -> removeOld(batch, matched, counts));
    long removed = before - draft.segments.liveRows();
    long inserted = counts[RowAction.INSERT.code];
    long added = inserted + counts[RowAction.UPDATE.code];
    if (added > 0) {
      forEach(
          actions,
          WriteBuffers.Input.ACTIONS,
          batch -> storeNew(batch, added <= Draft.MOST_TAIL_ROWS));
      draft.indexNewRows(false);
    }
    return removed + inserted;
  }

  private void removeOld(Batch batch, @Nullable SegmentList matched, long[] counts) {
    long ids = batch.column(0).values();
    long actions = batch.column(1).values();
    for (int row = 0; row < batch.size(); row++) {
      int action = Raw.getInt(actions + 4L * row);
      long id = Raw.getLong(ids + 8L * row);
      counts[action]++;
      if (action == RowAction.INSERT.code) {
        continue;
      }
      if (matched != null
          && !matched.kill(
              matched.indexOf(id), matched.get(matched.indexOf(id)).rows.positionOf(id))) {
        throw new WeirException(
            ErrorCode.TOO_MANY_ROWS,
            "Several rows of the source match one row of "
                + table.shape().name()
                + ". Keep one source row for each, as with GROUP BY or row_number().");
      }
      if (action != RowAction.KEEP.code && draft.kill(id)) {
        dying.add(id);
      }
    }
    draft.unindex(dying, 0);
  }

  private void storeNew(Batch batch, boolean few) {
    WriteBuffers own = buffers();
    long actions = batch.column(1).values();
    long rows = own.selection.start(batch.size());
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      if (Raw.getInt(actions + 4L * row) >= RowAction.UPDATE.code) {
        Raw.putInt(rows + 4L * count++, row);
      }
    }
    if (count > 0) {
      draft.store(own.selected.filter(own.newValues.show(batch), own.selection.finish(count)), few);
    }
  }

  /** Deletes every row. */
  public void clear() {
    draft.dropSegments(draft.segments.count());
    load = new LiveTable.Load(0, List.of());
  }

  /** Deletes all but the rows that were written last. */
  public void keepNewest(long rows) {
    dropOldest(Math.max(0, draft.segments.liveRows() - rows));
  }

  /** Deletes the rows that were written first, or all if there are fewer. */
  public void dropOldest(long rows) {
    SegmentList segments = draft.segments;
    long kept = Math.max(0, segments.liveRows() - rows);
    int whole = 0;
    if (kept == 0 || draft.marks.indexes().isEmpty()) {
      for (long left = rows;
          whole < segments.count() && left >= segments.get(whole).liveRows();
          whole++) {
        left -= segments.get(whole).liveRows();
      }
    }
    if (whole > 0) {
      draft.dropSegments(whole);
    }
    for (int index = 0; segments.liveRows() > kept; index++) {
      int size = segments.get(index).size();
      for (int at = segments.get(index).nextLive(0);
          at < size && segments.liveRows() > kept;
          at = segments.get(index).nextLive(at)) {
        delete(segments.get(index).rows.idAt(at));
      }
    }
    draft.unindex(dying, 0);
  }

  private void delete(long id) {
    draft.kill(id);
    dying.add(id);
    if (dying.size() == IDS_AT_ONCE) {
      cancellation.check();
      draft.unindex(dying, 0);
    }
  }

  /**
   * Deletes the rows that are past an age now. Those with no time stay.
   *
   * @param mostPages how many pages to read
   * @return false if it left pages unread
   */
  public boolean expire(Retention retention, int mostPages) {
    StructType schema = table.shape().schema();
    int column = retention.column();
    long cutoff = retention.cutoff(schema, table.storage.clock().instant());
    int read = 0;
    try (Reservation memory = table.budget.reservation(table.budget.name());
        SegmentScan scan =
            new SegmentScan(
                schema,
                new int[] {column, schema.size()},
                Workspace.of(memory, table.storage.settings()))) {
      for (int index = 0; index < draft.segments.count(); index++) {
        Segment segment = draft.segments.get(index);
        if (!(segment.rows instanceof PagedRows paged)) {
          var _ = expire(scan.start(new Segment[] {segment}), cutoff);
        } else if (paged.leastTime(column) < cutoff) {
          if (read++ == mostPages) {
            break;
          }
          // Rows that this turn deletes count, since it may yet be abandoned.
          paged.noteLeastTime(column, expire(scan.start(new Segment[] {segment}), cutoff));
        }
      }
    }
    draft.unindex(dying, 0);
    return read <= mostPages;
  }

  /** Deletes the rows before a time, and returns the least time that the scan gave. */
  private long expire(SegmentScan scan, long cutoff) {
    long least = Long.MAX_VALUE;
    while (scan.next()) {
      cancellation.check();
      Vector times = scan.batch().column(0);
      long ids = scan.batch().column(1).values();
      for (int row = 0; row < scan.batch().size(); row++) {
        long time =
            times.isNull(row)
                ? Long.MAX_VALUE
                : Raw.get(times.values() + (long) row * times.width(), times.width());
        least = Math.min(least, time);
        if (time < cutoff) {
          delete(Raw.getLong(ids + 8L * row));
        }
      }
    }
    return least;
  }

  /** Returns the index of a name, in any case, or null. */
  public @Nullable TableIndex index(String name) {
    return draft.marks.indexes().stream()
        .filter(index -> !index.isKey() && index.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(null);
  }

  public void addIndex(String name, List<Integer> columns) {
    keepsBuffers = false;
    table.shape().requireComparable(columns);
    draft.addIndex(new TableIndex(name, List.copyOf(columns), false));
  }

  public void dropIndex(TableIndex index) {
    draft.dropIndex(index);
  }

  public Retention retention() {
    return draft.marks.retention();
  }

  public void setRetention(Retention retention) {
    draft.marks = new LiveVersion.Marks(draft.marks.indexes(), retention, draft.marks.position());
  }

  public void setPosition(String position) {
    draft.marks = new LiveVersion.Marks(draft.marks.indexes(), draft.marks.retention(), position);
  }

  /** Has the next rows go into a new tail, so that the present one can be compacted. */
  void closeTail() {
    draft.segments.closeTail();
    moved = true;
  }

  /** Takes over rows that compaction wrote. */
  void replace(Compacted compacted) {
    moved = true;
    draft.replace(compacted);
  }

  boolean hasIndexes() {
    return !draft.marks.indexes().isEmpty();
  }

  public void commit() {
    commit(null);
  }

  /** Commits once a broadcast table's hash table is built, under a session's limits. */
  public void commit(@Nullable Settings hashing) {
    if (draft.segments.liveRows() > retention().rows()) {
      keepNewest(retention().rows());
    }
    if (draft.rowsChanged || moved || !draft.marks.equals(base.marks())) {
      draft.publish(load, table.shape().isBroadcast() ? hashing : null);
      committed = true;
    }
  }

  @Override
  public void close() {
    try {
      if (!committed) {
        draft.abandon();
      }
      if (buffers != null && keepsBuffers) {
        table.idleBuffers.put(buffers);
      } else if (buffers != null) {
        buffers.close();
      }
    } finally {
      table.writerRunsQuery = false;
      table.turn.unlock();
      table.storage.leave(cancellation);
    }
    if (committed && !moved) {
      table.chores.changed(draft);
    }
  }
}
