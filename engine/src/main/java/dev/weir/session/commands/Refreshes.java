package dev.weir.session.commands;

import dev.weir.errors.ErrorCode;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.TableName;
import dev.weir.planner.syntax.Term;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.warehouse.Warehouse;
import java.util.List;

/** REFRESH and ANALYZE, which have the engine look at tables afresh. */
record Refreshes(Session session) {
  void refresh(TableName table) {
    new Alterations(session).requireExists(table);
    new FileTables(session)
        .entry(session.catalog().qualify(table))
        .ifPresent(entry -> session.warehouse().noteWrite(entry.key()));
  }

  void analyze(CatalogCommand.AnalyzeTable analyze) {
    TableName table = analyze.table();
    refresh(table);
    if (!analyze.partition().isEmpty()) {
      List<String> keys = TablePartitions.of(session, table).layout().partitions();
      for (CatalogCommand.PartitionValue given : analyze.partition()) {
        Term.Name column = given.column();
        if (keys.stream().noneMatch(column.last()::equalsIgnoreCase)) {
          throw column
              .position()
              .error(
                  ErrorCode.INVALID_QUERY,
                  "The table is not partitioned by `" + column.last() + "`.");
        }
      }
    }
    QueryTree rows = new QueryTree.Named(table.parts(), table.position());
    var _ =
        session.analyze(
            analyze.columns().isEmpty()
                ? rows
                : new QueryTree.Select(rows, analyze.columns(), null));
  }

  void analyze(CatalogCommand.AnalyzeTables analyze) {
    String schema =
        analyze.schema() == null
            ? session.catalog().schema()
            : new FileTables(session).requireSchema(analyze.schema()).key();
    Warehouse warehouse = session.warehouse();
    Warehouse.members(warehouse.entries(), schema)
        .forEach(entry -> warehouse.noteWrite(entry.key()));
  }
}
