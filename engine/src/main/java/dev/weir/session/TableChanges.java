package dev.weir.session;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.formats.output.Destination;
import dev.weir.planner.analysis.Catalog;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.changes.InsertedRows;
import dev.weir.planner.changes.RowChanges;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.runtime.results.Result;
import dev.weir.tables.Table;
import dev.weir.tables.live.GivenRows;
import dev.weir.tables.live.TableWriter;
import dev.weir.types.StructField;
import dev.weir.vectors.Batch;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Carries out INSERT, UPDATE, DELETE and MERGE. */
public record TableChanges(Session session) {
  /**
   * An analysed change to a table in memory.
   *
   * @param rows the rows to insert, or else the {@link RowAction}s
   * @param readsTarget whether they depend on the table, which must then not change until they are
   *     applied
   */
  public record Planned(
      Statement.Change statement,
      StoredTable target,
      Relation rows,
      boolean readsTarget,
      boolean matchesOnce) {}

  /**
   * What a writer does with some rows, up to and including its commit. It returns how many it
   * changed.
   */
  public interface Work {
    long apply(TableWriter writer, GivenRows rows);
  }

  /** Returns whether a statement changes a table by a query, and so can be planned. */
  static boolean isPlanned(Statement statement) {
    return statement instanceof Statement.Modify
        || (statement instanceof Statement.Insert insert && insert.query() != null);
  }

  /** Returns the number of rows that were inserted, updated or deleted. */
  public long execute(Statement.Change statement) {
    var _ = new TableDefinitions(session).tables(statement.position());
    FileTables files = new FileTables(session);
    FileTables.Target stored = files.find(statement.table()).orElse(null);
    if (stored != null) {
      return switch (statement) {
        case Statement.Insert insert -> new FileInserts(session, stored).insert(insert);
        case Statement.Modify modify ->
            files.writing(stored, () -> rewrites(stored, modify).modify(modify));
      };
    }
    while (true) {
      StoredTable target = target(statement);
      long stamp = target.stamp();
      try {
        if (!isPlanned(statement)) {
          return truncate(target);
        }
        Planned change = plan(statement, session.catalog());
        return carryOut(
            change,
            () -> new GivenRows.Cached(session.queries().cache(target.name(), change.rows())));
      } catch (WeirException e) {
        // A table that was replaced, or an index that was dropped, is no reason to fail.
        if (e.code() != ErrorCode.CLOSED || (target.stamp() == stamp && !target.isDropped())) {
          throw e;
        }
      }
    }
  }

  private Rewrites rewrites(FileTables.Target table, Statement.Modify statement) {
    return new Rewrites(
        session,
        table.requireLog(statement.table(), "UPDATE, DELETE or MERGE"),
        new FileTables(session).request(table, Destination.Mode.APPEND, Map.of(), true));
  }

  private StoredTable target(Statement.Change statement) {
    StoredTable table = new TableDefinitions(session).target(statement.table());
    if (statement instanceof Statement.Insert insert
        && (!insert.partition().isEmpty() || insert.replaced() != null)) {
      throw insert
          .table()
          .error(
              ErrorCode.INVALID_QUERY,
              "`%s` is in memory, and so has no partitions or files. Use DELETE and INSERT, or MERGE.");
    }
    return table;
  }

  /** Returns the query that finds what a statement changes, whatever its table is stored in. */
  public Relation actions(Statement.Modify statement, Catalog catalog) {
    var _ = new TableDefinitions(session).tables(statement.position());
    return new FileTables(session)
        .find(statement.table())
        .map(table -> rewrites(table, statement).plan(statement, catalog))
        .orElseGet(() -> plan(statement, catalog).rows());
  }

  private long truncate(StoredTable table) {
    return write(
        table,
        writer -> {
          writer.clear();
          writer.commit();
          return 0L;
        });
  }

  /** Analyses a statement that {@link #isPlanned}, of a table in memory. */
  public Planned plan(Statement.Change statement, Catalog catalog) {
    StoredTable target = target(statement);
    if (statement instanceof Statement.Insert insert) {
      QueryTree query =
          new InsertedRows(
                  insert,
                  target.columns(),
                  () -> session.analyze(requireNonNull(insert.query()), catalog).schema())
              .cast();
      Relation rows = session.analyze(query, catalog);
      return new Planned(statement, target, rows, reads(rows, target), false);
    }
    RowChanges changes =
        changes((Statement.Modify) statement, target.live().view().withRowIds(), target.columns());
    return new Planned(statement, target, analyze(changes, catalog), true, changes.matchesOnce());
  }

  /** Takes a table whose last column identifies each row. */
  RowChanges changes(Statement.Modify statement, Table rows, List<Statement.Column> columns) {
    StructField id = rows.schema().fields().getLast();
    Relation table =
        session
            .analyze(new QueryTree.Stored(rows))
            .declared(Plans.joined(columns, List.of(new Statement.Column(id))));
    return new RowChanges(statement, new QueryTree.Analyzed(table), columns, List.of(id));
  }

  Relation analyze(RowChanges changes, Catalog catalog) {
    changes.requireNoAggregates(name -> catalog.function(name) instanceof JavaFunction.Aggregate);
    Relation rows = session.analyze(changes.query(), catalog).writtenAs(changes.statement().text());
    changes.check(rows.plan());
    return rows;
  }

  static boolean reads(Relation rows, StoredTable table) {
    return Plans.caches(rows.plan()).contains(table);
  }

  /** Runs the query of a change, and applies its rows. */
  long carryOut(Planned change, Supplier<GivenRows> query) {
    if (change.statement() instanceof Statement.Insert) {
      change.target().expect(change.rows());
    }
    return write(
        change.target(),
        change.readsTarget(),
        query,
        (writer, rows) ->
            change
                .statement()
                .position()
                .locate(() -> {
                  long count = rows.size();
                  if (change.statement() instanceof Statement.Insert insert) {
                    if (insert.overwrite()) {
                      writer.clear();
                    }
                    writer.insert(rows);
                  } else {
                    count = writer.apply(rows, change.matchesOnce());
                  }
                  writer.commit();
                  return count;
                }));
  }

  /** Runs a query for a writer, before its turn unless the query reads the table. */
  public long write(StoredTable table, boolean readsTable, Supplier<GivenRows> query, Work work) {
    if (readsTable) {
      return write(
          table,
          writer -> {
            try (GivenRows rows = query.get()) {
              return work.apply(writer, rows);
            }
          });
    }
    try (GivenRows rows = query.get()) {
      return write(table, writer -> work.apply(writer, rows));
    }
  }

  /**
   * Takes a table's turn to write as one of the session's calls, under its timeout and
   * cancellation.
   */
  <T> T write(StoredTable table, Function<TableWriter, T> work) {
    return session
        .calls()
        .run(
            session.settings(),
            call -> {
              try (TableWriter writer = table.live().write(call, this::sort)) {
                return work.apply(writer);
              }
            });
  }

  private void sort(
      Table rows, List<Integer> columns, int sortedColumns, Consumer<Batch> consumer) {
    List<Term> items = columns.stream().map(Arrangement::column).toList();
    List<Ordering> order =
        items.stream().limit(sortedColumns).map(item -> new Ordering(item, true, true)).toList();
    QueryTree table = Arrangement.numbered(session.analyze(new QueryTree.Stored(rows)));
    try (Result sorted =
        session
            .queries()
            .run(
                session.analyze(
                    new QueryTree.Select(table, items, null, null, null, false, order)))) {
      while (sorted.nextBatch(consumer)) {}
    }
  }
}
