package dev.weir.session;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.planner.analysis.Catalog;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.changes.NewValues;
import dev.weir.planner.changes.RowChanges;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.runtime.results.Result;
import dev.weir.tables.Table;
import dev.weir.tables.live.GivenRows;
import dev.weir.tables.live.TableView;
import dev.weir.tables.live.TableWriter;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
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

  /** Returns whether a statement changes a table in memory by a query, and so can be planned. */
  static boolean isPlanned(Statement statement) {
    return statement instanceof Statement.Modify
        || (statement instanceof Statement.Insert insert
            && insert.format() == null
            && insert.query() != null);
  }

  /** Returns the number of rows that were inserted, updated or deleted. */
  public long execute(Statement.Change statement) {
    TableDefinitions definitions = new TableDefinitions(session);
    if (statement instanceof Statement.Insert insert && insert.format() != null) {
      var _ = definitions.tables(insert.position());
      return insertByPath(insert, insert.format());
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

  private StoredTable target(Statement.Change statement) {
    if (statement.format() != null) {
      throw statement
          .position()
          .error(
              ErrorCode.UNSUPPORTED,
              "UPDATE, DELETE and MERGE change only tables in memory. Schemas other than `default` are not supported.");
    }
    return new TableDefinitions(session).target(statement.table(), statement.position());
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

  /** Analyses a statement that {@link #isPlanned}. */
  public Planned plan(Statement.Change statement, Catalog catalog) {
    StoredTable target = target(statement);
    if (statement instanceof Statement.Insert insert) {
      QueryTree query =
          aligned(
              insert, requireNonNull(insert.query()), catalog, target.relation(), target.columns());
      Relation rows = session.analyze(query, catalog);
      return new Planned(statement, target, rows, reads(rows, target), false);
    }
    Statement.Modify modify = (Statement.Modify) statement;
    TableView view = target.live().view().withRowIds();
    StructField id = view.schema().fields().getLast();
    Relation table =
        session
            .analyze(new QueryTree.Stored(view))
            .declared(Plans.joined(target.columns(), List.of(new Statement.Column(id))));
    RowChanges changes =
        new RowChanges(modify, new QueryTree.Analyzed(table), target.columns(), List.of(id));
    changes.requireNoAggregates(name -> catalog.function(name) instanceof JavaFunction.Aggregate);
    Relation rows = session.analyze(changes.query(), catalog).writtenAs(modify.text());
    changes.check(rows.plan());
    return new Planned(statement, target, rows, true, changes.matchesOnce());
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

  private long insertByPath(Statement.Insert insert, String name) {
    if (!(Format.find(name).orElse(null) instanceof Format.Added format)
        || !format.provider().takesInserts()) {
      throw insert
          .position()
          .error(
              ErrorCode.UNSUPPORTED,
              "Schemas other than `default` are not supported. Plain files are written by INSERT OVERWRITE DIRECTORY.");
    }
    Relation table =
        session.analyze(
            new QueryTree.Stored(
                new FileAccess(session).open(format, insert.table(), Map.of(), null)));
    QueryTree rows =
        aligned(
            insert, requireNonNull(insert.query()), session.catalog(), table, table.declarations());
    return new FileWrites(session)
        .insert(format, insert.table(), session.analyze(rows), insert.overwrite());
  }

  /** Returns a query with the table's columns and types, null where none is given. */
  private QueryTree aligned(
      Statement.Insert insert,
      QueryTree query,
      Catalog catalog,
      Relation table,
      List<Statement.Column> columns) {
    Position position = insert.position();
    StructType schema = table.schema();
    List<String> names = targets(insert, () -> session.analyze(query, catalog).schema(), schema);
    TableDefinitions.requireDistinct(names, position);
    names.forEach(name -> table.column(new Term.Name(List.of(name), position)));
    Set<String> given = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    given.addAll(names);
    List<Term> items = new ArrayList<>();
    for (Statement.Column column : columns) {
      String name = column.field().name();
      Term value =
          given.contains(name)
              ? new Term.Name(List.of(name), position)
              : new Term.Constant(Literal.NULL, Position.NONE);
      Term arranged =
          insert.byName()
              ? Term.Apply.fieldsByName(value, column.field().dataType(), false)
              : value;
      if (insert.format() != null && !given.contains(name)) {
        // The format has its own default for the column.
        continue;
      } else if (insert.format() != null) {
        // It also casts, so that it can see whether a value would change.
        items.add(new Term.Alias(arranged, name, position));
        continue;
      }
      items.add(
          new Term.Alias(
              NewValues.fitted(
                  new Term.Cast(arranged, column.field().dataType(), false, position), column),
              name,
              position));
    }
    return new QueryTree.Select(new QueryTree.Aliased(query, null, names, position), items, null);
  }

  /** Returns the table's column for each of the query's. */
  public static List<String> targets(
      Statement.Insert insert, Supplier<StructType> query, StructType table) {
    return insert.byName()
        ? List.of(query.get().fieldNames())
        : Objects.requireNonNullElse(insert.columns(), List.of(table.fieldNames()));
  }
}
