package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A query gives the same through an index as from a plain copy of the rows. */
class IndexesTest extends EngineFixture {
  private String plan(String sql) {
    return weir.sql("EXPLAIN " + sql).first().getString(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          tinyint(n % 100) | -128Y, 127Y
          int(n * 1000) | -2147483648, 2147483647
          n * 100000000000 | -9223372036854775808L, 9223372036854775807L
          n / 8 | -0.0D, double('NaN'), double('-Infinity'), double('Infinity')
          float(n / 8) | float('-0.0'), float('NaN')
          CAST(n / 8 AS DECIMAL(9, 3)) | 0.001
          CAST(n * 1e30 AS DECIMAL(38, 2)) | CAST(-0.01 AS DECIMAL(38, 2)), CAST(1e19 AS DECIMAL(38, 2))
          concat(repeat('é', int(abs(n) % 9)), n) | '', 'a', 'a\\0', '1234567', '12345678', '😀', '\\uFFFD', repeat('x', 3000)
          binary(string(n)) | X'', X'00', X'FF'
          date_add(DATE '1970-01-01', int(n)) | DATE '0001-01-01'
          timestamp_seconds(n * 1000) | TIMESTAMP '9999-01-01 00:00:00'
          n > 0 | true
          """)
  void everyTypeIsFoundAndOrdered(String value, String edges) {
    weir.sql(
        "CREATE TEMP VIEW vs AS SELECT %s AS v FROM (SELECT nullif(id * 37 %% 601 - 300, 5) AS n FROM range(900)) UNION ALL SELECT explode(array(%s))"
            .formatted(value, edges));
    weir.sql("CACHE TABLE plain AS SELECT row_number() OVER (ORDER BY hash(v)) AS id, v FROM vs");
    weir.sql(
        "CREATE TABLE t (PRIMARY KEY (id)) AS SELECT * FROM plain WHERE id % 2 = 0; CREATE INDEX i ON t (v, id); INSERT INTO t SELECT * FROM plain WHERE id % 2 = 1");
    List<Row> probes =
        weir.sql(
                "(SELECT v FROM plain LIMIT 2) UNION ALL SELECT explode(array(%s, NULL))"
                    .formatted(edges))
            .collectAsList();
    for (String rest :
        List.of(
            "v = :v ORDER BY id",
            "v < :v ORDER BY v DESC, id DESC LIMIT 9",
            "v >= :v ORDER BY v, id LIMIT 9",
            ":v < v AND id < 99 ORDER BY id",
            "v <= :v OR :v IS NULL ORDER BY v, id LIMIT 5")) {
      assertThat(
              plan(
                  "SELECT id FROM t WHERE "
                      + rest.replace(
                          ":v", "(" + edges.replaceAll("(CAST.*?\\)\\)|[^,]*).*", "$1") + ")")))
          .contains(", by ");
      try (PreparedQuery query = weir.prepare("SELECT id FROM t WHERE " + rest);
          PreparedQuery plain = weir.prepare("SELECT id FROM plain WHERE " + rest)) {
        for (Row probe : probes) {
          assertThat(PreparedTest.rows(query.newCall().set("v", probe.get(0)).run()))
              .as("%s for %s", rest, probe)
              .isEqualTo(PreparedTest.rows(plain.newCall().set("v", probe.get(0)).run()));
        }
      }
    }
  }

  @Test
  void anIntegerKeyIsFoundByADecimal() {
    weir.sql("CREATE TABLE t (PRIMARY KEY (id)) AS SELECT int(id) AS id FROM range(-9000, 9000)");
    String listed = "SELECT id FROM t WHERE id IN (5.0, 5.5, 6.5, -7.00, 1e25BD) ORDER BY id";
    assertThat(plan(listed)).contains("by primary key");
    assertThat(rows(weir.sql(listed))).containsExactly("[-7]", "[5]");
    try (PreparedQuery query = weir.prepare("SELECT id FROM t WHERE id = :id")) {
      Map.of(
              "5",
              List.of("[5]"),
              "-8.00",
              List.of("[-8]"),
              "5.5",
              List.of(),
              "4294967301",
              List.of())
          .forEach((key, found) -> {
            assertThat(PreparedTest.rows(query.newCall().set("id", new BigDecimal(key)).run()))
                .isEqualTo(found);
            assertThat(weir.lastQuery().orElseThrow().plan()).contains("by primary key");
          });
    }
  }

  private void load() {
    weir.sql(
        "CREATE TABLE t (id INT PRIMARY KEY, a BIGINT, b STRING, c INT); CREATE INDEX ab ON t (a, b); CREATE INDEX by_c ON t (c)");
    weir.sql(
        "INSERT INTO t SELECT id * 7919 % 40000, nullif(id % 5000, 3), nullif(concat('a longer text ', id), 'a longer text 7'), nullif(id % 3, 2) FROM range(40000)");
    weir.sql("DELETE FROM t WHERE id % 4 = 1");
    weir.memoryTable("t").compact();
    weir.sql(
        "UPDATE t SET c = 5 WHERE id % 100 = 0; DELETE FROM t WHERE id % 50 = 2; CACHE TABLE plain AS SELECT * FROM t");
    weir.sql(
        "CREATE TEMP VIEW few AS SELECT * FROM VALUES (1, 4L), (2, 4L), (3, 5L), (4, NULL), (5, 5000000000L), (6, 7L) v(n, k)");
  }

  private static final String CASES =
      """
      primary key | * FROM $ WHERE id = 4
      primary key | * FROM $ WHERE id = 5000000000 OR id = 8
      primary key | * FROM $ WHERE id IN (4, 5, 8, 4, NULL, -1)
      primary key | count(*), sum(a) FROM $ WHERE id BETWEEN 100 AND 300
      primary key | count(*), sum(a) FROM $ WHERE id > 100
      index ab | * FROM $ WHERE a = 7
      index ab | * FROM $ WHERE a IN (7, 9) AND b > 'a longer text 2'
      index ab | * FROM $ WHERE (a, b) IN ((8, 'a longer text 8'), (9, 'a longer text 8'))
      index ab | * FROM $ WHERE a < 5 AND c = 1
      index by_c | count(*), max(b) FROM $ WHERE c = 1
      primary key ascending | * FROM $ WHERE id > 1000 ORDER BY id LIMIT 20 OFFSET 5
      primary key descending | id + 1, b FROM $ WHERE c = 0 ORDER BY id DESC, b LIMIT 10
      index ab ascending | a, b FROM $ ORDER BY a, b LIMIT 30
      index ab descending | b FROM $ WHERE a = 7 ORDER BY b DESC LIMIT 20
      index ab ascending | a FROM $ WHERE a < 4 ORDER BY a NULLS LAST LIMIT 30
      TopN | a FROM $ ORDER BY a NULLS LAST LIMIT 30
      TopN | a, b FROM $ ORDER BY a, b DESC LIMIT 30
      IndexJoin | n, x.* FROM few JOIN $ x ON x.id = k
      IndexJoin | n, b FROM $ x RIGHT JOIN few ON x.a = k AND x.c < n
      IndexJoin | n, b FROM few LEFT JOIN (SELECT * FROM $ WHERE b < 'a longer text 3') ON a = k
      IndexJoin | n FROM few SEMI JOIN $ ON a = k AND id > n * 7000
      IndexJoin | n FROM few ANTI JOIN $ ON id = k
      IndexJoin | n FROM few WHERE n = 5 OR EXISTS (SELECT 1 FROM $ WHERE a = k)
      IndexJoin | * FROM $ WHERE a IN (SELECT k FROM few)
      IndexJoin | y.* FROM $ x JOIN $ y ON y.id = x.a WHERE x.id = 12
      HashJoin | count(*) FROM $ x JOIN $ y ON y.id = x.a
      HashJoin | count(*) FROM few JOIN $ ON c = n
      """;

  @ParameterizedTest
  @ValueSource(ints = {1024, 3})
  void thePlannerUsesIndexesWhereTheyHelp(int batchRows) {
    load();
    for (String line : CASES.lines().toList()) {
      String[] parts = line.split(" \\| ", -1);
      String sql = "SELECT " + parts[1].replace("$", "t");
      Function<List<String>, List<String>> order =
          sql.contains("ORDER") ? rows -> rows : rows -> rows.stream().sorted().toList();
      weir.conf().set("testing.batch.rows", 1024);
      List<String> expected = order.apply(rows("SELECT " + parts[1].replace("$", "plain")));
      weir.conf().set("testing.batch.rows", batchRows);
      assertThat(plan(sql)).as(sql).contains(parts[0]);
      assertThat(order.apply(rows(sql))).as(sql).isEqualTo(expected);
      try (PreparedQuery query = weir.prepare(sql)) {
        assertThat(order.apply(PreparedTest.rows(query.run()))).as(sql).isEqualTo(expected);
        assertThat(order.apply(PreparedTest.rows(query.run()))).as(sql).isEqualTo(expected);
      }
    }
  }

  @Test
  void smallWorkOnALargeTableReadsFewRowsOnTheCallersThread() {
    weir.sql(
        "CREATE TABLE t (PRIMARY KEY (id)) AS SELECT id * 7919 % 300000 AS id, id % 50000 AS k, timestamp_seconds(id) AS at FROM range(300000); CREATE INDEX i ON t (k)");
    Map<String, Object> cases =
        Map.of(
            "SELECT k FROM t WHERE id = ?", 5,
            "SELECT id FROM t WHERE k IN (?, 8, 9)", 7,
            "SELECT k FROM t WHERE id IN (?)", List.of(1, 2, 3),
            "SELECT * FROM t WHERE id > 9 ORDER BY id LIMIT ?", 20,
            "SELECT count(*) FROM t WHERE at > ? - INTERVAL 1 MINUTE",
                Instant.ofEpochSecond(300_000),
            "UPDATE t SET k = k + 1 WHERE id = ?", 5,
            "DELETE FROM t WHERE k = ?", 11,
            "MERGE INTO t USING (SELECT ? AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET k = 0 WHEN NOT MATCHED THEN INSERT (id) VALUES (id)",
                6);
    cases.forEach((sql, value) -> {
      try (PreparedQuery query = weir.prepare(sql)) {
        assertThat(sql.startsWith("SELECT") ? query.run(value).size() : query.update(value))
            .as(sql)
            .isPositive();
        assertThat(weir.lastQuery().orElseThrow().profile().stages()).as(sql).isEmpty();
      }
    });
    assertThat(plan("DELETE FROM t WHERE id = 3")).contains("by primary key");
    assertThat(rows(weir.table("t").where(functions.col("k").equalTo(7)).groupBy().count()))
        .containsExactly("[6]");
    assertThat(ran(weir.table("t").where(functions.col("k").equalTo(7)))).contains("by index i");
    try (PreparedQuery failing =
        weir.prepare("SELECT count(*) FROM t WHERE id = CAST(? AS BIGINT)")) {
      assertThat(failing.run("12").getLong(0, 0)).isOne();
      assertFails(ErrorCode.INVALID_CAST, "twelve", () -> failing.run("twelve"));
    }
  }

  @Test
  void indexesComeAndGoUnderQueries() {
    weir.sql("CREATE TABLE t AS SELECT id, -id AS k FROM range(2000)");
    CompletableFuture<Void> changing =
        CompletableFuture.runAsync(() ->
            IntStream.range(0, 60)
                .forEach(_ -> weir.sql("CREATE INDEX i ON t (k); DROP INDEX I ON t")));
    try (PreparedQuery page = weir.prepare("SELECT id FROM t ORDER BY k LIMIT 1");
        PreparedQuery touch = weir.prepare("UPDATE t SET id = id WHERE k = -5")) {
      do {
        assertThat(page.run().getLong(0, 0)).isEqualTo(1999);
        assertThat(rows("SELECT id FROM t ORDER BY k LIMIT 1")).containsExactly("[1999]");
        assertThat(touch.update()).isOne();
        weir.sql("DELETE FROM t WHERE k = 1");
      } while (!changing.isDone());
    } finally {
      changing.join();
    }
    weir.sql(
        "CREATE INDEX i ON t (k); CREATE INDEX IF NOT EXISTS i ON t (id); DROP INDEX IF EXISTS j ON t");
    assertFails(
        ErrorCode.INVALID_QUERY,
        "already has an index",
        () -> weir.sql("CREATE INDEX i ON t (id)"));
    assertFails(ErrorCode.INVALID_QUERY, "has no index `j`", () -> weir.sql("DROP INDEX j ON t"));
  }
}
