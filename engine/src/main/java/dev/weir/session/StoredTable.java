package dev.weir.session;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.Cache;
import dev.weir.planner.logical.RowOrder;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import dev.weir.tables.live.LiveTable;
import dev.weir.tables.live.TableShape;
import dev.weir.types.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A live table under a name, which every session of the engine sees. Thread-safe. */
public final class StoredTable implements Cache {
  private final Session creator;
  private final List<Statement.Column> columns;
  private final LiveTable live;
  private final Relation relation;
  private volatile boolean dropped;

  /** The table that took this one's name. Queries that had found this one read that instead. */
  private volatile @Nullable StoredTable replacement;

  /** Puts its version and stamp above those of any table that it replaced. */
  private volatile long inherited;

  /** Makes an empty table, which has no name in the engine yet. */
  StoredTable(
      Session session,
      String name,
      List<Statement.Column> columns,
      List<Integer> key,
      boolean isBroadcast) {
    creator = session;
    this.columns = columns;
    StructType schema = new StructType(columns.stream().map(Statement.Column::field).toList());
    relation =
        session
            .analyze(new QueryTree.Stored(new LiteralTable(name, schema, List.of())))
            .declared(columns)
            .cachedIn(this);
    live =
        new LiveTable(
            session.engine().resources(),
            new TableShape(
                name,
                schema,
                columns.stream().map(Statement.Column::length).toList(),
                key,
                isBroadcast));
  }

  Session session() {
    return creator;
  }

  public String name() {
    return live.shape().name();
  }

  public List<Statement.Column> columns() {
    return columns;
  }

  public LiveTable live() {
    return live;
  }

  /** Returns the rows that the table has whenever a query of it runs. */
  Relation relation() {
    return relation;
  }

  /** Returns a number that every change to the rows raises. */
  long version() {
    StoredTable table = latest();
    return table.inherited + table.live.changes() + (table.dropped ? 1 : 0);
  }

  @Override
  public long stamp() {
    StoredTable table = latest();
    return table.inherited
        + table.live.indexChanges()
        + (table.live.hasAskedOrder() ? 1 : 0)
        + (table.dropped ? 1 : 0);
  }

  /**
   * Is told of a query whose rows it is about to take. If they are sorted, its own readers keep to
   * their order.
   */
  void expect(Relation rows) {
    if (!live.hasAskedOrder() && RowOrder.isAsked(rows.plan())) {
      live.noteAskedOrder();
    }
  }

  /** Follows the replacements to the last, and shortens the way there. */
  private StoredTable latest() {
    StoredTable table = this;
    for (StoredTable next = replacement; next != null; next = table.replacement) {
      table = next;
    }
    // A replacement may have come since the field was read, and must not be undone.
    if (!table.equals(this)) {
      replacement = table;
    }
    return table;
  }

  @Override
  public boolean isReplaced() {
    return replacement != null;
  }

  boolean isDropped() {
    return dropped;
  }

  @Override
  public List<Table> tables() {
    if (!dropped) {
      return List.of(live.view());
    } else if (replacement != null) {
      return latest().tables();
    }
    throw new WeirException(
        ErrorCode.UNKNOWN_TABLE, "The table `" + name() + "` has been dropped.");
  }

  /** Is told of a table that is about to take its name. */
  void handOver(StoredTable other) {
    // A writer may yet commit, so the step is longer than any number of changes.
    other.inherited = inherited + (1L << 40);
  }

  void replaceWith(StoredTable other) {
    replacement = other;
    drop();
  }

  /** Frees the rows, once the queries that are reading them have ended. */
  void drop() {
    dropped = true;
    live.close();
    creator.repeats().forget(this);
  }
}
