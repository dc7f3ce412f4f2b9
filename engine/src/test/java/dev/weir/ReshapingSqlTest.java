package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** QUALIFY, PIVOT, UNPIVOT, pipes and FROM-first queries, beside DuckDB. */
class ReshapingSqlTest extends DuckDbFixture {
  @BeforeEach
  void fill() throws SQLException {
    table(
        "t",
        "id, k, y, a, b",
        300,
        at ->
            "%d, %s, %d, %s, %s"
                .formatted(at, cell(6), 2020 + random.nextInt(3), cell(50), cell(9)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, k FROM t QUALIFY row_number() OVER (PARTITION BY k ORDER BY id DESC) <= 2",
        "SELECT id, rank() OVER (PARTITION BY y ORDER BY id) AS r FROM t WHERE a > 9 QUALIFY r = 3 OR b = 1",
        "SELECT id, id + 1 AS a, count(*) OVER () FROM t QUALIFY a < 20",
        "SELECT k, sum(a) AS s FROM t GROUP BY k HAVING count(*) > 1 QUALIFY s > avg(sum(a)) OVER ()",
        "SELECT DISTINCT y FROM t QUALIFY sum(b) OVER (PARTITION BY k, y) > 50",
        "SELECT id FROM t WINDOW w AS (PARTITION BY y ORDER BY id) QUALIFY lag(b) OVER w = b",
        "SELECT id FROM t QUALIFY row_number() OVER (ORDER BY id) % 7 = 0 ORDER BY sum(b) OVER (PARTITION BY id % 50) NULLS FIRST, id LIMIT 9",
        "SELECT * FROM (SELECT k, y, a FROM t) PIVOT (sum(a) FOR y IN (2020, 2021 AS later, 1999))",
        "SELECT * FROM (SELECT k, y, a, b FROM t) PIVOT (sum(a) AS s, max(b + 1) AS m FOR y IN (2020, 2022)) p",
        "SELECT * FROM t UNPIVOT (v FOR name IN (a, b))",
        "SELECT u.name, count(*) FROM t UNPIVOT INCLUDE NULLS (v FOR name IN (a AS first, b)) u GROUP BY 1",
        "FROM t",
        "FROM t SELECT k, count(*) WHERE a > 5 GROUP BY k ORDER BY 2, 1 NULLS FIRST LIMIT 4"
      })
  void agreesWithDuckDb(String sql) throws SQLException {
    assertAgree(sql);
  }

  @Test
  void aPipeIsTheQueryThatItSpells() throws SQLException {
    assertAgree(
        """
        FROM t |> WHERE b IS NOT NULL |> EXTEND a * 2 AS twice |> SET b = b + t.b |> DROP id
        |> AGGREGATE sum(twice) AS s, max(b) AS m GROUP BY k, y - 2000 AS year |> AS g
        |> JOIN (SELECT DISTINCT k FROM t WHERE id < 9) USING (k) |> ORDER BY k, year |> LIMIT 5 |> SELECT g.year, s, m
        """,
        """
        SELECT y - 2000, sum(a * 2), max(b + b) FROM t WHERE b IS NOT NULL AND k IN (SELECT k FROM t WHERE id < 9)
        GROUP BY k, y ORDER BY k, y LIMIT 5
        """);
  }

  @Test
  void pivotColumnsAreNamedAsInSpark() {
    assertThat(
            weir.sql(
                    "FROM t |> DROP id |> PIVOT (sum(a) s, count(*) FOR (y, b) IN ((2020, 1), (2021, 2) AS other))")
                .columns())
        .containsExactly("k", "{2020, 1}_s", "{2020, 1}_count(1)", "other_s", "other_count(1)");
  }

  @Test
  void theNewWordsAreStillNames() {
    assertThat(
            rows(
                "SELECT pivot.qualify extend FROM (SELECT 1 qualify, 2 aggregate) pivot WHERE aggregate = 2"))
        .containsExactly("[1]");
  }

  @Test
  void mistakesAreNamed() {
    assertFails(
        ErrorCode.INVALID_QUERY,
        "needs a window function",
        () -> weir.sql("SELECT a FROM t QUALIFY a > 1"));
    assertFails(
        ErrorCode.INVALID_QUERY,
        "2 columns",
        () -> weir.sql("FROM t PIVOT (sum(a) FOR (y, b) IN (1))"));
    assertFails(
        ErrorCode.INVALID_QUERY,
        "1 columns",
        () -> weir.sql("FROM t UNPIVOT ((v, w) FOR n IN (a))"));
    assertFails(ErrorCode.UNKNOWN_COLUMN, "`c`", () -> weir.sql("FROM t |> SET c = 1"));
    assertFails(ErrorCode.UNKNOWN_COLUMN, "`c`", () -> weir.sql("FROM t |> DROP c"));
    assertFails(
        ErrorCode.SYNTAX_ERROR, "takes no FROM", () -> weir.sql("FROM t |> SELECT a FROM t"));
    assertFails(ErrorCode.SYNTAX_ERROR, "must follow", () -> weir.sql("FROM t |>"));
  }
}
