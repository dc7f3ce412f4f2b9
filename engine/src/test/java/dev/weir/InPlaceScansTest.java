package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a scan does to stored columns without making their vectors, beside DuckDB. */
class InPlaceScansTest extends DuckDbFixture {
  private static final int ROWS = 20_000;

  private static final List<String> INTEGERS =
      List.of("tiny", "small", "wide_small", "rising", "medium", "full", "few", "gaps");

  /**
   * Each form of storage: narrow, plain and coded integers, with and without nulls, and coded,
   * short, long and non-ASCII strings.
   */
  private static final String TABLE =
      """
       TABLE t AS SELECT id, CAST(id * 37 %% 256 - 128 AS TINYINT) AS tiny, CAST(id * 11 %% 7 AS SMALLINT) AS small,
        CAST(id * 7919 %% 65536 - 32768 AS SMALLINT) AS wide_small, CAST(id / 4 - id %% 4 / 4 + id %% 13 AS INT) AS rising,
        nullif(id * 104729 %% 3000017 - 1000, id * 104729 %% 3000017 - 1000 + id %% 9) AS medium,
        (id * 2654435761 %% 4294967291 - 2147483645) * 4294967291 AS "full", nullif(id %% 5 - 2, 1) * 4000000000000000000 AS few,
        CASE WHEN id %% 9000 > 3000 THEN id %% 300 END AS gaps, id %% 3 = 0 AS flag,
        nullif('kind ' || id * 13 %% 11, 'kind 4') AS kind,
        CASE id %% 11 WHEN 0 THEN NULL WHEN 1 THEN 'ab' || id %% 97 WHEN 2 THEN ''
          ELSE 'b/' || id * 7919 %% 100003 || CASE WHEN id BETWEEN 9000 AND 9020 THEN '/é/' ELSE '/long/path/' END || id || 'a' END AS url
      FROM %s
      """;

  @BeforeEach
  void fill() throws SQLException {
    weir.sql("CACHE" + TABLE.formatted("range(" + ROWS + ")").replace("\"", ""));
    duck().execute("CREATE" + TABLE.formatted("range(" + ROWS + ") r(id)"));
  }

  private String condition() {
    String column = INTEGERS.get(random.nextInt(INTEGERS.size()));
    return switch (random.nextInt(9)) {
      case 0 -> "%s BETWEEN %s AND %s".formatted(column, valueOf(column), valueOf(column));
      case 1 -> "%s IN (%s, %s, 3)".formatted(column, valueOf(column), valueOf(column));
      case 2 ->
          pick(
              "kind <> 'kind 3'",
              "kind > 'kind 5'",
              "kind IS NULL",
              "kind IN ('kind 0', 'kind 2', 'kind 7')",
              "flag = true",
              "NOT flag",
              "kind = 'none'");
      case 3 ->
          "url %s '%s'"
              .formatted(
                  pick("LIKE", "NOT LIKE"),
                  pick(
                      "%ab%",
                      "%7a%", "%b/1%", "%19999a%", "%long%1a", "%é%", "%ab1%", "%/path/%77%"));
      case 4 -> pick("length(url) > 23", "substring(url, 8, 3) > '/l'", "url <> ''");
      default ->
          column + pick(" = ", " <> ", " <> ", " < ", " <= ", " > ", " >= ") + valueOf(column);
    };
  }

  private String valueOf(String column) {
    return random.nextInt(6) == 0
        ? pick("0", "127", "-128", "32767", "-32768", "70000", "-5000000000")
        : Objects.toString(
            weir.sql("SELECT %s FROM t WHERE id = %d".formatted(column, random.nextInt(ROWS)))
                .first()
                .get(0),
            "1");
  }

  private void assertSame(String sql) throws SQLException {
    assertAgree(sql, sql.replace("full", "\"full\""));
  }

  @Test
  void conditionsInAnyOrder() throws SQLException {
    for (int round = 0; round < 250; round++) {
      assertSame(
          "SELECT count(*), bit_xor(id) FROM t WHERE "
              + list(1 + random.nextInt(4), " AND ", _ -> condition()));
    }
  }

  @Test
  void integersBesideDecimals() throws SQLException {
    List<String> constants =
        List.of(
            "0.5",
            "-0.5",
            "3.00",
            "-2.25",
            "126.5",
            "127.5",
            "-128.5",
            "-127.01",
            "32767.0",
            "2147483647.5",
            "9223372036854775807.5",
            "-4000000000000000000.0");
    for (String column : List.of("tiny", "wide_small", "rising", "medium", "few")) {
      for (String constant : constants) {
        assertSame(
            "SELECT %s, count_if(%s IN (%s, 1.0)) FROM t"
                .formatted(
                    Stream.of(" = ", " <> ", " < ", " <= ", " > ", " >= ")
                        .map(operator -> "count_if(" + column + operator + constant + ")")
                        .collect(Collectors.joining(", ")),
                    column,
                    constant));
      }
    }
    assertThat(ran(weir.sql("SELECT id FROM t WHERE medium BETWEEN 0.5 AND 99.5")))
        .contains("medium >= 1", "medium <= 99");
  }

  @Test
  void aggregates() throws SQLException {
    checkAggregates();
  }

  private void checkAggregates() throws SQLException {
    for (String column : INTEGERS) {
      String filter = pick("", " WHERE id > 2500", " WHERE small <> 1", " WHERE id < 2000");
      assertSame("SELECT count(*), min(%1$s), max(%1$s) FROM t".formatted(column));
      assertSame(
          "SELECT count(%1$s), min(%1$s), max(%1$s), max_by(id, id) FROM t%2$s"
              .formatted(column, filter));
      if (!column.startsWith("f")) {
        assertSame(
            "SELECT CAST(sum(%1$s) AS BIGINT), CAST(sum(%1$s + 70000) AS BIGINT), CAST(sum(length(url)) AS BIGINT) FROM t%2$s"
                .formatted(column, filter));
      }
    }
  }

