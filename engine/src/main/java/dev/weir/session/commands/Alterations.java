package dev.weir.session.commands;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.output.Destination;
import dev.weir.planner.changes.InsertedRows;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.SessionCatalog;
import dev.weir.session.TableDefinitions;
import dev.weir.session.warehouse.CatalogEntry;
import dev.weir.session.warehouse.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Drops, renames and alters tables and views. */
record Alterations(Session session) {
  /**
   * Returns whether a property is Delta's own. Those that only tune Databricks are kept in the
   * catalog, and do nothing.
   */
  static boolean belongsInLog(String property) {
    return property.matches(
        "(?i)delta\\.(?!autoOptimize\\.|tuneFileSizesForRewrites|targetFileSize).*");
  }

  void requireExists(TableName name) {
    if (!session.catalog().exists(name) && new FileTables(session).byPath(name).isEmpty()) {
      throw session.catalog().unknown(name);
    }
  }

  /** Returns the catalog's entry for a name, if the session may change it. */
  CatalogEntry.Member entry(TableName name) {
    requireExists(name);
    SessionCatalog catalog = session.catalog();
    CatalogEntry.Member entry =
        new FileTables(session)
            .entry(catalog.qualify(name))
            .filter(_ -> !catalog.isView(name) && catalog.table(name).isEmpty())
            .orElseThrow(() ->
                name.error(
                    ErrorCode.UNSUPPORTED,
                    "`%s` is not a table of files or a view in the catalog, and only those can be altered in this way."));
    var _ = new SchemaChanges(session).homeOf(name);
    return entry;
  }

  /** Changes a table's entry, unless its name has meanwhile come to mean other files. */
  void update(TableName name, CatalogEntry.Table table, UnaryOperator<CatalogEntry.Table> change) {
    var _ =
        session
            .warehouse()
            .change(entries -> {
              if (!(entries.get(table.key()) instanceof CatalogEntry.Table now
                  && Objects.equals(now.folder(), table.folder())
                  && now.storage().equals(table.storage()))) {
                throw gone(name);
              }
              return entries.put(table.key(), change.apply(now)) != null;
            });
  }

  private static WeirException gone(TableName name) {
    return name.error(
        ErrorCode.WRITE_CONFLICT, "Another writer dropped, renamed or replaced `%s` meanwhile.");
  }

  void drop(Statement.Drop drop) {
    TableName written = drop.name();
    SessionCatalog catalog = session.catalog();
    QualifiedName name = catalog.qualify(written);
    boolean found =
        (catalog.isView(written) && catalog.drop(written.last()))
            || (!drop.onlyView()
                && new TableDefinitions(session).drop(name.inMemory(), written.position()))
            || (new FileTables(session).entry(name).isPresent() && dropEntry(drop, name));
    if (!found && !drop.ifExists()) {
      throw catalog.unknown(written);
    }
  }

  private boolean dropEntry(Statement.Drop drop, QualifiedName name) {
    CatalogEntry.Schema schema = new SchemaChanges(session).homeOf(drop.name());
    Optional<CatalogEntry> dropped =
        session
            .warehouse()
            .change(entries -> {
              SchemaChanges.requireSame(entries, schema, drop.name());
              if (drop.onlyView() && entries.get(name.key()) instanceof CatalogEntry.Table) {
                throw drop.name()
                    .error(ErrorCode.INVALID_QUERY, "`%s` is a table. Use DROP TABLE.");
              }
              return Optional.ofNullable(entries.remove(name.key()));
            });
    new Locations(session).release(dropped.orElse(null), schema);
    return dropped.isPresent();
  }

  /** No file moves, so a managed table's folder keeps the name that it had. */
  void rename(CatalogCommand.Rename rename) {
    QualifiedName from = entry(rename.table()).name();
    TableName written = rename.to();
    if (written.isQualified()
        && !session.catalog().qualify(written).schema().equals(from.schema())) {
      throw written.error(
          ErrorCode.INVALID_QUERY,
          "A table or view stays in its schema, so it cannot become `%s`.");
    }
    QualifiedName to = new QualifiedName(from.schema(), QualifiedName.storable(written));
    var _ =
        session
            .warehouse()
            .change(entries -> {
              if (entries.containsKey(to.key())
                  || session.catalog().table(to.inMemory()).isPresent()) {
                throw written.error(
                    ErrorCode.INVALID_QUERY, "There is already a table or view `%s`.");
              } else if (entries.remove(from.key()) instanceof CatalogEntry.Member member) {
                return entries.put(to.key(), member.with(to, member.properties())) == null;
              }
              throw gone(rename.table());
            });
  }

