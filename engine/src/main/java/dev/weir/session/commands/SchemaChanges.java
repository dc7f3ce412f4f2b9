package dev.weir.session.commands;

import dev.weir.errors.ErrorCode;
import dev.weir.formats.output.Trees;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.SessionCatalog;
import dev.weir.session.TableDefinitions;
import dev.weir.session.warehouse.CatalogEntry;
import dev.weir.session.warehouse.QualifiedName;
import dev.weir.session.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes and drops schemas. */
record SchemaChanges(Session session) {
  private static String name(TableName written) {
    if (QualifiedName.schema(written.parts()).isEmpty()) {
      throw written.error(
          ErrorCode.UNSUPPORTED,
          "`%s` is of another catalog than " + TableName.CATALOG + ", which is the only one.");
    }
    return QualifiedName.storable(written);
  }

  void create(CatalogCommand.CreateSchema create) {
    TableName written = create.schema();
    String name = name(written);
    // A tenant must not take a name that is not its own, wherever it would put the tables.
    new FileTables(session).requireWritable(new CatalogEntry.Schema(name, null, Map.of()), written);
    CatalogEntry.Schema schema =
        new CatalogEntry.Schema(
            name,
            create.location() == null
                ? null
                : new Locations(session).accepted(create.location(), written),
            create.properties());
    boolean made =
        session
            .warehouse()
            .change(entries ->
                FileTables.schemaIn(entries, name).isEmpty() && entries.put(name, schema) == null);
    if (!made && !create.ifNotExists()) {
      throw written.error(ErrorCode.INVALID_QUERY, "There is already a schema `%s`.");
    }
  }

  void drop(CatalogCommand.DropSchema drop) {
    TableName written = drop.schema();
    String name = name(written);
    FileTables tables = new FileTables(session);
    if (name.equals(TableName.DEFAULT_SCHEMA)) {
      throw written.error(ErrorCode.INVALID_QUERY, "The schema `default` cannot be dropped.");
    }
    var _ = new TableDefinitions(session).tables(written.position());
    List<String> inMemory =
        session.catalog().list(name).stream()
            .filter(each -> each.sort() == SessionCatalog.Sort.MEMORY)
            .map(SessionCatalog.Listed::name)
            .toList();
    List<CatalogEntry.Member> members = new ArrayList<>();
    Optional<CatalogEntry.Schema> dropped =
        session
            .warehouse()
            .change(entries -> {
              members.clear();
              Optional<CatalogEntry.Schema> schema =
                  FileTables.schemaIn(entries, name).filter(tables::sees);
              if (schema.isPresent()) {
                members.addAll(Warehouse.members(entries, name));
                if (!drop.cascade() && !(members.isEmpty() && inMemory.isEmpty())) {
                  throw written.error(
                      ErrorCode.INVALID_QUERY,
                      "The schema `%s` is not empty. Say CASCADE to drop its tables and views too.");
                }
                members.forEach(member -> entries.remove(member.key()));
                entries.remove(name);
              }
              return schema;
            });
    if (dropped.isEmpty() && !drop.ifExists()) {
      throw tables.unknownSchema(written);
    }
    dropped.ifPresent(schema -> {
      members.forEach(member -> new Locations(session).release(member, schema));
      inMemory.forEach(table ->
          new TableDefinitions(session)
              .drop(new QualifiedName(name, table).inMemory(), written.position()));
      if (schema.location() == null) {
        tables
            .folder(schema)
            .ifPresent(folder -> Trees.tidy(folder, () -> Trees.deleteIfEmpty(folder)));
      }
    });
  }

  /** Returns the schema of a new table or view, if the session may add to it. */
  CatalogEntry.Schema homeOf(TableName written) {
    FileTables tables = new FileTables(session);
    CatalogEntry.Schema schema =
        tables.requireSchema(
            new TableName(
                List.of(session.catalog().qualify(written).schema()), written.position()));
    tables.requireWritable(schema, written);
    return schema;
  }

  /** Fails if a schema is no longer among some entries as it was. */
  static void requireSame(
      Map<String, CatalogEntry> entries, CatalogEntry.Schema schema, TableName written) {
    if (!FileTables.schemaIn(entries, schema.key()).equals(Optional.of(schema))) {
      throw written.error(
          ErrorCode.WRITE_CONFLICT, "Another writer dropped the schema of `%s` meanwhile.");
    }
  }
}
