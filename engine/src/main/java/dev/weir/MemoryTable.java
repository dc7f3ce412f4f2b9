package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.session.NamedTable;
import dev.weir.session.Session;
import dev.weir.session.TableDefinitions;
import dev.weir.session.snapshots.SnapshotFolder;
import dev.weir.tables.live.GivenRows;
import dev.weir.tables.live.LiveVersion;
import dev.weir.tables.live.Retention;
import dev.weir.tables.live.TableShape;
import dev.weir.tables.live.TableWriter;
import dev.weir.tables.memory.VersionedTable;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table that takes changes while queries read it. Each call is one change, which a query sees
 * whole or not at all, and which on failure changes nothing. Every session of the engine sees the
 * table by name, and SQL can change it too. Its rows count against the engine's memory, and spill
 * if that is short. Thread-safe.
 *
 * <p>Rows and keys go by position, and must have just the table's types.
 */
public final class MemoryTable implements AutoCloseable {
  private final NamedTable named;
  private final TableShape shape;
  private final List<Integer> allColumns;
  private final StructType keySchema;

  MemoryTable(NamedTable named) {
    this.named = named;
    shape = named.table().shape();
    allColumns = IntStream.range(0, shape.schema().size()).boxed().toList();
    keySchema = shape.schemaOf(shape.key());
  }

  /** Returns the columns. */
  public StructType schema() {
    return shape.schema();
  }

  /** Returns the columns of the primary key, which are none if there is no key. */
  public StructType keySchema() {
    return keySchema;
  }

  /** Returns the number of rows. */
  public long size() {
    return named.table().size();
  }

  /** Returns the rows that the table has whenever a query of it runs. */
  public DataFrame toDF() {
    return new DataFrame(named.session(), named.relation());
  }

  /** Makes a reader of rows by their primary key, which gives some columns or, given none, all. */
  public RowLookup lookup(String... columns) {
    named.requireOpen();
    requireKey();
    return new RowLookup(
        named,
        columns.length == 0 ? allColumns : Stream.of(columns).map(schema()::fieldIndex).toList());
  }

  /** Builds an index of some columns, as {@code CREATE INDEX} does. */
  public void createIndex(String name, String column, String... more) {
    named.requireWritable();
    var _ =
        new TableDefinitions(named.session())
            .createIndex(
                named.entry(),
                name,
                Stream.concat(Stream.of(column), Stream.of(more)).toList(),
                false);
  }

  /** Opens an appender. Any number may be open at once. */
  public Appender appender() {
    named.requireWritable();
    return new Appender(named);
  }

  /**
   * Adds a copy of a batch's rows.
   *
   * @throws WeirException {@code DUPLICATE_KEY} if the table has a row's key, or two rows have one
   */
  public void append(ColumnBatch batch) {
    GivenRows given = rowsOf(batch);
    named.write(writer -> writer.insert(given));
  }

  /** Adds the rows of a query, as {@link #append(ColumnBatch)} does. */
  public void append(DataFrame rows) {
    write(rows, allColumns, TableWriter::insert, false);
  }

  /** Adds rows, each in place of any with its primary key. Of two with one key, the later stays. */
  public void upsert(ColumnBatch rows) {
    requireKey();
    GivenRows given = rowsOf(rows);
    named.write(writer -> writer.upsert(given));
  }

  /** Adds or replaces the rows of a query, in its order, as {@link #upsert(ColumnBatch)} does. */
  public void upsert(DataFrame rows) {
    requireKey();
    write(rows, allColumns, TableWriter::upsert, false);
  }

  /** Deletes the rows that have some primary keys. A key that is absent is ignored. */
  public void delete(ColumnBatch keys) {
    GivenRows given = keysOf(keys);
    named.write(writer -> writer.deleteKeys(given));
  }

  /** Deletes the rows whose primary keys a query gives. */
  public void delete(DataFrame keys) {
    requireKey();
    write(keys, shape.key(), TableWriter::deleteKeys, false);
  }

  /** Deletes some keys and then adds or replaces some rows, as one change. */
  void update(ColumnBatch upserts, ColumnBatch deletedKeys) {
    GivenRows rows = rowsOf(upserts);
    GivenRows keys = keysOf(deletedKeys);
    named.write(writer -> {
      writer.deleteKeys(keys);
      writer.upsert(rows);
    });
  }

  /** Makes an empty list of upserts and deletes, to {@link #apply}. */
  public ChangeBatch newChanges() {
    requireKey();
    return new ChangeBatch(schema(), keySchema);
  }

