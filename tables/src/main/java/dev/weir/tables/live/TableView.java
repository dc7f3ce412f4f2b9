package dev.weir.tables.live;

import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.TableIndex;
import dev.weir.tables.memory.VersionedTable;
import dev.weir.types.StructType;
import java.util.List;

/**
 * A live table as plans see it, with the indexes that it had when they were made.
 *
 * @param hasRowIds whether the rows' ids are its last column. They hold only while it is being
 *     written
 */
public record TableView(
    LiveTable table, StructType schema, List<TableIndex> indexes, boolean hasRowIds)
    implements VersionedTable {
  public TableView withRowIds() {
    return new TableView(table, table.shape().withRowIds(), indexes, true);
  }

  public TableView withoutIndexes() {
    return new TableView(table, schema, List.of(), hasRowIds);
  }

  /**
   * Fails with {@code CLOSED} if an index has been dropped, upon which the query is planned again.
   */
  @Override
  public LiveVersion retain() {
    LiveVersion version = table.retain();
    if (!indexes.equals(version.indexes()) && !version.indexes().containsAll(indexes)) {
      version.release();
      throw LiveVersion.indexDropped(name());
    }
    return version;
  }

  @Override
  public Object identity() {
    return table;
  }

  @Override
  public String name() {
    return (table.shape().isBroadcast() ? "broadcast table " : "") + table.shape().name();
  }

  @Override
  public long estimatedRows() {
    return table.size();
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return table.statistics(column);
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return table.readerBytes();
  }

  @Override
  public boolean hasAskedOrder() {
    return table.hasAskedOrder();
  }

  @Override
  public boolean isBroadcast() {
    return table.shape().isBroadcast() && !hasRowIds && !indexes.isEmpty();
  }
}
