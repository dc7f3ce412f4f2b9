package dev.weir.session.commands;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.formats.files.Roots;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.ShowPattern;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.planner.syntax.Term;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.SessionCatalog;
import dev.weir.session.StoredTable;
import dev.weir.session.warehouse.CatalogEntry;
import dev.weir.session.warehouse.Definitions;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import dev.weir.types.ArrayType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.vectors.NestedValue;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of SHOW and DESCRIBE, in Spark's columns. */
public record CatalogReports(Session session) {
  private static final String DESCRIPTION = "col_name STRING, data_type STRING, comment STRING";

  public static Table reply(
      String columns, Stream<? extends List<? extends @Nullable Object>> rows) {
    return LiteralTable.reply(
        Sql.schema(columns), rows.<@Nullable Object[]>map(List::toArray).toList());
  }

  private static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }

  private FileTables tables() {
    return new FileTables(session);
  }

  Table of(CatalogCommand.Report report) {
    return switch (report) {
      case CatalogCommand.ShowSchemas show ->
          reply(
              "namespace STRING",
              tables().schemas().stream()
                  .filter(name -> matches(name, show.pattern()))
                  .map(List::of));
      case CatalogCommand.ShowCurrentSchema _ ->
          reply(
              "catalog STRING, namespace STRING",
              Stream.of(row(TableName.CATALOG, session.catalog().schema())));
      case CatalogCommand.ShowTables show ->
          reply(
              "namespace STRING, "
                  + (show.onlyViews() ? "viewName" : "tableName")
                  + " STRING, isTemporary BOOLEAN",
              list(show.schema()).stream()
                  .filter(each ->
                      (!show.onlyViews() || each.sort().isView())
                          && matches(each.name(), show.pattern()))
                  .map(each ->
                      row(
                          each.schema(),
                          each.name(),
                          each.sort() == SessionCatalog.Sort.TEMPORARY_VIEW)));
      case CatalogCommand.ShowColumns show ->
          reply(
              "col_name STRING",
              columns(show.table()).stream().map(column -> row(column.field().name())));
      case CatalogCommand.ShowPartitions show ->
          reply(
              "`partition` STRING",
              TablePartitions.of(session, show.table()).names(show.partition()).stream()
                  .map(List::of));
      case CatalogCommand.ShowCreate show ->
          reply("createtab_stmt STRING", Stream.of(row(definition(show.table()))));
      case CatalogCommand.ShowProperties show -> properties(show);
      case CatalogCommand.DescribeSchema describe -> describe(describe);
      case CatalogCommand.DescribeTable describe ->
          describe.column() == null
              ? describe(describe.table(), describe.extended())
              : describe(describe.table(), describe.column());
      case CatalogCommand.DescribeDetail detail -> detail(detail.table());
      case CatalogCommand.DescribeHistory history -> new Maintenance(session).history(history);
    };
  }

  private static boolean matches(String name, @Nullable String pattern) {
    return pattern == null || new ShowPattern(pattern).matches(name);
  }

  /** Returns the tables and views of a schema, or of the current one, and the temporary views. */
  public List<SessionCatalog.Listed> list(@Nullable TableName schema) {
    return session
        .catalog()
        .list(schema == null ? session.catalog().schema() : tables().requireSchema(schema).key());
  }

  /** Returns a table that has files and knows its columns without opening them. */
  private Optional<FileTables.Target> declared(TableName name) {
    return tables()
        .find(name)
        .filter(target -> target.entry() != null || target.logged().isPresent());
  }

  public List<Statement.Column> columns(TableName name) {
    return declared(name)
        .map(target -> FileTables.columns(tables().layout(target)))
        .orElseGet(() ->
            session.analyze(new QueryTree.Named(name.parts(), name.position())).declarations());
  }

  /** Returns how files keep a table, if they do. */
  public Statement.Storage storage(TableName name) {
    return declared(name).map(this::storage).orElse(Statement.Storage.NONE);
  }

  Statement.Storage storage(FileTables.Target target) {
    Statement.Storage own =
        target.entry() == null
            ? new Statement.Storage(
                target.logged().orElseThrow().name(), null, Map.of(), List.of(), null)
            : target.entry().storage();
    return new Statement.Storage(
        own.format(),
        own.location(),
        own.options(),
        tables().layout(target).partitions(),
        own.buckets());
  }

  private Optional<CatalogEntry.Member> entry(TableName name) {
    new Alterations(session).requireExists(name);
    SessionCatalog catalog = session.catalog();
    return catalog.isView(name) || catalog.table(name).isPresent()
        ? Optional.empty()
        : tables().entry(catalog.qualify(name));
  }

  private Map<String, String> properties(TableName name) {
    Map<String, String> properties = new TreeMap<>();
    entry(name).ifPresent(entry -> properties.putAll(entry.properties()));
    declared(name).ifPresent(target -> properties.putAll(tables().layout(target).properties()));
    return properties;
  }

  private Table properties(CatalogCommand.ShowProperties show) {
    Map<String, String> properties = Definitions.withoutComment(properties(show.table()));
    return reply(
        "key STRING, value STRING",
        show.key() == null
            ? properties.entrySet().stream().map(pair -> row(pair.getKey(), pair.getValue()))
            : Stream.of(
                row(
                    show.key(),
                    properties.getOrDefault(
                        show.key(),
                        "Table %s does not have property: %s"
                            .formatted(show.table(), show.key())))));
  }

  private String definition(TableName name) {
    CatalogEntry.Member entry = entry(name).orElse(null);
    if (entry instanceof CatalogEntry.View view) {
      return Definitions.view(view);
    } else if (entry != null) {
      return Definitions.table(
          entry.name(), columns(name), List.of(), storage(name), properties(name));
    }
    StoredTable table =
        session
            .catalog()
            .table(name)
            .orElseThrow(() ->
                name.error(
                    ErrorCode.UNSUPPORTED,
                    "`%s` is a temporary view or a path, which has no definition to show."));
    return Definitions.table(
        session.catalog().qualify(name),
        table.columns(),
        table.live().shape().key().stream()
            .map(key -> table.columns().get(key).field().name())
            .toList(),
        Statement.Storage.NONE,
        Map.of());
  }

  /** A tenant is told of no folder but its own. */
  private @Nullable String shown(Optional<Path> folder) {
    Settings settings = session.settings();
    boolean isOwn =
        settings
            .find(Settings.FILES_ROOTS)
            .map(roots -> folder.filter(Roots.of(roots)::allow).isPresent())
            .orElse(!settings.get(Settings.READ_ONLY));
    return isOwn
        ? folder
            .map(path ->
                path.getFileSystem().equals(FileSystems.getDefault())
                    ? path.toString()
                    : path.toUri().toString())
            .orElse(null)
        : null;
  }

  public @Nullable String location(CatalogEntry.Schema schema) {
    return shown(tables().folder(schema));
  }

  private Table describe(CatalogCommand.DescribeSchema describe) {
    CatalogEntry.Schema schema = tables().requireSchema(describe.schema());
    List<List<@Nullable Object>> rows =
        new ArrayList<>(
            List.of(
                row("Catalog Name", TableName.CATALOG),
                row("Namespace Name", schema.key()),
                row("Comment", schema.properties().getOrDefault(CatalogCommand.COMMENT, "")),
                row("Location", location(schema))));
    if (describe.extended()) {
      Map<String, String> properties = Definitions.withoutComment(schema.properties());
      rows.add(
          row(
              "Properties",
              properties.isEmpty()
                  ? ""
                  : properties.entrySet().stream()
                      .map(pair -> "(" + pair.getKey() + "," + pair.getValue() + ")")
                      .collect(Collectors.joining(", ", "(", ")"))));
    }
    return reply("info_name STRING, info_value STRING", rows.stream());
  }

  private Table detail(TableName name) {
    new Alterations(session).requireExists(name);
    FileTables.Target target =
        declared(name)
            .orElseThrow(() -> name.error(ErrorCode.UNSUPPORTED, "`%s` is not a table of files."));
    Statement.Storage storage = storage(target);
    Table.Extent extent =
        session.planning(() ->
            target
                .logged()
                .map(format -> format.open(List.of(target.path()), Map.of(), target.context()))
                .orElseGet(() -> tables().open(target, FileTables.schema(columns(name))))
                .extent());
    return reply(
        "format STRING, location STRING, partitionColumns ARRAY<STRING>, numFiles BIGINT, sizeInBytes BIGINT, properties MAP<STRING, STRING>",
        Stream.of(
            row(
                storage.format(),
                shown(Optional.of(target.path())),
                NestedValue.of(new ArrayType(DataTypes.StringType), storage.partitions()),
                extent.files(),
                extent.bytes(),
                NestedValue.of(
                    new MapType(DataTypes.StringType, DataTypes.StringType),
                    properties(name).entrySet().stream()
                        .flatMap(pair -> Stream.of(pair.getKey(), pair.getValue()))
                        .toList()))));
  }

  private Table describe(TableName table, Term.Name name) {
    List<Statement.Column> columns = columns(table);
    Statement.Column column =
        columns.get(
            name.position().locate(() -> FileTables.schema(columns).fieldIndex(name.last())));
    return reply(
        "info_name STRING, info_value STRING",
        Stream.of(
            row("col_name", column.field().name()),
            row("data_type", column.type()),
            row("comment", Objects.requireNonNullElse(column.comment(), "NULL"))));
  }

  private static List<@Nullable Object> described(Statement.Column column) {
    return row(column.field().name(), column.type(), column.comment());
  }

  private Table describe(TableName name, boolean extended) {
    List<Statement.Column> columns = columns(name);
    Statement.Storage storage = storage(name);
    List<List<@Nullable Object>> rows =
        new ArrayList<>(columns.stream().map(CatalogReports::described).toList());
    if (!storage.partitions().isEmpty()) {
      rows.add(row("# Partition Information", "", ""));
      rows.add(row("# col_name", "data_type", "comment"));
      storage
          .partitions()
          .forEach(
              key -> rows.add(described(columns.get(FileTables.schema(columns).fieldIndex(key)))));
    }
    CatalogEntry.Member entry = extended ? entry(name).orElse(null) : null;
    if (entry != null) {
      rows.add(row("", "", ""));
      rows.add(row("# Detailed Table Information", "", ""));
      details(entry, storage, properties(name))
          .forEach((label, value) ->
              Optional.ofNullable(value).ifPresent(text -> rows.add(row(label, text, ""))));
    }
    return reply(DESCRIPTION, rows.stream());
  }

  private Map<String, @Nullable String> details(
      CatalogEntry.Member entry, Statement.Storage storage, Map<String, String> properties) {
    Map<String, @Nullable String> details = new LinkedHashMap<>();
    details.put("Catalog", TableName.CATALOG);
    details.put("Database", entry.name().schema());
    details.put("Table", entry.name().name());
    details.put(
        "Type",
        entry instanceof CatalogEntry.Table table
            ? (table.isManaged() ? "MANAGED" : "EXTERNAL")
            : "VIEW");
    details.put("Provider", storage.format());
    Optional.ofNullable(storage.buckets())
        .ifPresent(buckets -> {
          details.put("Num Buckets", Long.toString(buckets.count()));
          details.put(
              "Bucket Columns",
              buckets.keys().stream().map(key -> "`" + key + "`").toList().toString());
          details.put(
              "Sort Columns",
              buckets.order().stream().map(key -> "`" + key + "`").toList().toString());
        });
    details.put("Comment", properties.get(CatalogCommand.COMMENT));
    details.put("View Text", entry instanceof CatalogEntry.View view ? view.text() : null);
    details.put("Table Properties", listed(Definitions.withoutComment(properties)));
    details.put(
        "Location",
        entry instanceof CatalogEntry.Table table
            ? shown(Optional.of(tables().target(table).path()))
            : null);
    details.put("Storage Properties", listed(storage.options()));
    return details;
  }

  private static @Nullable String listed(Map<String, String> pairs) {
    return pairs.isEmpty() ? null : pairs.entrySet().toString();
  }
}
