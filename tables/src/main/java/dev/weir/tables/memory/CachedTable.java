package dev.weir.tables.memory;

import dev.weir.memory.Page;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.Layout;
import dev.weir.types.StructType;
import java.util.List;

/** A query's rows, kept as a table that never changes. */
public final class CachedTable implements VersionedTable, OwnedTable {
  private final String name;

  private final StructType schema;
  private final Layout layout;
  private final List<ColumnStatistics> statistics;
  private final long rowCount;
  private final long bytes;
  private final long pageBytes;
  private final Versions<TableSnapshot> versions;

  public CachedTable(String name, RowStore rows, Layout layout, List<ColumnStatistics> statistics) {
    this.layout = layout;
    this.statistics = statistics;
    this.name = name;

    BatchStore store = rows.store();
    schema = store.exactSchema();
    rowCount = store.rows();
    bytes = store.bytes();
    pageBytes = Math.min(store.pageBytes(), Page.sizeFor(bytes));
    versions =
        new Versions<>(
            "The cache of " + name,
            new TableSnapshot(this, store.range(0, Long.MAX_VALUE), store, null, rows::close));
  }

  /** Returns the size of the stored rows. */
  public long bytes() {
    return bytes;
  }

  @Override
  public String name() {
    return "cached " + name;
  }

  /** Returns the query's columns, with only those that do hold a null marked as nullable. */
  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public long estimatedRows() {
    return rowCount;
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return statistics.get(column);
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return pageBytes;
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public TableSnapshot retain() {
    return versions.retain();
  }

  @Override
  public void close() {
    versions.close();
  }
}
