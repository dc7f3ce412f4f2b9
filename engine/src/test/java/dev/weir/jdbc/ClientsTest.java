package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import sqlline.SqlLine;

/** Real clients, as they come. */
public class ClientsTest {
  public record Sale(long id, String shop, BigDecimal price, LocalDate day) {}

  @Test
  void springRunsOverAPoolThatSharesOneEngine() {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl("jdbc:weir:?memory=64m");
      pool.setMaximumPoolSize(4);
      JdbcTemplate jdbc = new JdbcTemplate(pool);
      jdbc.execute("CREATE TABLE sales (id BIGINT, shop VARCHAR(9), price DECIMAL(9,2), day DATE)");
      LocalDate day = LocalDate.of(2024, 2, 29);
      jdbc.batchUpdate(
          "INSERT INTO sales VALUES (?, ?, ?, ?)",
          List.of(
              new Object[] {1, "Oslo", new BigDecimal("2.50"), day},
              new Object[] {2, null, null, null}));
      assertThat(
              jdbc.query(
                  "SELECT * FROM sales WHERE id > ? ORDER BY id",
                  new DataClassRowMapper<>(Sale.class),
                  0))
          .containsExactly(
              new Sale(1, "Oslo", new BigDecimal("2.50"), day), new Sale(2, null, null, null));
      assertThat(
              IntStream.range(0, 40)
                  .parallel()
                  .mapToLong(
                      n -> jdbc.queryForObject("SELECT count(*) + ? FROM sales", Long.class, n))
                  .sum())
          .isEqualTo(860);
      List<Map<String, Object>> rows =
          new TransactionTemplate(new DataSourceTransactionManager(pool))
              .execute(_ -> jdbc.queryForList("SELECT min(id) AS n FROM sales"));
      assertThat(rows).containsExactly(Map.of("n", 1L));
      assertThatThrownBy(() -> jdbc.execute("SELECT shpo FROM sales"))
          .isInstanceOf(BadSqlGrammarException.class)
          .rootCause()
          .hasMessageContaining("`shop`");
    }
  }

  @Test
  void sqllineListsAndQueries(@TempDir Path folder) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            """
            CREATE TABLE sales (id INT, shop STRING);
            INSERT INTO sales VALUES (1, 'Oslo'), (2, NULL);
            !tables
            !columns sales
            !primarykeys sales
            !dbinfo
            SELECT upper(shop) AS loud FROM sales ORDER BY id;
            """);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    SqlLine client = new SqlLine();
    client.setOutputStream(out);
    client.setErrorStream(out);
    String[] arguments = {
      "-u",
      "jdbc:weir:?memory=64m",
      "-n",
      "",
      "-p",
      "",
      "--outputformat=csv",
      "--historyfile=" + folder.resolve("history"),
      "--run=" + script
    };
    SqlLine.Status status = client.begin(arguments, new ByteArrayInputStream(new byte[0]), false);
    assertThat(out.toString(StandardCharsets.UTF_8))
        .contains("2 rows affected", "'sales','TABLE'", "'shop','12','STRING'", "'OSLO'")
        .doesNotContain("Error", "UNSUPPORTED");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }
}
