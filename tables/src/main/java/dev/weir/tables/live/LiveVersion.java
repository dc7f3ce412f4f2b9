package dev.weir.tables.live;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.tables.ScanBounds;
import dev.weir.tables.Table;
import dev.weir.tables.TableIndex;
import dev.weir.tables.index.Garbage;
import dev.weir.tables.index.IndexTree;
import dev.weir.tables.memory.PageRanges;
import dev.weir.tables.memory.TableVersion;
import dev.weir.tables.segments.Segment;
import dev.weir.tables.segments.SegmentList;
import dev.weir.tables.segments.SegmentScan;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One version of a {@link LiveTable}: its rows and its indexes, which never change. A scan may name
 * one column past the last, for the rows' ids. Thread-safe.
 */
public final class LiveVersion implements TableVersion {
  final LiveTable table;
  final long number;
  final SegmentList segments;
  final IndexTree[] trees;
  final Contents contents;
  private final Marks marks;

  /** Its table counts as a holder until it has another version. */
  final AtomicInteger holders = new AtomicInteger(1);

  // Guarded by the table's VersionChain.
  @Nullable LiveVersion older;
  @Nullable LiveVersion newer;
  @Nullable List<Garbage> garbage;

  /**
   * What a version says of its rows.
   *
   * @param position the caller's own mark of how far its changes have come
   */
  record Marks(List<TableIndex> indexes, Retention retention, @Nullable String position) {}

  LiveVersion(
      LiveTable table,
      long number,
      SegmentList segments,
      IndexTree[] trees,
      Contents contents,
      Marks marks) {
    this.table = table;
    this.number = number;
    this.segments = segments;
    this.trees = trees;
    this.contents = contents;
    this.marks = marks;
  }

  @Override
  public boolean tryRetain() {
    for (int count = holders.get(); count > 0; count = holders.get()) {
      if (holders.compareAndSet(count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void release() {
    if (holders.decrementAndGet() == 0) {
      table.chain.reclaim(this);
    }
  }

  @Override
  public Object contents() {
    return contents;
  }

  Marks marks() {
    return marks;
  }

  public @Nullable String position() {
    return marks.position();
  }

  public Retention retention() {
    return marks.retention();
  }

  @Override
  public List<TableIndex> indexes() {
    return marks.indexes();
  }

  public SegmentList segments() {
    return segments;
  }

  public IndexTree tree(TableIndex index) {
    for (IndexTree tree : trees) {
      if (tree.definition().equals(index)) {
        return tree;
      }
    }
    throw indexDropped(name());
  }

  static WeirException indexDropped(String table) {
    return new WeirException(ErrorCode.CLOSED, "An index of " + table + " has been dropped.");
  }

  /** Returns a broadcast table's hash table, if it has one now. */
  public <T> @Nullable T hashTable(Class<T> form) {
    return form.cast(contents.hashTable());
  }

  /**
   * Builds a broadcast table's hash table on this thread, if some more lookups make that
   * worthwhile.
   */
  public void expectProbes(long rows) {
    if (contents.comesDue(rows, estimatedRows())) {
      contents.build(this, false, table.storage.settings());
    }
  }

  /** Is like {@link #expectProbes}, but leaves the building to another thread. */
  public void noteProbes(long rows) {
    if (contents.comesDue(rows, estimatedRows())) {
      table.chores.buildHashTable(contents);
    }
  }

  /**
   * Returns the rows followed by their ids, which the scan of a plan knows them to be sorted by.
   */
  public Table inOrder() {
    return new NumberedRows(table, segments.all());
  }

  @Override
  public String name() {
    return table.shape().name();
  }

  @Override
  public StructType schema() {
    return table.shape().schema();
  }

  @Override
  public long estimatedRows() {
    return segments.liveRows();
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return table.readerBytes();
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters) {
    return SegmentScan.source(schema(), LiveScan.array(columns), needed(columns, filters));
  }

  Segment[] needed(List<Integer> columns, List<Expression> filters) {
    return filters.isEmpty() || segments.count() < 2
        ? segments.all()
        : segments.needed(new PageRanges(schema(), columns, filters));
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters, ScanBounds bounds) {
    return LiveScan.source(this, columns, filters, bounds);
  }
}
