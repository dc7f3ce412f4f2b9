package dev.weir.tables.memory;

import dev.weir.memory.Page;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.Layout;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchWriter;
import java.util.List;
import java.util.stream.IntStream;

/** A query's rows, kept as a table that never changes. */
public final class CachedTable implements VersionedTable, OwnedTable {
  private final String name;

  private final StructType schema;
  private final Layout layout;
  private final List<ColumnStatistics> statistics;
  private final long rowCount;
  private final long bytes;
  private final long pageBytes;
  private final Versions versions;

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
        new Versions(
            "The cache of " + name,
            new TableSnapshot(this, store.range(0, Long.MAX_VALUE), store, null, rows::close));
  }

  /**
   * Copies the rows of a few small tables, in order, into one, on the calling thread. A query of
   * their union would keep each of their pages apart, however few rows it had.
   *
   * @param schema the columns, as general as those of any of the tables
   */
  public static CachedTable concatenate(
      String name, StructType schema, List<CachedTable> tables, TableStorage storage) {
    return storage.withBudget(
        "Inserting into " + name,
        budget -> {
          RowStore rows = storage.newRows("The cache of " + name, schema);
          try {
            Workspace workspace =
                Workspace.of(budget.reservation(budget.name()), storage.settings());
            StatisticsSink sink = new StatisticsSink(schema, rows.store(), workspace);
            BatchWriter writer = sink.open(workspace);
            tables.forEach(table -> table.copyTo(writer, workspace));
            writer.finish();
            return new CachedTable(name, rows, Layout.NONE, sink.statistics(rows.store().rows()));
          } catch (RuntimeException | Error e) {
            rows.close();
            throw e;
          }
        });
  }

  private void copyTo(BatchWriter writer, Workspace workspace) {
    TableSnapshot snapshot = retain();
    try (BatchReader reader =
        snapshot.rows().scan(IntStream.range(0, schema.size()).toArray()).open(workspace)) {
      while (reader.next()) {
        writer.write(reader.batch(), 0);
      }
    } finally {
      snapshot.release();
    }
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
  public long version() {
    return 0;
  }

  @Override
  public void close() {
    versions.close();
  }
}
