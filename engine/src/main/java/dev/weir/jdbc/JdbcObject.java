package dev.weir.jdbc;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** What all of JDBC's objects have. None wraps another, and none gives warnings. */
abstract class JdbcObject implements Wrapper {
  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    SqlErrors.require(isWrapperFor(type), "This is not a " + type.getName() + ".");
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  public void clearWarnings() {}
}
