package dev.weir;

import dev.weir.planner.syntax.Statement;
import dev.weir.session.NamedTable;
import dev.weir.session.Session;
import dev.weir.session.StoredTable;
import dev.weir.session.TableDefinitions;
import dev.weir.types.StructType;
import java.util.List;

/**
 * A {@link MemoryTable} that also keeps a hash table by its primary key, which every join on that
 * key shares. Keys are unique and never null. Thread-safe.
 */
public final class BroadcastTable implements AutoCloseable {
  private final MemoryTable table;

  BroadcastTable(Session session, String name, DataFrame rows, List<String> keys) {
    StructType schema = rows.schema();
    List<Statement.Column> columns =
        schema.fields().stream().map(field -> new Statement.Column(field.asNullable())).toList();
    List<String> key =
        keys.stream()
            .map(schema::fieldIndex)
            .distinct()
            .map(at -> schema.field(at).name())
            .toList();
    StoredTable made =
        new TableDefinitions(session)
            .create(
                name,
                columns,
                key,
                true,
                empty -> new MemoryTable(new NamedTable(session, empty, false)).replace(rows));
    table = new MemoryTable(new NamedTable(session, made, true));
  }

  /** Returns the same table, for lookups, indexes and snapshots. */
  public MemoryTable asMemoryTable() {
    return table;
  }

  /** Returns the columns, all of them nullable. */
  public StructType schema() {
    return table.schema();
  }

  /** Returns the number of rows. */
  public long size() {
    return table.size();
  }

  /** Returns the rows that the table has whenever a query of it runs. */
  public DataFrame toDF() {
    return table.toDF();
  }

  /**
   * Makes some rows of the same types the next version, and builds their hash table. On failure
   * nothing changes.
   */
  public void replace(DataFrame rows) {
    table.replace(rows);
  }

  /**
   * Deletes some keys and then adds or replaces some rows, as one new version.
   *
   * @param deletedKeys has just the key columns; a key that is absent is ignored
   */
  public void update(ColumnBatch upserts, ColumnBatch deletedKeys) {
    table.update(upserts, deletedKeys);
  }

  /** Adds or replaces some rows, as one new version. Of two with one key, the later stays. */
  public void upsert(ColumnBatch rows) {
    table.upsert(rows);
  }

  /** Deletes some keys, as one new version. */
  public void delete(ColumnBatch deletedKeys) {
    table.delete(deletedKeys);
  }

  /** Drops the table, and frees it once the queries that are reading it have ended. */
  @Override
  public void close() {
    table.close();
  }
}
