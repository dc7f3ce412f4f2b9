package dev.weir.session.commands;

import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.Session;
import dev.weir.session.Statements;
import dev.weir.tables.Table;
import java.util.Optional;

/** Hands each statement about the catalog's names to what carries it out. */
public record CatalogStatements(Session session) {
  /** Returns what carries out any statement. */
  public static Statements all(Session session) {
    return new Statements(session, new CatalogStatements(session)::execute);
  }

  /** Returns the statement's rows, if it has any. */
  public Optional<Table> execute(Statement.OnNames statement) {
    switch (statement) {
      case Statement.CreateTable create -> {
        if (create.mustExist()) {
          new Alterations(session).requireExists(create.name());
        }
        new TableCreation(session, create).run();
      }
      case Statement.CreateView create -> new ViewCreation(session, create).run();
      case Statement.Drop drop -> new Alterations(session).drop(drop);
      case Statement.AboutFunctions about -> {
        return new FunctionStatements(session).execute(about).map(Table.class::cast);
      }
      case Statement.OnCatalog(CatalogCommand command) -> {
        return execute(command);
      }
    }
    return Optional.empty();
  }

  public Optional<Table> execute(CatalogCommand command) {
    Alterations alterations = new Alterations(session);
    switch (command) {
      case CatalogCommand.Report report -> {
        return Optional.of(new CatalogReports(session).of(report));
      }
      case CatalogCommand.Optimize optimize -> {
        return Optional.of(new Maintenance(session).optimize(optimize));
      }
      case CatalogCommand.VacuumTable vacuum -> {
        return Optional.of(new Maintenance(session).vacuum(vacuum));
      }
      case CatalogCommand.Use use -> session.catalog().use(use.schema());
      case CatalogCommand.ClearCache _ -> session.catalog().clearCache();
      case CatalogCommand.Refresh(TableName table) -> new Refreshes(session).refresh(table);
      case CatalogCommand.AnalyzeTable analyze -> new Refreshes(session).analyze(analyze);
      case CatalogCommand.AnalyzeTables analyze -> new Refreshes(session).analyze(analyze);
      case CatalogCommand.CreateSchema create -> new SchemaChanges(session).create(create);
      case CatalogCommand.DropSchema drop -> new SchemaChanges(session).drop(drop);
      case CatalogCommand.Rename rename -> alterations.rename(rename);
      case CatalogCommand.SetLocation set -> alterations.setLocation(set);
      case CatalogCommand.AddColumns add -> alterations.addColumns(add);
      case CatalogCommand.SetProperties set -> alterations.setProperties(set);
      case CatalogCommand.AddPartitions add ->
          TablePartitions.of(session, add.table()).add(add.partitions());
      case CatalogCommand.DropPartitions drop ->
          TablePartitions.of(session, drop.table()).drop(drop.partitions(), drop.ifExists());
    }
    return Optional.empty();
  }

  /**
   * Returns whether a statement changes tables, files or the catalog, and not just its own session.
   */
  public boolean writes(Statement.OnNames statement) {
    return switch (statement) {
      case Statement.CreateTable _ -> true;
      case Statement.CreateFunction create -> !create.function().temporary();
      case Statement.DropFunction drop -> !drop.temporary();
      case Statement.ShowFunctions _, Statement.DescribeFunction _ -> false;
      case Statement.CreateView view -> !new ViewCreation(session, view).isTemporary();
      case Statement.Drop drop ->
          !session.catalog().isView(drop.name())
              && (!drop.onlyView() || session.catalog().exists(drop.name()));
      case Statement.OnCatalog(CatalogCommand command) ->
          command instanceof CatalogCommand.Alteration;
    };
  }
}
