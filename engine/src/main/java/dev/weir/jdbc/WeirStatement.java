package dev.weir.jdbc;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.expressions.time.Zone;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.sql.Parameters;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.session.Session;
import dev.weir.session.TableChanges;
import dev.weir.session.commands.CatalogStatements;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Runs SQL. Of several statements, all run before the first result is given. */
abstract class WeirStatement extends JdbcObject implements java.sql.Statement {
  private static final Completion<WeirStatement> COMPLETE = new Completion<>(WeirStatement.class);

  /** What one statement gave: rows, or else a count of those that it changed. */
  private record Outcome(@Nullable WeirResultSet rows, long count) {}

  final WeirConnection connection;
  final List<SqlErrors.Work<Long>> batch = new ArrayList<>();
  private final Stopper stopper = new Stopper();

  /** The current one first. Another thread may close the statement. */
  private final Deque<Outcome> outcomes = new java.util.concurrent.ConcurrentLinkedDeque<>();

  private volatile boolean closed;
  private boolean closesOnCompletion;
  private long maxRows;
  private int timeoutSeconds;
  private int fetchSize;

  WeirStatement(WeirConnection connection) {
    this.connection = connection;
  }

  static WeirStatement open(WeirConnection connection) {
    return COMPLETE.create(connection);
  }

  void requireOpen() throws SQLException {
    connection.requireOpen();
    if (closed) {
      throw SqlErrors.of(ErrorCode.CLOSED, "The statement is closed.");
    }
  }

  /** Returns whether the first outcome is rows. */
  boolean run(Supplier<List<Statement>> script) throws SQLException {
    List<Outcome> done = runAll(script);
    return !done.isEmpty() && done.getFirst().rows != null;
  }

  /**
   * Returns the outcomes, which a close may have taken from the statement by then. It does not fail
   * for that if it wrote, since a caller who hears of a failure writes again.
   */
  private List<Outcome> runAll(Supplier<List<Statement>> script) throws SQLException {
    List<Outcome> done = new ArrayList<>();
    AtomicBoolean wrote = new AtomicBoolean();
    perform(() -> {
      for (Statement statement : script.get()) {
        wrote.compareAndSet(false, writes(statement));
        done.add(run(statement));
        outcomes.add(done.getLast());
      }
    });
    if (!wrote.get()) {
      requireOpen();
    }
    return done;
  }

  /** Runs a query, and returns its rows. */
  ResultSet rows(Supplier<WeirResultSet> query) throws SQLException {
    perform(() -> outcomes.add(new Outcome(query.get(), -1)));
    return requireNonNull(getResultSet());
  }

  /** Makes a change, and returns how many rows it changed. */
  long change(LongSupplier change) throws SQLException {
    long[] count = {0};
    perform(() -> {
      connection.changing();
      count[0] = change.getAsLong();
      outcomes.add(new Outcome(null, count[0]));
    });
    return count[0];
  }

  private void perform(Runnable work) throws SQLException {
    requireOpen();
    discard();
    try {
      stopper.run(timeoutSeconds, work);
    } catch (WeirException e) {
      discard();
      throw SqlErrors.of(e);
    }
    if (closed || connection.isClosed()) {
      discard();
    }
  }

  private Outcome run(Statement statement) {
    Session session = connection.session;
    if (writes(statement)) {
      connection.changing();
    }

    if (statement instanceof Statement.Change change) {
      return new Outcome(null, new TableChanges(session).execute(change));
    }
    Relation rows = CatalogStatements.all(session).execute(statement);
    if (rows.schema().size() == 0) {
      return new Outcome(null, 0);
    }
    if (maxRows > 0) {
      rows =
          session.analyze(
              new QueryTree.Limit(
                  new QueryTree.Analyzed(rows),
                  null,
                  new Term.Constant(Literal.of(maxRows), Position.NONE)));
    }
    HeapBatch few = session.prepared().repeated().run(rows);
    return new Outcome(
        few == null
            ? WeirResultSet.of(this, rows.schema(), session.queries().run(rows))
            : WeirResultSet.of(this, few),
        -1);
  }

  /** Returns whether a statement changes tables or files, and not just its own session. */
  private boolean writes(Statement statement) {
    return switch (statement) {
      case Statement.Change _,
          Statement.InsertDirectory _,
          Statement.CreateIndex _,
          Statement.DropIndex _ ->
          true;

      case Statement.OnNames named -> new CatalogStatements(connection.session).writes(named);
      case Statement.Rows _,
          Statement.Explain _,
          Statement.ExplainChange _,
          Statement.Describe _,
          Statement.CreateFileView _,
          Statement.CacheTable _,
          Statement.UncacheTable _,
          Statement.Setting _,
          Statement.Reset _ ->
          false;
    };
  }

  private static boolean mayGiveRows(Statement statement) {
    return statement instanceof Statement.ShowFunctions
        || statement instanceof Statement.DescribeFunction
        || statement instanceof Statement.Rows
        || statement instanceof Statement.Explain
        || statement instanceof Statement.ExplainChange
        || statement instanceof Statement.Describe
        || (statement instanceof Statement.OnCatalog(CatalogCommand command)
            && (command instanceof CatalogCommand.Report
                || command instanceof CatalogCommand.Optimize
                || command instanceof CatalogCommand.VacuumTable))
        || statement instanceof Statement.Setting;
  }