  /** Points an external table at other files. None moves. */
  void setLocation(CatalogCommand.SetLocation change) {
    TableName name = change.table();
    if (!(entry(name) instanceof CatalogEntry.Table table) || table.isManaged()) {
      throw name.error(
          ErrorCode.UNSUPPORTED, "`%s` has no LOCATION. Only an external table can take another.");
    }
    Statement.Storage old = table.storage();
    Statement.Storage storage =
        new Statement.Storage(
            old.format(),
            new Locations(session).accepted(change.location(), name),
            old.options(),
            old.partitions(),
            old.buckets());
    UnaryOperator<CatalogEntry.Table> moved =
        now ->
            new CatalogEntry.Table(
                now.name(),
                storage,
                null,
                now.columns(),
                storage.equals(old) ? now.dropped() : Set.of(),
                now.properties());
    // A Delta table must be there already.
    FileTables tables = new FileTables(session);
    var _ = name.position().locate(() -> tables.layout(tables.target(moved.apply(table))));
    update(name, table, moved);
    session.warehouse().noteWrite(table.key());
  }

  /** Changes the log of a table, or returns false if it has none. */
  private boolean alterLog(
      TableName name, List<Statement.Column> added, Map<String, String> properties) {
    FileTables tables = new FileTables(session);
    FileTables.Target target =
        tables.find(name).filter(found -> found.logged().isPresent()).orElse(null);
    return target != null
        && ((added.isEmpty() && properties.isEmpty())
            || tables.writing(
                target,
                () -> {
                  InsertedRows.requireDistinct(
                      Plans.joined(FileTables.columns(tables.layout(target)), added).stream()
                          .map(column -> column.field().name())
                          .toList(),
                      name.position());
                  target
                      .logged()
                      .orElseThrow()
                      .alter(
                          tables.request(target, Destination.Mode.APPEND, Map.of(), false),
                          FileTables.forLayout(added),
                          properties);
                  return true;
                }));
  }

  void addColumns(CatalogCommand.AddColumns add) {
    TableName name = add.table();
    if (add.columns().stream().anyMatch(column -> !column.field().nullable())) {
      throw name.error(
          ErrorCode.INVALID_QUERY,
          "A new column is null in the rows that `%s` has, so it cannot be NOT NULL.");
    } else if (alterLog(name, add.columns(), Map.of())) {
      return;
    }
    if (!(entry(name) instanceof CatalogEntry.Table table)
        || !Set.of("parquet", "json").contains(table.format())) {
      throw name.error(
          ErrorCode.UNSUPPORTED,
          "`%s` cannot gain columns, as only tables of Parquet, JSON and Delta can.");
    }
    update(
        name,
        table,
        now -> {
          List<Statement.Column> columns = new ArrayList<>(now.columns());
          columns.addAll(columns.size() - now.storage().partitions().size(), add.columns());
          InsertedRows.requireDistinct(
              columns.stream().map(column -> column.field().name()).toList(), name.position());
          return now.with(columns, now.dropped());
        });
  }

  void setProperties(CatalogCommand.SetProperties change) {
    TableName name = change.table();
    boolean logged = alterLog(name, List.of(), Map.of());
    Map<Boolean, Map<String, String>> inLog =
        change.set().entrySet().stream()
            .collect(
                Collectors.partitioningBy(
                    property -> logged && belongsInLog(property.getKey()),
                    Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    if (logged && change.unset().stream().anyMatch(Alterations::belongsInLog)) {
      throw name.error(
          ErrorCode.UNSUPPORTED,
          "Delta's own properties cannot be unset. Set them to their defaults.");
    }
    Map<String, String> own = requireNonNull(inLog.get(false));
    String key = own.isEmpty() && change.unset().isEmpty() ? null : entry(name).key();
    var _ = alterLog(name, List.of(), requireNonNull(inLog.get(true)));
    if (key != null) {
      var _ =
          session
              .warehouse()
              .change(entries -> {
                if (!(entries.get(key) instanceof CatalogEntry.Member member)) {
                  throw gone(name);
                }
                Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                properties.putAll(member.properties());
                properties.putAll(own);
                change.unset().forEach(properties::remove);
                return entries.put(key, member.with(member.name(), properties)) != null;
              });
    }
  }
}
