package dev.weir.tables.live;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongArrayList;
import dev.weir.core.Cancellation;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.tables.Table;
import dev.weir.tables.TableIndex;
import dev.weir.tables.index.Garbage;
import dev.weir.tables.index.IndexKey;
import dev.weir.tables.index.IndexTree;
import dev.weir.tables.index.KeyColumns;
import dev.weir.tables.index.LeafSorter;
import dev.weir.tables.index.TreeEditor;
import dev.weir.tables.segments.Compacted;
import dev.weir.tables.segments.CompactionPolicy;
import dev.weir.tables.segments.PageBuilder;
import dev.weir.tables.segments.PagedRows;
import dev.weir.tables.segments.RowFetcher;
import dev.weir.tables.segments.Segment;
import dev.weir.tables.segments.SegmentList;
import dev.weir.tables.segments.SegmentRows;
import dev.weir.tables.segments.SegmentScan;
import dev.weir.tables.segments.TailRows;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The next version of a table, while it is being written. It keeps the rows and the indexes in
 * step, and knows what to free if it is published and if it is not.
 */
final class Draft {
  /** More rows than this go straight into pages. */
  static final int MOST_TAIL_ROWS = 1024;

  /**
   * Once this many keys have come out of order, and this many are left, sorting them first is
   * quicker.
   */
  private static final int MOST_OUT_OF_ORDER = 4096;

  private static final int LEAST_SORTED_ROWS = 1 << 17;

  /** Enough that each is a short task for a worker. */
  private static final int MOST_SORTED_PARTS = 64;

  final SegmentList segments;
  final long number;
  LiveVersion.Marks marks;
  boolean rowsChanged;
  boolean needsCompaction;
  boolean killedInPage;

  private final LiveTable table;
  private final LiveVersion base;
  private final Cancellation cancellation;
  private final @Nullable KeySorter sorter;
  private final Supplier<WriteBuffers> buffers;
  private final List<TreeEditor> editors = new ArrayList<>(2);

  /** What the earlier versions alone will have, and what this one alone has. */
  private final List<Garbage> dropped = new ArrayList<>(4);

  private final List<Garbage> made = new ArrayList<>();
  private @Nullable PageBuilder pages;
  private boolean hasDeadSegment;

  /** The first of the rows that are stored, and not yet in the indexes. */
  private long firstNewId;

  Draft(
      LiveTable table,
      LiveVersion base,
      Cancellation cancellation,
      @Nullable KeySorter sorter,
      Supplier<WriteBuffers> buffers) {
    this.table = table;
    this.base = base;
    this.cancellation = cancellation;
    this.sorter = sorter;
    this.buffers = buffers;
    number = base.number + 1;
    segments = base.segments.next(number);
    firstNewId = segments.nextId();
    marks = base.marks();
    for (IndexTree tree : base.trees) {
      editors.add(new TreeEditor(tree, number));
    }
  }

  /** Stores a batch of rows, which must then be {@linkplain #indexNewRows indexed}. */
  void store(Batch batch, boolean isOneOfFew) {
    table.shape().check(batch);
    rowsChanged = true;
    if (pages == null
        && isOneOfFew
        && tryTail(buffers.get().encoder().encode(batch), batch.size())) {
      return;
    }
    pages = pages == null ? table.newPages() : pages;
    pages.add(batch);
  }

  private boolean tryTail(long rows, int count) {
    TailRows tail = segments.openTail();
    if (tail == null || !tail.tryPut(tail.positionOf(segments.nextId()), rows, count)) {
      tail =
          TailRows.open(
              table.tailLayout(),
              rows,
              count,
              segments.nextId(),
              table.tailBytes,
              table.budget,
              table.storage.pinned());
      if (tail == null) {
        return false;
      }
      table.tailBytes = tail.bytes();
      add(List.of(tail));
      var _ = tail.tryPut(0, rows, count);
    }
    segments.growTail(count);
    return true;
  }

  /** Takes over rows whose ids start at the next. */
  void add(List<? extends SegmentRows> rows) {
    rows.forEach(each -> made.add(Garbage.of(number, each::free)));
    segments.add(rows);
    rowsChanged = true;
    needsCompaction |= segments.count() > 1;
  }

  /**
   * Puts the rows that were stored in every index.
   *
   * @param replaces whether a row takes the place of any with its primary key, or else is refused
   */
  void indexNewRows(boolean replaces) {
    if (pages != null) {
      add(pages.finish(segments.nextId()));
      pages = null;
    }
    long first = firstNewId;
    firstNewId = segments.nextId();
    for (int at = 0; at < editors.size() && first < firstNewId; at++) {
      fill(at, first, replaces);
    }
  }