  private void discard() {
    for (Outcome outcome = outcomes.poll(); outcome != null; outcome = outcomes.poll()) {
      if (outcome.rows != null) {
        outcome.rows.release();
      }
    }
  }

  /** Returns the first rows, passing over the commands before them. */
  ResultSet query(Supplier<List<Statement>> script) throws SQLException {
    run(() -> {
      List<Statement> statements = script.get();
      if (statements.stream().anyMatch(this::writes)
          && statements.stream().noneMatch(WeirStatement::mayGiveRows)) {
        throw new WeirException(
            ErrorCode.INVALID_QUERY,
            "The statement was not run, since it writes and gives no rows. Use executeUpdate for it.");
      }
      return statements;
    });
    for (requireOpen(); !outcomes.isEmpty(); getMoreResults()) {
      ResultSet rows = getResultSet();
      if (rows != null) {
        return rows;
      }
    }
    throw SqlErrors.of(
        ErrorCode.INVALID_QUERY, "The statement ran, but gives no rows. Use execute for it.");
  }

  long update(Supplier<List<Statement>> script) throws SQLException {
    List<Outcome> done =
        runAll(() -> {
          List<Statement> statements = script.get();
          if (statements.stream().anyMatch(Statement.Rows.class::isInstance)) {
            throw new WeirException(
                ErrorCode.INVALID_QUERY, "A query is not an update. Use executeQuery for it.");
          }
          return statements;
        });
    long count = done.stream().mapToLong(outcome -> Math.max(outcome.count, 0)).sum();
    discard();
    outcomes.add(new Outcome(null, count));
    return count;
  }

  static int saturated(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(() -> connection.session.parse(sql, Parameters.NONE));
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return query(() -> connection.session.parse(sql, Parameters.NONE));
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return saturated(executeLargeUpdate(sql));
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return update(() -> connection.session.parse(sql, Parameters.NONE));
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    requireNoKeys(generatedKeys);
    return execute(sql);
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return saturated(executeLargeUpdate(sql, generatedKeys));
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    requireNoKeys(generatedKeys);
    return executeLargeUpdate(sql);
  }

  static void requireNoKeys(int generatedKeys) throws SQLException {
    SqlErrors.require(generatedKeys == NO_GENERATED_KEYS, "Weir generates no keys.");
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    requireOpen();
    return WeirResultSet.of(new StructType(), List.of());
  }

  /** The standard form would leave backslashes, which escape a quote here. */
  @Override
  public String enquoteLiteral(String text) {
    return Literal.of(text).sql();
  }

  @Override
  public String enquoteNCharLiteral(String text) {
    return enquoteLiteral(text);
  }

  /** The standard form would use double quotes, which make a string here. */
  @Override
  public String enquoteIdentifier(String name, boolean alwaysQuote) throws SQLException {
    boolean bare = !alwaysQuote && isSimpleIdentifier(name);
    return bare || name.matches("`([^`]|``)++`") ? name : "`" + name.replace("`", "``") + "`";
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    requireOpen();
    batch.add(() -> update(() -> connection.session.parse(sql, Parameters.NONE)));
  }

  @Override
  public void clearBatch() {
    batch.clear();
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return LongStream.of(executeLargeBatch()).mapToInt(WeirStatement::saturated).toArray();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    long[] counts = new long[batch.size()];
    int done = 0;
    try {
      for (; done < counts.length; done++) {
        counts[done] = batch.get(done).run();
      }
      return counts;
    } catch (SQLException e) {
      throw new BatchUpdateException(
          e.getMessage(), e.getSQLState(), 0, Arrays.copyOf(counts, done), e);
    } finally {
      clearBatch();
    }
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    requireOpen();
    Outcome current = outcomes.peek();
    return current == null ? null : current.rows;
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return saturated(getLargeUpdateCount());
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    requireOpen();
    Outcome current = outcomes.peek();
    return current == null ? -1 : current.count;
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    Outcome last = outcomes.poll();
    if (last != null && last.rows != null) {
      last.rows.release();
    }
    return getResultSet() != null;
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    SqlErrors.require(current != KEEP_CURRENT_RESULT, "A statement has one open result at a time.");
    return getMoreResults();
  }

  @Override
  public void cancel() {
    stopper.stop(new WeirException(ErrorCode.CANCELLED, "The statement was cancelled."));
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    timeoutSeconds = (int) SqlErrors.notNegative(seconds);
  }

  @Override
  public int getQueryTimeout() {
    return timeoutSeconds;
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    maxRows = SqlErrors.notNegative(rows);
  }

  @Override
  public int getMaxRows() {
    return saturated(maxRows);
  }

  @Override
  public long getLargeMaxRows() {
    return maxRows;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    fetchSize = (int) SqlErrors.notNegative(rows);
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  @Override
  public void setFetchDirection(int direction) {}

  @Override
  public int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  @Override
  public int getResultSetType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() {
    return connection.getHoldability();
  }

  @Override
  public int getMaxFieldSize() {
    return 0;
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    SqlErrors.require(SqlErrors.notNegative(bytes) == 0, "Values are never cut short.");
  }

  @Override
  public void setEscapeProcessing(boolean on) {}

  @Override
  public void setPoolable(boolean on) {}

  @Override
  public boolean isPoolable() {
    return false;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public void closeOnCompletion() {
    closesOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() {
    return closesOnCompletion;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    closed = true;
    cancel();
    connection.statements.remove(this);
    discard();
  }

  Zone zone() {
    return connection.session.zone();
  }
}
