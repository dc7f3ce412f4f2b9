package dev.weir.jdbc;

import dev.weir.session.Session;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Connections to an engine that is already open. */
public abstract class SessionSource extends JdbcObject implements DataSource {
  private static final Completion<SessionSource> COMPLETE = new Completion<>(SessionSource.class);

  private final Session session;
  private volatile int loginTimeout;
  private volatile @Nullable PrintWriter log;

  SessionSource(Session session) {
    this.session = session;
  }

  /** Returns a source whose connections are new sessions, under the same limits as this one. */
  public static DataSource of(Session session) {
    return COMPLETE.create(session);
  }

  @Override
  public Connection getConnection() throws SQLException {
    return SqlErrors.translate(
        () -> WeirConnection.open(session.newSession(), WeirDriver.PREFIX, () -> {}));
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return getConnection();
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return log;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    log = writer;
  }
}