  /** Puts the live rows from an id on in one index. */
  private void fill(int index, long first, boolean replaces) {
    TreeEditor editor = editors.get(index);
    WriteBuffers.Keys reader = buffers.get().keys(marks.indexes().get(index));
    long before = editor.outOfOrder();
    long done = first;
    boolean wasBlank = editor.isBlank();
    try (SegmentScan scan = reader.scan.start(segments, first)) {
      while (scan.next()) {

        if (sorter != null
            && editor.outOfOrder() - before > MOST_OUT_OF_ORDER
            && segments.nextId() - done >= LEAST_SORTED_ROWS) {
          scan.close();
          if (wasBlank) {
            // Then every key goes at the end, which is quickest and fills the nodes.
            editor.restart();
            done = first;
            if (reader.keys.wereIntegers() && trySortInLeaves(editor, reader, first)) {
              return;
            }
          }
          fillSorted(index, reader, first, done, replaces);
          return;
        }
        done = Math.max(done, put(index, reader, scan.batch(), first, done, replaces));
      }
    }
  }

  private boolean trySortInLeaves(TreeEditor editor, WriteBuffers.Keys reader, long first) {
    try (Reservation memory = table.budget.reservation(table.budget.name())) {
      return new LeafSorter(
              editor, parts(reader, first), memory, table.storage.workers(), cancellation)
          .tryFill();
    }
  }

  /** Returns the keys of the segments from that of an id on. */
  private List<LeafSorter.Part> parts(WriteBuffers.Keys reader, long first) {
    int from = segments.indexOf(first);
    int all = segments.count() - from;
    int count = Math.min(all, MOST_SORTED_PARTS);
    return IntStream.range(0, count)
        .mapToObj(at ->
            part(
                reader,
                Arrays.copyOfRange(
                    segments.all(), from + at * all / count, from + (at + 1) * all / count)))
        .toList();
  }

  private LeafSorter.Part part(WriteBuffers.Keys reader, Segment[] own) {
    return consumer -> {
      Workspace workspace = table.newWorkspace();
      try (Reservation _ = workspace.reservation();
          SegmentScan scan =
              new SegmentScan(table.shape().schema(), LiveScan.array(reader.columns), workspace)) {
        for (scan.start(own); scan.next(); ) {
          cancellation.check();
          consumer.accept(scan.batch());
        }
      }
    };
  }

  private void fillSorted(
      int index, WriteBuffers.Keys reader, long first, long done, boolean replaces) {
    // The sort has read every row before it gives one, so rows may die as it does.
    Table rest =
        new NumberedRows(
            table, Arrays.copyOfRange(segments.all(), segments.indexOf(done), segments.count()));
    boolean idsMatter = replaces || !reader.index.isKey();
    requireNonNull(sorter)
        .sort(
            rest,
            reader.columns,
            reader.columns.size() - (idsMatter ? 0 : 1),
            batch -> put(index, reader, batch, first, done, replaces));
  }

  /**
   * Puts a batch of keys and ids in an index, and returns the id after its last.
   *
   * @param first the first row that no other index has yet
   * @param done the first row that this one does not have
   */
  private long put(
      int index, WriteBuffers.Keys reader, Batch batch, long first, long done, boolean replaces) {
    cancellation.check();
    TreeEditor editor = editors.get(index);
    KeyColumns keys = reader.keys;
    keys.show(batch);
    long ids = batch.column(batch.columnCount() - 1).values();
    boolean isKey = reader.index.isKey();
    LongArrayList replaced = null;
    for (int row = 0; (row = editor.append(keys, ids, row, done)) < batch.size(); row++) {
      long id = Raw.getLong(ids + 8L * row);
      if (isKey && keys.hasNull(row)) {
        throw new WeirException(
            ErrorCode.DUPLICATE_KEY, "A key of the table " + table.shape().name() + " is null.");
      }
      long earlier = id < done ? IndexTree.NONE : editor.put(keys.of(row), id);
      if (earlier != IndexTree.NONE) {
        if (!replaces) {
          throw new WeirException(
              ErrorCode.DUPLICATE_KEY,
              "The table %s would have 2 rows with the key %s."
                  .formatted(table.shape().name(), keys.describe(row)));
        }
        kill(earlier);
        if (earlier < first && editors.size() > 1) {
          replaced = replaced == null ? new LongArrayList() : replaced;
          replaced.add(earlier);
        }
      }
    }
    if (replaced != null) {
      unindex(replaced, 1);
    }
    return batch.size() == 0 ? 0 : Raw.getLong(ids + 8L * (batch.size() - 1)) + 1;
  }

  /**
   * Marks a row dead, and returns false if it already was. The caller takes it out of the indexes.
   */
  boolean kill(long id) {
    int index = segments.indexOf(id);
    boolean wasLive = segments.kill(index, segments.get(index).rows.positionOf(id));
    rowsChanged = true;
    hasDeadSegment |= segments.get(index).liveRows() == 0;
    if (segments.get(index).rows instanceof PagedRows) {
      killedInPage = true;
      needsCompaction |= CompactionPolicy.hasTooManyDead(segments, index);
    }
    return wasLive;
  }

