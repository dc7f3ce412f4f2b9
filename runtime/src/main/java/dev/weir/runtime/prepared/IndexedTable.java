package dev.weir.runtime.prepared;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.operators.join.JoinSpec;
import dev.weir.operators.join.SharedTable;
import dev.weir.runtime.resources.Resources;
import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.memory.CachedTable;
import dev.weir.tables.memory.TableSnapshot;
import dev.weir.tables.memory.VersionedTable;
import dev.weir.tables.memory.Versions;
import dev.weir.types.StructType;
import java.util.List;

/** Rows with a hash table by their unique keys, which are replaced together. Thread-safe. */
public final class IndexedTable implements VersionedTable {
  private final Resources resources;
  private final String name;
  private final StructType schema;
  private final List<Integer> keys;
  private final Versions versions;
  private volatile CachedTable latest;

  /** Takes over the first rows, as {@link #replace} does. */
  public IndexedTable(
      Resources resources,
      String name,
      StructType schema,
      List<Integer> keys,
      CachedTable rows,
      Settings settings) {
    this.resources = resources;
    this.name = name;
    this.schema = schema;
    this.keys = keys;
    latest = rows;
    versions = new Versions("The table " + name, index(rows, settings));
  }

  /**
   * Takes over some rows as the next version. On failure it closes them, and nothing changes.
   *
   * @throws WeirException {@code DUPLICATE_KEY} if a key is null or repeats
   */
  public void replace(CachedTable rows, Settings settings) {
    versions.replace(index(rows, settings));
    latest = rows;
  }

  private TableSnapshot index(CachedTable cached, Settings settings) {
    TableSnapshot rows;
    try (cached) {
      rows = cached.retain();
    }
    try {
      SharedTable table =
          resources.keepTable(
              "The table " + name,
              rows.rows(),
              JoinSpec.lookup(
                  schema, keys.stream().map(key -> new JoinKey(key, key, false)).toList()),
              false,
              true,
              settings);
      if (table.uniqueRows() != rows.estimatedRows()) {
        table.close();
        throw new WeirException(
            ErrorCode.DUPLICATE_KEY,
            "A key of the broadcast table " + name + " is null, or comes more than once.");
      }
      return new TableSnapshot(
          this,
          rows.rows(),
          null,
          table,
          () -> {
            table.close();
            rows.release();
          });
    } catch (RuntimeException | Error e) {
      rows.release();
      throw e;
    }
  }

  @Override
  public TableSnapshot retain() {
    return versions.retain();
  }

  @Override
  public long version() {
    return versions.changes();
  }

  @Override
  public String name() {
    return "broadcast table " + name;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public long estimatedRows() {
    return versions.rows();
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return latest.statistics(column);
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return latest.readerBytes(columns);
  }

  @Override
  public List<Integer> indexColumns() {
    return keys;
  }

  @Override
  public void close() {
    versions.close();
  }
}
