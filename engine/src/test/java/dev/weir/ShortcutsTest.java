package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.profile.Operator;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The quick ways that only larger or more regular data takes give DuckDB's rows. */
class ShortcutsTest extends EngineFixture {
  private static final String TABLE =
      """
      t AS SELECT id, CAST(floor(id / 4) AS INT) AS run, id * 7919 % 90001 - 45000 AS dense,
        id * 7919 % 90001 * 37 AS sparse, id * 7919 % 9001 * 1000003000017 AS wide,
        CASE WHEN id % 11 > 0 THEN CAST(id * 31 % 997 AS INT) END AS n, id * 13 % 1009 / 8 - 60 AS x,
        CAST(id % 5000 AS DECIMAL(25, 2)) AS money, CAST(id % 251 - 125 AS TINYINT) AS tiny,
        CASE WHEN id % 13 > 0 THEN 'a kind with a long name ' || id % 7 END AS kind,
        CASE WHEN id % 3 = 0 THEN 'k' ELSE 'a longer key ' END || id * 7919 % 6007 AS mixed,
        'https://example.com/é/' || id * 7919 % 90001 || '/page' AS url
      FROM range(90000) r(id)
      """;

  /** A line for each query, which lacks each SELECT and SELECT *. */
  private static final String QUERIES =
      """
      count(*), sum(a.id * b.n) FROM t a JOIN (FROM t WHERE id % 3 = 0) b ON a.dense + 9 = b.dense
      count(*), sum(a.id * b.n) FROM t a JOIN (FROM t WHERE id % 3 = 0) b ON a.sparse - 37 = b.sparse
      count(*), sum(a.id * b.n) FROM t a JOIN (FROM t WHERE id % 40 < 3) b ON a.run = b.run
      count(*), count(a.id), count(b.id) FROM t a FULL JOIN (FROM t WHERE id < 300) b ON a.tiny = b.tiny AND a.id > 89000
      count(b.id) FROM (SELECT id + (-9223372036854775807 - 1) AS k FROM t) a LEFT JOIN t b ON a.k = b.id
      count(*), sum(b.id) FROM t a LEFT JOIN (FROM t WHERE id < 7000) b ON a.wide = b.wide
      count(*), sum(b.id) FROM t a LEFT JOIN (FROM t WHERE id < 5000) b ON a.mixed = b.mixed
      sum(s * c), sum(lo), sum(hi) FROM (SELECT sum(id) s, count(*) c, min(x) lo, max(n) hi FROM t GROUP BY wide) g
      sum(s * c), count(*) FROM (SELECT sum(id) s, count(*) c FROM t GROUP BY mixed) g
      sum(s * run), count(*) FROM (SELECT run, sum(id) s FROM t GROUP BY run, run * 1000003000017) g
      kind, count(*), sum(id), sum(n), sum(x), sum(money), sum(tiny), sum(wide % 1000), avg(run) FROM t GROUP BY 1 ORDER BY 1
      kind, tiny, count(*), sum(n), avg(x), grouping(kind) FROM t GROUP BY CUBE (kind, tiny) ORDER BY 1, 2, 6, 3
      kind, median(n), count(*), avg(x), max(n) FROM t GROUP BY kind ORDER BY 1
      percentile_cont(0.123) WITHIN GROUP (ORDER BY n DESC) FROM t
      median(tiny), median(x) FROM t
      id, url FROM t ORDER BY id DESC LIMIT 7 OFFSET 3
      id, url FROM t ORDER BY url DESC LIMIT 9
      id FROM t ORDER BY n, id DESC LIMIT 9
      id FROM t ORDER BY n DESC NULLS LAST, id LIMIT 400
      id FROM t WHERE id % 5 = 1 ORDER BY kind NULLS LAST, money DESC, id LIMIT 5
      id FROM t ORDER BY run, id
      id FROM t ORDER BY CAST(n - 500 AS DECIMAL(18, 0)) * CAST(wide * 500 AS DECIMAL(19, 0)) DESC NULLS FIRST, id
      id FROM t ORDER BY CAST(n % 5 - 2 AS DECIMAL(18, 0)) * CAST(9223372036854775807 AS DECIMAL(19, 0)) - id % 2 NULLS LAST, id
      id FROM t ORDER BY CASE WHEN id = 77777 THEN 0 ELSE id END, id
      id FROM t ORDER BY id % 65536, id
      sum(r * id) FROM (SELECT id, rank() OVER (PARTITION BY mixed ORDER BY kind, n) r FROM t) w
      sum(r * id), count(*) FROM (SELECT id, rank() OVER (PARTITION BY n, tiny > 0 ORDER BY x DESC) r FROM t) w WHERE r <= 2
      sum(r * id), count(*) FROM (SELECT id, row_number() OVER (PARTITION BY run ORDER BY dense) r FROM t) w WHERE r = 1
      tiny > 0, median(wide / 7), percentile_disc(0.9) WITHIN GROUP (ORDER BY sparse), stddev(x) FROM t GROUP BY 1 ORDER BY 1
      kind, median(dense), percentile_cont(0.01) WITHIN GROUP (ORDER BY x DESC), count(n) FROM t GROUP BY 1 ORDER BY 1
      a.kind, sum(a.x), count(b.n) FROM t a JOIN t b ON a.run = b.id WHERE b.tiny = 3 GROUP BY 1 HAVING sum(a.id) > (SELECT sum(a.id) / 9 FROM t a JOIN t b ON a.run = b.id WHERE b.tiny = 3) ORDER BY 1
      (SELECT sum(a.id) FROM t a JOIN t b ON a.run = b.id WHERE b.tiny = 3), (SELECT sum(b.id) FROM t a JOIN t b ON a.run = b.id WHERE b.tiny = 3), (SELECT sum(a.id) FROM t a JOIN t b ON a.run = b.id WHERE b.tiny = 4), (SELECT sum(a.id) FROM t a JOIN t b ON a.run = b.id WHERE a.tiny = 3)
      count(*), sum(n) FROM t WHERE id BETWEEN 40000 AND 40100 OR run = 9
      count(*), sum(n) FROM t WHERE id >= 40000 AND run < 10100 AND n <= 900
      count(*) FROM t WHERE dense IN (-45000, 0, 3, 44999, 9223372036854775807) OR tiny IN (-125, 7)
      count_if(url LIKE 'h%é/1%2%e'), count_if(url LIKE '%%9%9%'), count_if(mixed LIKE 'k1%1') FROM t
      """;

