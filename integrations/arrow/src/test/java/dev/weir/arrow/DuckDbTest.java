package dev.weir.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.DataFrame;
import dev.weir.errors.ErrorCode;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows go to DuckDB and come back through Arrow's C interface. */
class DuckDbTest extends ArrowFixture {
  private DuckDBConnection duck;
  private Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    duck = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
    statement = duck.createStatement();
    statement.execute("SET autoinstall_known_extensions = false");
  }

  @AfterEach
  void disconnect() throws SQLException {
    duck.close();
  }

  private void send(DataFrame frame, String table) throws SQLException {
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
      Data.exportArrayStream(allocator, WeirArrow.stream(frame, allocator), stream);
      duck.registerArrowStream(table + "_stream", stream);
      statement.execute("CREATE TABLE %s AS FROM %<s_stream".formatted(table));
    }
  }

  private DataFrame fetch(String sql) throws Exception {
    try (ResultSet rows = statement.executeQuery(sql);
        ArrowReader stream =
            (ArrowReader) ((DuckDBResultSet) rows).arrowExportStream(allocator, 3000)) {
      return WeirArrow.read(weir, stream);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 70_000})
  @Tag("sweep")
  void everyTypeGoesThereAndBack(int rows) throws Exception {
    long before = weir.metrics().memoryUsed();
    send(everyType(rows), "sent");
    // Parquet is the witness that DuckDB was given the right values, and not only given back.
    everyType(rows).write().parquet(folder.resolve("witness").toString());
    String witness = "FROM '" + folder + "/witness/*.parquet'";

    try (ResultSet differences =
        statement.executeQuery(
            "SELECT count(*) FROM ((FROM sent EXCEPT ALL %s) UNION ALL (%<s EXCEPT ALL FROM sent))"
                .formatted(witness))) {
      assertThat(differences.next() ? differences.getLong(1) : -1).isZero();
    }
    DataFrame back = fetch("FROM sent");
    assertSame(back, everyType(rows));
    back.unpersist();
    assertThat(weir.metrics().memoryUsed()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "SET arrow_large_buffer_size = true",
        "SET arrow_output_version = '1.4'; SET produce_arrow_string_view = true; SET arrow_output_list_view = true"
      })
  void otherLayoutsAreRead(String setting) throws Exception {
    statement.execute(setting);
    DataFrame read =
        fetch(
            """
            SELECT 255::UTINYINT, 65535::USMALLINT, 4294967295::UINTEGER, 18446744073709551615::UBIGINT,
              TIMESTAMP_S '1969-12-31 23:59:59', TIMESTAMP_MS '2001-02-03 04:05:06.789',
              TIMESTAMP_NS '1969-12-31 23:59:59.999999999', [1, 2]::INT[2], s, [s, NULL], 'b'::ENUM('a', 'b')
            FROM (VALUES ('short'), ('longer than twelve bytes'), (NULL)) t(s)
            """);
    String same =
        "[255, 65535, 4294967295, 18446744073709551615, 1969-12-31 23:59:59, 2001-02-03 04:05:06.789,"
            + " 1969-12-31 23:59:59.999999, [1, 2], %s, [%<s, null], b]";
    assertThat(text(read))
        .containsExactly(
            same.formatted("short"),
            same.formatted("longer than twelve bytes"),
            same.formatted("null"));
  }

  @Test
  void aTypeThatWeirLacksIsRefusedByName() {
    assertFails(
        ErrorCode.UNSUPPORTED,
        "`lunch` has Arrow's type Time",
        () -> fetch("SELECT TIME '12:00:00' AS lunch"));
  }
}