  @Test
  void theFirstRows() throws SQLException {
    checkFirstRows();
  }

  private void checkFirstRows() throws SQLException {
    for (int round = 0; round < 80; round++) {
      assertSame(
          "SELECT t.id, url FROM t %s WHERE %s ORDER BY %s %s NULLS %s, t.id LIMIT %d"
              .formatted(
                  pick(
                      "",
                      "",
                      "JOIN (SELECT id * 3 AS k FROM t) d ON k = t.id",
                      "LEFT JOIN (SELECT id * 3 AS k FROM t) d ON k = t.id"),
                  condition(),
                  INTEGERS.get(random.nextInt(INTEGERS.size())),
                  pick("ASC", "DESC"),
                  pick("FIRST", "LAST"),
                  1 + random.nextInt(40)));
    }
  }

  @Test
  void countsAndBoundsReadNoRows() {
    assertThat(mostRows("SELECT count(*), min(rising), max(gaps) FROM t")).isEqualTo(1);
    weir.sql("CACHE TABLE nothing AS SELECT gaps FROM t WHERE id < 3000");
    assertThat(rows("SELECT count(*), min(gaps), max(gaps) FROM nothing"))
        .containsExactly("[3000,null,null]");
  }

  @Test
  void rowGroupsAreSummedUpAndLeftOut(@TempDir Path folder) throws SQLException {
    Path file = folder.resolve("t.parquet");
    duck().execute("COPY t TO '" + file + "' (ROW_GROUP_SIZE 2048)");
    weir.sql("DROP VIEW t");
    weir.read().parquet(file.toString()).createOrReplaceTempView("t");
    checkAggregates();
    checkFirstRows();
    assertThat(mostRows("SELECT count(*), min(rising), max(small) FROM t")).isEqualTo(1);
    // A second thread could read on while the first has yet to find a bound.
    try (Weir alone = Weir.builder().threads(1).open()) {
      alone.read().parquet(file.toString()).createOrReplaceTempView("t");
      assertThat(
              mostRows(
                  alone, "SELECT id FROM t WHERE url LIKE '%path%' ORDER BY rising DESC LIMIT 3"))
          .isLessThan(ROWS / 4);
    }
  }

  @Test
  void aTopBoundSparesTheFilter() {
    try (RowIterator rows =
        weir.sql("SELECT id FROM t WHERE url LIKE '%path%' ORDER BY rising LIMIT 3")
            .toLocalIterator()) {
      assertThat(rows.report().profile().operators())
          .filteredOn(operator -> operator.name().equals("Filter"))
          .singleElement()
          .satisfies(filter -> assertThat(filter.measured().rows()).isLessThan(ROWS / 4));
    }
  }

  @Test
  void aLargeTableIsSharedForAProbeSideInOrder() {
    try (Weir roomy = Weir.builder().memory("2g").open()) {
      roomy.sql("CACHE TABLE keys AS SELECT id AS k, id * 3 AS v FROM range(400000)");
      roomy.sql(
          "CACHE TABLE probes AS SELECT id DIV 3 AS ordered, id * 7919 % 400000 AS scattered FROM range(1200000)");
      for (String key : List.of("ordered", "scattered")) {
        String sql = "SELECT sum(v) FROM probes JOIN keys ON k = " + key;
        assertThat(roomy.sql(sql).first().getLong(0)).isEqualTo(9 * (400_000L * 399_999 / 2));
        assertThat(roomy.sql("EXPLAIN ANALYZE " + sql).first().getString(0))
            .contains(key.equals("ordered") ? "comes in the order of the key" : "ShuffledHashJoin");
      }
    }
  }

  @Test
  void aTopBoundHidesNoErrorOfAFilter() {
    assertFails(
        ErrorCode.DIVIDE_BY_ZERO,
        "zero",
        () -> rows("SELECT id FROM t WHERE 7 % (id - 19999) <> 9 ORDER BY rising LIMIT 3"));
  }

  @Test
  void noConditionPassesOneThatCanFail() {
    assertThat(
            rows(
                "SELECT count(*) FROM t WHERE kind LIKE '%nd%' AND small > 0 AND 7 % small = 0 AND tiny <> 1000 AND id < 10"))
        .containsExactly("[1]");
  }

  @Test
  void aTopNOfParquetFindsLateNullsAndLateWinners(@TempDir Path folder) {
    for (int file = 0; file < 6; file++) {
      weir.sql(
              "SELECT id, CASE id WHEN 4500 THEN NULL WHEN 5500 THEN -1 ELSE id END AS v, 'a long string ' || id AS s FROM range(%d, %d)"
                  .formatted(1000 * file, 1000 * file + 1000))
          .coalesce(1)
          .write()
          .mode("append")
          .parquet(folder.resolve("t").toString());
    }
    String sql = "SELECT s FROM parquet.`" + folder.resolve("t") + "` ORDER BY v %s LIMIT 3";
    assertThat(rows(sql.formatted("ASC")))
        .containsExactly("[a long string 4500]", "[a long string 5500]", "[a long string 0]");
    assertThat(rows(sql.formatted("DESC NULLS FIRST")))
        .containsExactly("[a long string 4500]", "[a long string 5999]", "[a long string 5998]");
  }
}
