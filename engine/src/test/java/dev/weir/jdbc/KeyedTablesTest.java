package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Array;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Keys, indexes and changes through JDBC. */
class KeyedTablesTest {
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void open() throws SQLException {
    connection = DriverManager.getConnection("jdbc:weir:?threads=2&memory=63m");
    statement = connection.createStatement();
    statement.execute(
        "CREATE TABLE t (id INT, part INT, v STRING, at TIMESTAMP, local TIMESTAMP_NTZ, PRIMARY KEY (part, id)); CREATE INDEX by_v ON t (v)");
    assertThat(
            statement.executeUpdate("INSERT INTO t (id, part, v) SELECT id, 0, 'a' FROM range(10)"))
        .isEqualTo(10);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  private static List<String> column(ResultSet rows, String name) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(name));
    }
    return values;
  }

  @Test
  void changesCountTheirRows() throws SQLException {
    assertThat(statement.executeUpdate("UPDATE t SET v = 'b' WHERE id < 3")).isEqualTo(3);
    try (PreparedStatement delete = connection.prepareStatement("DELETE FROM t WHERE id IN (?)");
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO t (id, part) VALUES (?, 0)")) {
      Array ids = connection.createArrayOf("integer", new Object[] {1, 2, 77});
      delete.setArray(1, ids);
      assertThat(delete.execute()).isFalse();
      assertThat(delete.getUpdateCount()).isEqualTo(2);
      delete.setObject(1, List.of(3L));
      assertThatThrownBy(delete::executeQuery).hasMessageContaining("was not run");
      assertThat(delete.executeUpdate()).isOne();
      for (int id : List.of(1, 2, 4, 3)) {
        insert.setInt(1, id);
        insert.addBatch();
      }
      assertThatThrownBy(insert::executeBatch)
          .isInstanceOfSatisfying(
              BatchUpdateException.class,
              e -> assertThat(e.getUpdateCounts()).containsExactly(1, 1))
          .hasCauseInstanceOf(SQLIntegrityConstraintViolationException.class);
      connection.setReadOnly(true);
      assertThatThrownBy(insert::executeUpdate).hasMessageContaining("read-only");
    }
    assertThat(column(statement.executeQuery("SELECT count(*) AS n FROM t"), "n"))
        .containsExactly("9");
  }

  @Test
  void aTimeIsReadAsItsColumnNeeds() throws SQLException {
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    for (String sql :
        List.of(
            "UPDATE t SET at = ?, local = ? WHERE id = 1",
            "MERGE INTO t USING (SELECT 2 AS id, ? AS a, ? AS l) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET at = a, local = l WHEN NOT MATCHED THEN INSERT (id, part, at, local) VALUES (id, 0, a, l)")) {
      try (PreparedStatement change = connection.prepareStatement(sql)) {
        change.setTimestamp(1, new Timestamp(0), tokyo);
        change.setTimestamp(2, new Timestamp(0), tokyo);
        assertThat(change.executeUpdate()).isOne();
      }
    }
    assertThat(
            column(
                statement.executeQuery(
                    "SELECT concat(at, ' ', local) AS both FROM t WHERE id IN (1, 2)"),
                "both"))
        .hasSize(2)
        .containsOnly("1970-01-01 00:00:00 1970-01-01 09:00:00");
  }

  @Test
  void theMetadataListsKeysAndIndexes() throws SQLException {
    assertThat(column(connection.getMetaData().getPrimaryKeys(null, null, "T"), "KEY_SEQ"))
        .containsExactly("2", "1");
    assertThat(
            column(
                connection.getMetaData().getIndexInfo(null, null, "t", false, true), "COLUMN_NAME"))
        .containsExactly("part", "id", "v");
    assertThat(
            column(
                connection.getMetaData().getIndexInfo(null, null, "t", true, true), "INDEX_NAME"))
        .containsOnly("primary key");
  }
}