  @ParameterizedTest
  @ValueSource(strings = {"1g", "16m"})
  void queriesAgree(String memory) throws SQLException {
    try (Weir limited = Weir.builder().memory(memory).threads(3).open();
        DuckDb duck = new DuckDb()) {
      duck.execute("CREATE TABLE " + TABLE);
      limited.sql("CACHE TABLE " + TABLE);
      for (String line : QUERIES.lines().toList()) {
        String sql = "SELECT " + line.replace("(FROM", "(SELECT * FROM");
        assertThat(text(limited.sql(sql).collectAsList())).as(sql).isEqualTo(text(duck.rows(sql)));
      }
    }
  }

  @Test
  void aCacheOfACacheKeepsItsStrings() throws SQLException {
    weir.sql("CACHE TABLE " + TABLE);
    String copy = "SELECT id, kind, nullif(kind, 'a kind with a long name 3') AS other, url FROM ";
    weir.sql("CACHE TABLE copied AS " + copy + "t");
    String check = "SELECT kind, other, sum(id), max(url) FROM %s GROUP BY 1, 2 ORDER BY 1";
    try (DuckDb duck = new DuckDb()) {
      duck.execute("CREATE TABLE " + TABLE);
      assertThat(text(weir.sql(check.formatted("copied")).collectAsList()))
          .isEqualTo(text(duck.rows(check.formatted("(" + copy + "t)"))));
    }
  }

  @Test
  void aScanLeavesOutThePagesThatItsFilterRulesOut() {
    weir.sql("CACHE TABLE " + TABLE);
    assertThat(rowsOf("Scan", "SELECT url FROM t WHERE id = 50000")).isBetween(1L, 20_000L);
  }

  @Test
  void groupingSetsAndPercentilesWorkOnGroups() {
    weir.sql("CACHE TABLE " + TABLE);
    assertThat(rowsOf("Expand", "SELECT count(*) FROM t GROUP BY ROLLUP (kind, tiny)"))
        .isEqualTo(3 * 8 * 251);
    assertThat(rowsOf("Window", "SELECT median(n) FROM t")).isEqualTo(998);
  }

  @Test
  void aRankOfWideDecimalsDropsMostRowsBeforeItSorts() {
    weir.sql("CACHE TABLE " + TABLE);
    String ranked =
        "SELECT id, rank() OVER (PARTITION BY kind ORDER BY CAST(dense AS DECIMAL(30, 2))) r FROM t";
    assertThat(rowsOf("Window", "SELECT id FROM (" + ranked + ") WHERE r < 4")).isLessThan(5000);
  }

  @Test
  void timesOfAFixedWidthAreWrittenAsJavaWritesThem() {
    String pattern = "ss dd.MM.yyyy'T'HH:mm";
    DateTimeFormatter oracle =
        DateTimeFormatter.ofPattern(pattern.replace('y', 'u')).withZone(ZoneOffset.UTC);
    Column seconds = functions.col("id");
    weir.range(-70_000_000_000L, 260_000_000_000L, 33_000_007)
        .select(seconds, functions.call_function("from_unixtime", seconds, functions.lit(pattern)))
        .foreach(row ->
            assertThat(row.getString(1))
                .isEqualTo(oracle.format(Instant.ofEpochSecond(row.getLong(0)))));
  }

  @Test
  void aJoinUnderTwoAggregationsRunsOnce() {
    weir.sql("CACHE TABLE " + TABLE);
    String join = "FROM t a JOIN t b ON a.run = b.id WHERE b.tiny = 3";
    String sql =
        "SELECT a.kind %1$s GROUP BY 1 HAVING sum(a.id) > (SELECT avg(a.id) %1$s)".formatted(join);
    try (RowIterator rows = weir.sql(sql).toLocalIterator()) {
      assertThat(rows.report().profile().operators())
          .filteredOn(operator -> operator.name().equals("Scan"))
          .hasSize(2);
    }
  }

  private long rowsOf(String operator, String sql) {
    try (RowIterator rows = weir.sql(sql).toLocalIterator()) {
      Operator found =
          rows.report().profile().operators().stream()
              .filter(each -> each.name().equals(operator))
              .findFirst()
              .orElseThrow();
      return found.measured().rows();
    }
  }

  /** The engines give sums in different types, and round averages differently. */
  private static List<String> text(List<Row> rows) {
    return rows.stream()
        .map(row ->
            IntStream.range(0, row.size()).mapToObj(at -> text(row.get(at))).toList().toString())
        .toList();
  }

  private static String text(Object value) {
    if (!(value instanceof Number)) {
      return String.valueOf(value);
    }
    MathContext digits = value instanceof Double ? new MathContext(11) : MathContext.UNLIMITED;
    return new BigDecimal(value.toString(), digits).stripTrailingZeros().toPlainString();
  }
}
