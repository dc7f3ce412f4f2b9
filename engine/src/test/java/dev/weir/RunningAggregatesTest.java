package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates and first rows of a join on one inequality, which make no pairs. */
class RunningAggregatesTest extends DuckDbFixture {
  private static final int ROWS = 700;

  @BeforeEach
  void fill() throws SQLException {
    table(
        "t",
        "id, k, x, v, d, s",
        ROWS,
        id ->
            "%d, %s, %s, CAST(%s / 4 AS DECIMAL(7, 2)), CAST('%s' AS DOUBLE), 'a rather long name ' || %s"
                .formatted(
                    id,
                    cell(2),
                    cell(600),
                    cell(50),
                    pick("-0.0", "0.0", "NaN", "-1.5", "Infinity"),
                    cell(90)));
  }

  private void assertRuns(String sql) throws SQLException {
    assertAgree(sql);
    assertThat(mostRows(sql)).as(sql).isLessThanOrEqualTo(2 * ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "b.x < a.x",
        "b.x <= a.x AND b.k = a.k",
        "a.x < b.x AND a.k IS NOT DISTINCT FROM b.k",
        "a.s <= b.s",
        "b.d >= a.d",
        "b.d < a.d AND b.k = a.k"
      })
  void selfJoinsAgree(String condition) throws SQLException {
    String calls = "count(*), count(b.v), sum(b.v), sum(b.id), min(b.s), max(b.x), bit_xor(b.id)";
    assertRuns("SELECT a.id, " + calls + " FROM t a JOIN t b ON " + condition + " GROUP BY a.id");
    assertRuns("SELECT a.x % 7, " + calls + " FROM t b JOIN t a ON " + condition + " GROUP BY 1");
    assertRuns(
        "SELECT a.s, " + calls + " FROM t a LEFT JOIN t b ON " + condition + " GROUP BY a.s");
  }

  @Test
  void subqueriesAgree() throws SQLException {
    for (String call :
        List.of("count(*)", "max(b.x)", "avg(b.id)", "sum(b.v) FILTER (WHERE b.k = 1)")) {
      assertRuns(
          "SELECT id, (SELECT " + call + " FROM t b WHERE b.k = a.k AND b.x < a.x) FROM t a");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "b.x <= a.x AND b.k = a.k ORDER BY b.x DESC, b.id",
            "b.x < a.x ORDER BY b.x DESC, b.v NULLS LAST, b.id DESC",
        "a.id <= b.x AND a.k IS NOT DISTINCT FROM b.k ORDER BY b.x, b.id",
            "b.x > a.id ORDER BY b.x, b.id DESC"
      })
  void theNearestMatchIsTheFirst(String clauses) throws SQLException {
    assertRuns("SELECT id, (SELECT b.id * 2 FROM t b WHERE " + clauses + " LIMIT 1) FROM t a");
  }

  @Test
  void otherOrdersSeeEveryMatch() throws SQLException {
    for (String order :
        List.of(
            "b.x, b.id LIMIT 1",
            "b.x DESC, abs(b.id - a.id), b.id LIMIT 1",
            "b.x DESC, b.id LIMIT 1 OFFSET 1")) {
      assertAgree(
          "SELECT id, (SELECT b.id FROM t b WHERE b.x <= a.x AND b.k = a.k ORDER BY "
              + order
              + ") FROM t a");
    }
  }

  @Test
  void theyAgreeUnderHarshSettings() throws SQLException {
    beHarsh();
    assertRuns(
        "SELECT a.id, count(*), max(b.s) FROM t a LEFT JOIN t b ON a.k = b.k AND b.x > a.x GROUP BY a.id");
  }

  @Test
  void aValueThatCanFailIsComputedOnlyForMatches() throws SQLException {
    assertAgree(
        "SELECT a.id, sum(7 % (699 - b.id)) FROM t a JOIN t b ON b.id < a.id GROUP BY a.id");
  }
}
