package dev.weir.session.commands;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.changes.InsertedRows;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.SessionCatalog;
import dev.weir.session.warehouse.CatalogEntry;
import dev.weir.session.warehouse.QualifiedName;
import java.util.List;

/** One CREATE VIEW. */
record ViewCreation(Session session, Statement.CreateView create) {
  /** With no warehouse, a view of the schema {@code default} is the session's own. */
  boolean isTemporary() {
    return create.temporary()
        || (create.mustExist()
            ? session.catalog().isView(create.name())
            : session.warehouse().root().isEmpty()
                && session.catalog().qualify(create.name()).isInDefault());
  }

  void run() {
    TableName written = create.name();
    SessionCatalog catalog = session.catalog();
    QueryTree named =
        new QueryTree.Aliased(
            create.query(),
            null,
            create.columns().isEmpty()
                ? null
                : create.columns().stream().map(Statement.ViewColumn::name).toList(),
            written.position());
    if (!isTemporary()) {
      store(named);
    } else if (create.temporary() && written.isQualified()) {
      throw written.error(
          ErrorCode.INVALID_QUERY, "A temporary view has no schema, so it cannot be `%s`.");
    } else if (create.ifTaken() != Statement.IfTaken.SKIP || !catalog.isView(written.last())) {
      catalog.create(
          written.last(), named, create.ifTaken() == Statement.IfTaken.REPLACE, written.position());
    }
  }

  private void store(QueryTree named) {
    TableName written = create.name();
    SessionCatalog catalog = session.catalog();
    CatalogEntry.Schema schema = new SchemaChanges(session).homeOf(written);
    QualifiedName name = new QualifiedName(schema.key(), QualifiedName.storable(written));
    if (create.ifTaken() == Statement.IfTaken.SKIP
        && new FileTables(session).entry(name).isPresent()) {
      return;
    }
    try {
      var _ = session.planning(() -> Sql.script(create.text()));
    } catch (WeirException _) {
      throw written.error(
          ErrorCode.INVALID_QUERY,
          "The view `%s` is kept as its text, which can have no parameters.");
    }
    List<String> sources =
        List.of(
            session.analyze(create.query(), catalog.forLastingView(name)).schema().fieldNames());
    List<String> names =
        create.columns().isEmpty()
            ? sources
            : List.of(session.analyze(named, catalog.forLastingView(name)).schema().fieldNames());
    InsertedRows.requireDistinct(names, written.position());
    CatalogEntry.View view =
        new CatalogEntry.View(
            name,
            create.text(),
            catalog.schema(),
            session.zone(),
            sources,
            create.columns().isEmpty()
                ? names.stream().map(column -> new Statement.ViewColumn(column, null)).toList()
                : create.columns(),
            create.properties());
    var _ =
        session
            .warehouse()
            .change(entries -> {
              SchemaChanges.requireSame(entries, schema, written);
              CatalogEntry old = entries.get(name.key());
              boolean isTable =
                  old instanceof CatalogEntry.Table || catalog.table(name.inMemory()).isPresent();
              if (old == null && create.mustExist()) {
                throw catalog.unknown(written);
              } else if ((old != null || isTable) && create.ifTaken() == Statement.IfTaken.SKIP) {
                return false;
              } else if (isTable || (old != null && create.ifTaken() == Statement.IfTaken.FAIL)) {
                throw written.error(
                    ErrorCode.INVALID_QUERY,
                    isTable
                        ? "There is already a table `%s`."
                        : "There is already a view `%s`. Drop it first, or use CREATE OR REPLACE.");
              }
              entries.put(
                  name.key(),
                  old != null && create.mustExist() ? view.with(name, old.properties()) : view);
              return true;
            });
  }
}
