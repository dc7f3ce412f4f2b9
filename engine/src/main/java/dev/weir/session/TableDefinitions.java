package dev.weir.session;

import dev.weir.core.NearMatch;
import dev.weir.core.SettingParsers;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.Options;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.changes.InsertedRows;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.warehouse.QualifiedName;
import dev.weir.tables.TableIndex;
import dev.weir.tables.live.GivenRows;
import dev.weir.tables.live.Retention;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes and drops tables and their indexes, which every session of the engine sees. */
public record TableDefinitions(Session session) {
  private static final String ROWS = "retention.rows";
  private static final String COLUMN = "retention.column";
  private static final String AGE = "retention.age";

  /** Returns the engine's tables, for a session that may change them. */
  public Map<String, StoredTable> tables(Position position) {
    if (session.settings().get(Settings.READ_ONLY)) {
      throw position.error(ErrorCode.ACCESS_DENIED, "A read-only session cannot change tables.");
    }
    return session.tables();
  }

  /** Returns a table that the session may change. */
  StoredTable target(TableName name) {
    var _ = tables(name.position());
    SessionCatalog catalog = session.catalog();
    return catalog
        .table(name)
        .orElseThrow(() ->
            !catalog.exists(name)
                ? catalog.unknown(name)
                : new FileTables(session).find(name).isPresent()
                    ? name.error(
                        ErrorCode.INVALID_QUERY,
                        "`%s` is a table of files, and this needs one in memory.")
                    : name.error(
                        ErrorCode.INVALID_QUERY, "`%s` is a view, which cannot be changed."));
  }

  /** Makes a table in memory. */
  public void create(Statement.CreateTable create) {
    Position position = create.name().position();
    Map<String, StoredTable> tables = tables(position);
    String name = session.catalog().qualify(create.name()).inMemory();
    String key = SessionCatalog.key(name);
    if (create.ifTaken() != Statement.IfTaken.REPLACE && tables.containsKey(key)) {
      taken(create);
      return;
    }
    QueryTree query = create.query();
    Relation rows = query == null ? null : session.analyze(query);
    List<Statement.Column> columns =
        rows == null
            ? create.columns()
            : rows.schema().fields().stream()
                .map(field -> new Statement.Column(field.asNullable()))
                .toList();
    StoredTable table =
        filled(
            position.locate(() -> empty(name, withKey(columns, create.key()), create.key(), false)),
            empty -> {
              if (rows != null) {
                empty.expect(rows);
              }
              Retention retention =
                  position.locate(
                      () -> retention(create.properties(), empty.live().shape().schema()));
              new TableChanges(session)
                  .write(
                      empty,
                      false,
                      () ->
                          rows == null
                              ? new GivenRows.OnHeap(new HeapBatch(new StructType()))
                              : new GivenRows.Cached(session.queries().cache(name, rows)),
                      (writer, given) -> {
                        writer.setRetention(retention);
                        if (given.size() > 0) {
                          writer.insert(given);
                        }
                        writer.commit();
                        return 0;
                      });
            });
    if (create.ifTaken() == Statement.IfTaken.REPLACE) {
      List<StoredTable> replaced = new ArrayList<>();
      tables.compute(
          key,
          (_, old) -> {
            if (old != null) {
              old.handOver(table);
              replaced.add(old);
            }
            return table;
          });
      replaced.forEach(old -> old.replaceWith(table));
    } else if (tables.putIfAbsent(key, table) != null) {
      table.drop();
      taken(create);
    }
  }

  /** Makes a table for Java code, and gives it its name once it has its first rows. */
  public StoredTable create(
      String name,
      List<Statement.Column> columns,
      List<String> key,
      boolean isBroadcast,
      Consumer<StoredTable> fill) {
    session.requireOpen();
    Map<String, StoredTable> tables = tables(Position.NONE);
    if (!tables.containsKey(SessionCatalog.key(name))
        && new FileTables(session)
            .entry(new QualifiedName(TableName.DEFAULT_SCHEMA, name))
            .isEmpty()) {
      StoredTable table =
          filled(
              empty(name, isBroadcast ? columns : withKey(columns, key), key, isBroadcast), fill);
      if (tables.putIfAbsent(SessionCatalog.key(name), table) == null) {
        return table;
      }
      table.drop();
    }
    throw new WeirException(ErrorCode.INVALID_ARGUMENT, "There is already a table `" + name + "`.");
  }

