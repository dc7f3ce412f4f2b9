package dev.weir;

import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.SessionCatalog;
import dev.weir.session.commands.CatalogReports;
import dev.weir.session.commands.CatalogStatements;
import dev.weir.session.warehouse.QualifiedName;
import dev.weir.types.ArrayType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.NestedValue;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The schemas, tables and views that a session can name. As in Spark, a schema is called a database
 * here. Thread-safe.
 */
public final class WeirCatalog {
  private final Session session;

  WeirCatalog(Session session) {
    this.session = session;
  }

  private TableName name(String text) {
    return session.catalog().parse(text);
  }

  private void run(Statement statement) {
    var _ = CatalogStatements.all(session).execute(statement);
  }

  private void run(CatalogCommand command) {
    run(new Statement.OnCatalog(command));
  }

  private DataFrame frame(String columns, Stream<List<@Nullable Object>> rows) {
    return new DataFrame(
        session, session.analyze(new QueryTree.Stored(CatalogReports.reply(columns, rows))));
  }

  private static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }

  /** Returns the schema of the names that have none. */
  public String currentDatabase() {
    return session.catalog().schema();
  }

  /** Does as {@code USE}. */
  public void setCurrentDatabase(String database) {
    run(new CatalogCommand.Use(name(database)));
  }

  /** Returns whether there is such a schema. */
  public boolean databaseExists(String database) {
    return QualifiedName.schema(name(database).parts())
        .flatMap(new FileTables(session)::schema)
        .isPresent();
  }

  /** Returns whether there is such a table or view. */
  public boolean tableExists(String table) {
    return session.catalog().exists(name(table));
  }

  /** Returns whether a schema has such a table or view. */
  public boolean tableExists(String database, String table) {
    return session.catalog().exists(TableName.of(database, table));
  }

  /**
   * Returns a row for each schema: its {@code name}, {@code catalog}, {@code description} and
   * {@code locationUri}.
   */
  public DataFrame listDatabases() {
    FileTables tables = new FileTables(session);
    return frame(
        "name STRING, catalog STRING, description STRING, locationUri STRING",
        tables.schemas().stream()
            .flatMap(name -> tables.schema(name).stream())
            .map(schema ->
                row(
                    schema.key(),
                    TableName.CATALOG,
                    schema.properties().get(CatalogCommand.COMMENT),
                    new CatalogReports(session).location(schema))));
  }

  /** Lists the current schema, as {@link #listTables(String)} does. */
  public DataFrame listTables() {
    return listTables(currentDatabase());
  }

  /**
   * Returns a row for each table and view of a schema, and each temporary view: its {@code name},
   * {@code catalog}, {@code namespace}, {@code description}, {@code tableType} and {@code
   * isTemporary}.
   */
  public DataFrame listTables(String database) {
    ArrayType names = new ArrayType(DataTypes.StringType);
    return frame(
        "name STRING, catalog STRING, namespace ARRAY<STRING>, description STRING, tableType STRING, isTemporary BOOLEAN",
        new CatalogReports(session)
            .list(name(database)).stream()
                .map(each ->
                    each.sort() == SessionCatalog.Sort.TEMPORARY_VIEW
                        ? row(
                            each.name(),
                            null,
                            NestedValue.of(names, List.of()),
                            null,
                            "TEMPORARY",
                            true)
                        : row(
                            each.name(),
                            TableName.CATALOG,
                            NestedValue.of(names, List.of(each.schema())),
                            each.comment(),
                            each.sort().name(),
                            false)));
  }

  /**
   * Returns a row for each column of a table or view: its {@code name}, {@code description}, {@code
   * dataType}, {@code nullable}, {@code isPartition} and {@code isBucket}.
   */
  public DataFrame listColumns(String table) {
    CatalogReports reports = new CatalogReports(session);
    Statement.Storage storage = reports.storage(name(table));
    List<String> bucketKeys = storage.buckets() == null ? List.of() : storage.buckets().keys();
    return frame(
        "name STRING, description STRING, dataType STRING, nullable BOOLEAN, isPartition BOOLEAN, isBucket BOOLEAN",
        reports.columns(name(table)).stream()
            .map(column ->
                row(
                    column.field().name(),
                    column.comment(),
                    column.type(),
                    column.field().nullable(),
                    storage.partitions().contains(column.field().name()),
                    bucketKeys.stream().anyMatch(column.field().name()::equalsIgnoreCase))));
  }

  /**
   * Makes an external table of the files at a path, in a format such as {@code parquet}, and
   * returns it.
   */
  public DataFrame createTable(String table, String path, String format) {
    run(
        new Statement.CreateTable(
            name(table),
            List.of(),
            List.of(),
            new Statement.Storage(QualifiedName.lower(format), path, Map.of(), List.of(), null),
            Map.of(),
            null,
            null,
            Statement.IfTaken.FAIL));
    return new DataFrame(
        session, session.analyze(new QueryTree.Named(name(table).parts(), Position.NONE)));
  }

  /** Removes a temporary view and its cache, and returns whether there was one. */
  public boolean dropTempView(String view) {
    return session.catalog().drop(view);
  }

  /** Does as {@code CACHE LAZY TABLE}. */
  public void cacheTable(String table) {
    run(new Statement.CacheTable(name(table), null, true));
  }

  /** Does as {@code UNCACHE TABLE}. */
  public void uncacheTable(String table) {
    run(new Statement.UncacheTable(name(table), false));
  }

  /** Returns whether a temporary view is cached. */
  public boolean isCached(String view) {
    return session.catalog().isCached(view);
  }

  /** Does as {@code CLEAR CACHE}. */
  public void clearCache() {
    run(new CatalogCommand.ClearCache());
  }

  /** Has the cached views of a table read it again, after another process has written it. */
  public void refreshTable(String table) {
    run(new CatalogCommand.Refresh(name(table)));
  }

  /** Does as {@code MSCK REPAIR TABLE}. */
  public void recoverPartitions(String table) {
    run(new CatalogCommand.AddPartitions(name(table), List.of()));
  }
}
