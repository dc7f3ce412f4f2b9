package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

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

  /** Compares rows in order. DuckDB divides decimals as doubles, so those need only be close. */
  static void assertAgree(List<Row> rows, List<Row> expected, String what) {
    assertThat(rows).as(what).hasSameSizeAs(expected);
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < expected.get(row).size(); column++) {
        Object value = rows.get(row).get(column);
        if (expected.get(row).get(column) instanceof Double wanted
            && value instanceof Number number) {
          assertThat(number.doubleValue()).as(what).isCloseTo(wanted, within(1e-6));
        } else {
          assertThat(String.valueOf(value))
              .as(what)
              .isEqualTo(String.valueOf(expected.get(row).get(column)));
        }
      }
    }
  }

  /** Compares rows once both engines' are sorted by all their values. */
  static void assertAgreeInAnyOrder(List<Row> rows, List<Row> expected, String what) {
    Comparator<Object> byValue =
        Comparator.nullsFirst((left, right) ->
            left instanceof Number first && right instanceof Number second
                ? Long.compare(
                    Math.round(first.doubleValue() * 1e6), Math.round(second.doubleValue() * 1e6))
                : left.toString().compareTo(right.toString()));
    Comparator<Row> order =
        Comparator.comparing(
            row -> IntStream.range(0, row.size()).mapToObj(row::get).toArray(),
            (left, right) -> Arrays.compare(left, right, byValue));
    assertAgree(
        rows.stream().sorted(order).toList(), expected.stream().sorted(order).toList(), what);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