  private static List<Statement.Column> withKey(List<Statement.Column> columns, List<String> key) {
    return columns.stream()
        .map(column ->
            key.stream().noneMatch(column.field().name()::equalsIgnoreCase)
                ? column
                : new Statement.Column(
                    new StructField(column.field().name(), column.field().dataType(), false),
                    column.length(),
                    column.padded(),
                    column.comment()))
        .toList();
  }

  private StoredTable empty(
      String name, List<Statement.Column> columns, List<String> key, boolean isBroadcast) {
    StructType schema = new StructType(columns.stream().map(Statement.Column::field).toList());
    InsertedRows.requireDistinct(List.of(schema.fieldNames()), Position.NONE);
    return new StoredTable(session, name, columns, positions(schema, key), isBroadcast);
  }

  private static StoredTable filled(StoredTable table, Consumer<StoredTable> fill) {
    try {
      fill.accept(table);
      return table;
    } catch (RuntimeException | Error e) {
      table.drop();
      throw e;
    }
  }

  private static List<Integer> positions(StructType schema, List<String> columns) {
    InsertedRows.requireDistinct(columns, Position.NONE);
    return columns.stream().map(schema::fieldIndex).toList();
  }

  private static Retention retention(Map<String, String> properties, StructType schema) {
    List<String> known = List.of(ROWS, COLUMN, AGE);
    // Scripts give tables properties that only other tools read.
    Map<String, String> own = new HashMap<>(properties);
    own.keySet()
        .removeIf(key ->
            !SessionCatalog.key(key).startsWith("retention")
                && NearMatch.find(key, known).isEmpty());
    Options options = new Options("table", own, known);
    Retention retention =
        Retention.ALL.withRows(
            options.find(ROWS, "a whole number", Long::parseLong).orElse(Long.MAX_VALUE));
    Optional<Duration> age =
        options.find(AGE, "a time such as 30s, 10min, 24h or 7d", SettingParsers::duration);
    if (age.isPresent() != options.text(COLUMN).isPresent()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "The properties `%s` and `%s` go together.".formatted(COLUMN, AGE));
    }
    return age.isEmpty()
        ? retention
        : retention.withAge(schema, options.text(COLUMN).orElseThrow(), age.get());
  }

  /** Fails unless the statement allows for a table that has its name. */
  public static void taken(Statement.CreateTable create) {
    if (create.ifTaken() == Statement.IfTaken.FAIL) {
      throw create
          .name()
          .error(
              ErrorCode.INVALID_QUERY,
              "There is already a table `%s`. Drop it first, or use CREATE OR REPLACE.");
    }
  }

  /** Returns whether there was such a table. */
  public boolean drop(String name, Position position) {
    StoredTable table = tables(position).remove(SessionCatalog.key(name));
    if (table != null) {
      table.drop();
    }
    return table != null;
  }

  void createIndex(Statement.CreateIndex create) {
    StoredTable table = target(create.table());
    var _ =
        create
            .table()
            .position()
            .locate(
                () -> createIndex(table, create.name(), create.columns(), create.ifNotExists()));
  }

  /**
   * Builds an index, during which writers wait and readers go on. Returns false if it was there
   * already.
   */
  public boolean createIndex(
      StoredTable table, String name, List<String> columns, boolean ifNotExists) {
    List<Integer> positions = positions(table.live().shape().schema(), columns);
    return new TableChanges(session)
        .write(
            table,
            writer -> {
              if (writer.index(name) != null && !ifNotExists) {
                throw new WeirException(
                    ErrorCode.INVALID_QUERY,
                    "The table `%s` already has an index `%s`.".formatted(table.name(), name));
              } else if (writer.index(name) != null) {
                return false;
              }
              writer.addIndex(name, positions);
              writer.commit();
              return true;
            });
  }

  void dropIndex(Statement.DropIndex drop) {
    StoredTable table = target(drop.table());
    boolean found =
        new TableChanges(session)
            .write(
                table,
                writer -> {
                  TableIndex index = writer.index(drop.name());
                  if (index != null) {
                    writer.dropIndex(index);
                    writer.commit();
                  }
                  return index != null;
                });
    if (!found && !drop.ifExists()) {
      throw drop.table()
          .position()
          .error(
              ErrorCode.INVALID_QUERY,
              "The table `%s` has no index `%s`.".formatted(table.name(), drop.name()));
    }
  }
}
