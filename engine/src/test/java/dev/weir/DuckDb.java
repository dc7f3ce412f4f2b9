package dev.weir;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The oracle: an in-memory DuckDB that sorts nulls as Spark does. */
final class DuckDb implements AutoCloseable {
  private final Connection connection =
      DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");

  DuckDb() throws SQLException {
    execute("set default_null_order = 'nulls_first_on_asc_last_on_desc'");
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  List<Row> rows(String sql) throws SQLException {
    List<Row> found = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        Object[] values = new Object[rows.getMetaData().getColumnCount()];
        for (int at = 0; at < values.length; at++) {
          values[at] = rows.getObject(at + 1);
        }
        found.add(RowFactory.create(values));
      }
    }
    return found;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
