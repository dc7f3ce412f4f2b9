package dev.weir.session;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.changes.NewValues;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.live.GivenRows;
import dev.weir.tables.live.LiveTable;
import dev.weir.tables.live.TableWriter;
import dev.weir.vectors.heap.HeapBatch;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A session's handle of a table, through which Java code changes it. */
public final class NamedTable {
  private final Session session;
  private final StoredTable entry;
  private final boolean owns;
  private final boolean pads;
  private volatile boolean closed;

  /** Takes whether closing the handle drops the table. */
  public NamedTable(Session session, StoredTable entry, boolean owns) {
    this.session = session;
    this.entry = entry;
    this.owns = owns;
    pads = entry.columns().stream().anyMatch(Statement.Column::padded);
  }

  /** Returns a handle of a table that exists, which closing it leaves as it is. */
  public static NamedTable find(Session session, String name) {
    return new NamedTable(
        session,
        session
            .catalog()
            .table(name)
            .orElseThrow(() -> session.catalog().unknown(name, Position.NONE)),
        false);
  }

  public Session session() {
    return session;
  }

  public StoredTable entry() {
    return entry;
  }

  public LiveTable table() {
    return entry.live();
  }

  public Relation relation() {
    return entry.relation();
  }

  public void requireOpen() {
    session.requireEngineOpen();
    if (closed || entry.isDropped()) {
      throw new WeirException(ErrorCode.CLOSED, "The table " + entry.name() + " is closed.");
    }
  }

  public void requireWritable() {
    requireOpen();
    var _ = new TableDefinitions(session).tables(Position.NONE);
  }

  /** Does some work in the table's turn to write, and commits it. */
  public void write(Consumer<TableWriter> work) {
    requireWritable();
    try (TableWriter writer = table().write()) {
      work.accept(writer);
      writer.commit();
    }
  }

  /**
   * Runs a query that has the types of some of the table's columns, and has a writer apply its
   * rows.
   */
  public long write(Relation rows, List<Integer> columns, TableChanges.Work work) {
    requireWritable();
    entry.expect(rows);
    return new TableChanges(session)
        .write(
            entry,
            TableChanges.reads(rows, entry),
            () ->
                new GivenRows.Cached(session.queries().cache(entry.name(), fitted(rows, columns))),
            work);
  }

  /** Returns some rows of some of the table's columns, with the strings of any CHAR padded. */
  public HeapBatch fitted(HeapBatch rows, List<Integer> columns) {
    if (!pads || rows.size() == 0) {
      return rows;
    }
    HeapBatch padded = new HeapBatch(rows.schema());
    session
        .queries()
        .run(
            fitted(
                session.analyze(new QueryTree.Stored(new LiteralTable("changes", rows))), columns))
        .drainInto(padded);
    return padded;
  }

  private Relation fitted(Relation rows, List<Integer> columns) {
    List<Term> items =
        IntStream.range(0, columns.size())
            .mapToObj(at ->
                NewValues.fitted(Arrangement.column(at), entry.columns().get(columns.get(at))))
            .toList();
    return session.analyze(new QueryTree.Select(Arrangement.numbered(rows), items, null));
  }

  public void close() {
    closed = true;
    if (owns) {
      session.tables().remove(SessionCatalog.key(entry.name()), entry);
      entry.drop();
    }
  }
}
