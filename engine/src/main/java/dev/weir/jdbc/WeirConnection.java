package dev.weir.jdbc;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.arguments.TimeArguments;
import dev.weir.session.commands.CatalogStatements;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A session. Each statement takes effect at once: there are no transactions. */
abstract class WeirConnection extends JdbcObject implements Connection {
  private static final Completion<WeirConnection> COMPLETE = new Completion<>(WeirConnection.class);

  final Session session;
  final String url;
  final TimeArguments times;
  final Set<WeirStatement> statements = ConcurrentHashMap.newKeySet();
  private final Runnable whenClosed;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean autoCommit = true;
  private volatile boolean readOnly;
  private volatile boolean uncommitted;

  WeirConnection(Session session, String url, Runnable whenClosed) {
    this.session = session;
    this.url = url;
    times = new TimeArguments(session);
    this.whenClosed = whenClosed;
  }

  static Connection open(Session session, String url, Runnable whenClosed) {
    return COMPLETE.create(session, url, whenClosed);
  }

  void requireOpen() throws SQLException {
    if (isClosed()) {
      throw SqlErrors.closedConnection();
    }
  }

  /** Is told before a statement changes tables or files. */
  void changing() {
    if (readOnly) {
      throw new WeirException(ErrorCode.ACCESS_DENIED, "The connection is read-only.");
    }
    uncommitted = true;
  }

  private <S extends WeirStatement> S track(S statement) throws SQLException {
    requireOpen();
    statements.add(statement);
    return statement;
  }

  private static void requirePlain(int type, int concurrency) throws SQLException {
    SqlErrors.require(
        type == ResultSet.TYPE_FORWARD_ONLY && concurrency == ResultSet.CONCUR_READ_ONLY,
        "Results can only be read, and only forwards.");
  }

  @Override
  public Statement createStatement() throws SQLException {
    return track(WeirStatement.open(this));
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    requirePlain(type, concurrency);
    return createStatement();
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return createStatement(type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return track(SqlErrors.translate(() -> WeirPreparedStatement.open(this, sql)));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    WeirStatement.requireNoKeys(generatedKeys);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    requirePlain(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareStatement(sql, type, concurrency);
  }

  @Override
  public Array createArrayOf(String typeName, @Nullable Object[] elements) throws SQLException {
    requireOpen();
    return SqlErrors.translate(
        () -> NestedCells.array(BoundArguments.array(typeName, elements, session)));
  }

  @Override
  public Map<String, Class<?>> getTypeMap() {
    return new HashMap<>();
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> types) throws SQLException {
    SqlErrors.require(types.isEmpty(), "There are no user-defined types.");
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    SqlErrors.require(holdability == getHoldability(), "Results stay open over a commit.");
  }

  @Override
  public String nativeSQL(String sql) {
    return sql;
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    requireOpen();
    return WeirMetaData.of(this);
  }

  @Override
  public void setAutoCommit(boolean on) throws SQLException {
    requireOpen();
    if (on || autoCommit) {
      commit();
    }
    autoCommit = on;
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    requireOpen();
    return autoCommit;
  }

  @Override
  public void commit() throws SQLException {
    requireOpen();
    uncommitted = false;
  }

  /** Pools and frameworks roll back after mere queries, so that fails only if it would matter. */
  @Override
  public void rollback() throws SQLException {
    boolean changed = uncommitted;
    commit();
    SqlErrors.require(
        !changed, "Weir has no transactions: the changes to tables and files were not undone.");
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    requireOpen();
  }

  @Override
  public int getTransactionIsolation() throws SQLException {
    requireOpen();
    return TRANSACTION_NONE;
  }

  @Override
  public void setReadOnly(boolean on) throws SQLException {
    requireOpen();
    readOnly = on;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    requireOpen();
    return readOnly || session.settings().get(Settings.READ_ONLY);
  }

  @Override
  public void setCatalog(@Nullable String catalog) throws SQLException {
    requireOpen();
  }

  @Override
  public @Nullable String getCatalog() throws SQLException {
    requireOpen();
    return null;
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    if (!schemas().isEmpty() && schema != null) {
      var _ =
          SqlErrors.translate(() ->
              new CatalogStatements(session).execute(new CatalogCommand.Use(TableName.of(schema))));
    }
  }

  /**
   * Returns the names of the schemas, or none if there is no warehouse and only {@code default}.
   */
  List<String> schemas() throws SQLException {
    requireOpen();
    List<String> all = SqlErrors.translate(new FileTables(session)::schemas);
    return all.size() == 1 && session.warehouse().root().isEmpty() ? List.of() : all;
  }

  @Override
  public @Nullable String getSchema() throws SQLException {
    return schemas().isEmpty() ? null : session.catalog().schema();
  }

  @Override
  public int getHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setClientInfo(String name, @Nullable String value) {}

  @Override
  public void setClientInfo(Properties properties) {}

  @Override
  public @Nullable String getClientInfo(String name) {
    return null;
  }

  @Override
  public Properties getClientInfo() {
    return new Properties();
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) {}

  @Override
  public int getNetworkTimeout() {
    return 0;
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    SqlErrors.notNegative(seconds);
    return !isClosed();
  }

  @Override
  public boolean isClosed() {
    return !session.isOpen();
  }

  @Override
  public void abort(Executor executor) {
    session.close();
    executor.execute(this::close);
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      try {
        session.close();
        statements.forEach(WeirStatement::close);
      } finally {
        whenClosed.run();
      }
    }
  }
}