  /** Takes some rows out of the indexes from one on, and empties the list. */
  void unindex(LongArrayList ids, int firstIndex) {
    Arrays.sort(ids.buffer, 0, ids.size());
    for (int index = firstIndex; index < editors.size() && !ids.isEmpty(); index++) {
      WriteBuffers.Keys reader = buffers.get().keys(marks.indexes().get(index));
      try (RowFetcher fetcher = reader.fetcher) {
        for (int at = 0; at < ids.size(); ) {
          Batch batch = fetcher.show(segments, ids.buffer, at, ids.size());
          reader.keys.show(batch);
          for (int row = 0; row < batch.size(); row++) {
            editors.get(index).remove(reader.keys.of(row), ids.get(at++));
          }
        }
      }
    }
    ids.elementsCount = 0;
  }

  /** Deletes the rows that have the primary keys of a batch, and returns how many there were. */
  int deleteKeys(Batch batch) {
    WriteBuffers own = buffers.get();
    KeyColumns keys = own.keys(marks.indexes().getFirst()).keys;
    keys.show(batch);
    TreeEditor editor = editors.getFirst();
    LongArrayList ids = new LongArrayList();
    for (int row = 0; row < batch.size(); row++) {
      IndexKey key = keys.of(row);
      long id = own.cursor.find(editor.tree(), key);
      if (id != IndexTree.NONE) {
        editor.remove(key, id);
        kill(id);
        ids.add(id);
      }
    }
    int count = ids.size();
    unindex(ids, 1);
    return count;
  }

  /** Drops the first segments of a table that has no index, or all of any table. */
  void dropSegments(int count) {
    for (int at = 0; at < count; at++) {
      drop(segments.get(at));
    }
    segments.replace(0, count, List.of());
    rowsChanged = true;
    for (int at = 0; at < editors.size(); at++) {
      dropped.add(editors.get(at).tree().asGarbage());
      abandonLater(editors.set(at, newIndex(marks.indexes().get(at))));
    }
  }

  private void abandonLater(TreeEditor editor) {
    made.add(Garbage.of(number, editor::abandon));
  }

  private void drop(Segment segment) {
    dropped.add(Garbage.of(segment.born, segment.rows::free));
  }

  private TreeEditor newIndex(TableIndex index) {
    IndexTree empty = table.emptyTree(index, number);
    made.add(empty.asGarbage());
    return new TreeEditor(empty, number);
  }

  void addIndex(TableIndex index) {
    editors.add(newIndex(index));
    setIndexes(Stream.concat(marks.indexes().stream(), Stream.of(index)).toList());
    if (segments.count() > 0) {
      fill(editors.size() - 1, segments.get(0).rows.firstId(), false);
    }
  }

  void dropIndex(TableIndex index) {
    TreeEditor editor = editors.remove(marks.indexes().indexOf(index));
    dropped.add(editor.tree().asGarbage());
    abandonLater(editor);
    setIndexes(marks.indexes().stream().filter(other -> !other.equals(index)).toList());
  }

  private void setIndexes(List<TableIndex> indexes) {
    marks = new LiveVersion.Marks(indexes, marks.retention(), marks.position());
  }

  /** Takes over rows that compaction wrote. */
  void replace(Compacted compacted) {
    compacted.outputs().forEach(each -> made.add(Garbage.of(number, each::free)));
    compacted.applyTo(segments, this::drop);
    hasDeadSegment = true;
  }

  /**
   * Makes this the table's present version.
   *
   * @param hashing the settings under which to build a broadcast table's hash table first, if any
   */
  void publish(LiveTable.@Nullable Load load, @Nullable Settings hashing) {
    if (hasDeadSegment) {
      segments.removeDead(this::drop);
    }
    IndexTree[] trees = new IndexTree[editors.size()];
    for (int at = 0; at < trees.length; at++) {
      trees[at] = editors.get(at).tree();
      dropped.add(editors.get(at).garbage());
    }
    LiveVersion next =
        new LiveVersion(
            table,
            number,
            segments,
            trees,
            rowsChanged ? new Contents(number) : base.contents,
            marks);
    if (rowsChanged) {
      dropped.add(base.contents);
      if (hashing != null) {
        next.contents.build(next, true, hashing);
      }
    }
    table.publish(base, next, dropped, load);
  }

  /** Frees all that was made for this version. */
  void abandon() {
    if (pages != null) {
      pages.close();
    }
    editors.forEach(TreeEditor::abandon);
    made.forEach(each -> each.freeNewerThan(-1));
  }
}