  /**
   * Makes some changes in their order, as one. They are left as they are, to be cleared and filled
   * again.
   */
  public void apply(ChangeBatch changes) {
    HeapBatch rows = rowsOf(changes.upserts).rows();
    HeapBatch keys = keysOf(changes.deletes).rows();
    named.write(writer -> changes.writeTo(writer, rows, keys));
  }

  /** Puts the rows of a query in place of all the table's. */
  public void replace(DataFrame rows) {
    write(
        rows,
        allColumns,
        (writer, given) -> {
          writer.clear();
          writer.insert(given);
        },
        true);
  }

  private GivenRows.OnHeap rowsOf(ColumnBatch batch) {
    return new GivenRows.OnHeap(named.fitted(batch.rowsFor(schema()), allColumns));
  }

  private GivenRows.OnHeap keysOf(ColumnBatch batch) {
    requireKey();
    return new GivenRows.OnHeap(named.fitted(batch.rowsFor(keySchema), shape.key()));
  }

  private void requireKey() {
    if (shape.key().isEmpty()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "The table " + shape.name() + " has no primary key.");
    }
  }

  private void write(
      DataFrame rows,
      List<Integer> columns,
      BiConsumer<TableWriter, GivenRows> work,
      boolean hashes) {
    Session session = named.session();
    if (!rows.session.engine().equals(session.engine())) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "DataFrames of different engines cannot be combined.");
    }
    ColumnBatch.requireTypes(rows.schema(), shape.schemaOf(columns), _ -> false);
    var _ =
        named.write(
            rows.relation(),
            columns,
            (writer, given) -> {
              work.accept(writer, given);
              writer.commit(hashes ? session.settings() : null);
              return given.size();
            });
  }

  /**
   * Drops the oldest rows, or all if there are fewer. A row that was updated is as old as its
   * update.
   */
  public void dropOldest(long rows) {
    long count = Retention.ALL.withRows(rows).rows();
    named.write(writer -> writer.dropOldest(count));
  }

  /** Drops all but the newest rows. */
  public void keepNewest(long rows) {
    long count = Retention.ALL.withRows(rows).rows();
    named.write(writer -> writer.keepNewest(count));
  }

  /**
   * Drops the rows whose date or timestamp in a column is further behind the clock than some age.
   */
  public void keepNewest(String column, Duration age) {
    Retention once = Retention.ALL.withAge(schema(), column, age);
    named.write(writer -> writer.expire(once, Integer.MAX_VALUE));
  }

  /** Has every change from now on drop all but the newest rows. */
  public void retain(long rows) {
    named.write(writer -> writer.setRetention(writer.retention().withRows(rows)));
  }

  /** Does {@link #keepNewest(String, Duration)} now, and then in the background every second. */
  public void retain(String column, Duration age) {
    named.write(writer -> {
      writer.setRetention(writer.retention().withAge(schema(), column, age));
      var _ = writer.expire(writer.retention(), Integer.MAX_VALUE);
    });
  }

  /** Ends retention by count and by time. */
  public void retainAll() {
    named.write(writer -> writer.setRetention(Retention.ALL));
  }

  /**
   * Frees the room of every dead row now, on this thread. Otherwise that is done in the background,
   * once a page has many.
   */
  public void compact() {
    named.requireWritable();
    named.table().compact();
  }

  /**
   * Returns the last position that came with a {@link ChangeBatch}, or that a snapshot restored.
   */
  public Optional<String> position() {
    LiveVersion version = named.table().retain();
    version.release();
    return Optional.ofNullable(version.position());
  }

  /**
   * Writes the table as it is now to a folder, in place of any snapshot there, while writers go on.
   * It carries the {@link #position} of just those rows. On failure the earlier snapshot stays
   * whole.
   */
  public void snapshot(Path folder) {
    named.requireOpen();
    new SnapshotFolder(named.session(), folder).write(named.entry(), null);
  }

  /**
   * Writes a snapshot that carries some position. Changes that are made meanwhile may be in it too.
   */
  public void snapshot(Path folder, String position) {
    named.requireOpen();
    new SnapshotFolder(named.session(), folder)
        .write(named.entry(), Objects.requireNonNull(position));
  }

  VersionedTable held() {
    return named.table().view().withoutIndexes();
  }

  /**
   * Drops the table, and frees its rows once the queries that are reading them have ended. A handle
   * from {@link Weir#memoryTable} closes only itself.
   */
  @Override
  public void close() {
    named.close();
  }
}
