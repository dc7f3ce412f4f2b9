package dev.weir.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** DuckDB, through JDBC, with its database in memory. */
final class DuckPeer implements Peer {
  private final Connection connection;

  DuckPeer(long mebibytes) {
    try {
      connection = DriverManager.getConnection("jdbc:duckdb:");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    answer("SET autoinstall_known_extensions = false");
    answer("SET threads = " + THREADS);
    answer("SET temp_directory = '" + Tables.FOLDER.resolve("duckdb") + "'");
    if (mebibytes != 0) {
      answer("SET memory_limit = '" + mebibytes + "MiB'");
    }
  }

  @Override
  public void table(String name, Path file, boolean load) {
    answer("CREATE %s %s AS FROM '%s'".formatted(load ? "TABLE" : "VIEW", name, file));
  }

  @Override
  public String answer(String sql) {
    StringBuilder text = new StringBuilder();
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
            text.append(rows.getString(column)).append(' ');
          }
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return text.toString();
  }

  @Override
  public void store(String sql) {
    answer("CREATE TABLE stored AS " + sql);
  }

  @Override
  public void discard() {
    answer("DROP TABLE stored");
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
