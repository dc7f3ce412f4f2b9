package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.profile.Operator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Joins on ranges and on an OR give a nested loop's rows, and test few more pairs than they give.
 */
class RangeJoinTest extends EngineFixture {
  private static final int ROWS = 6_000;
  private static final List<String> TYPES =
      List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");

  /** Each matches a row with only a few others, or a few rows with all. */
  static Stream<String> selectiveConditions() {
    return Stream.of(
        "a.x BETWEEN b.x AND b.hi",
        "a.x BETWEEN b.x - 5 AND b.x + 5",
        "a.id < b.id AND a.x < b.hi AND b.x < a.hi",
        "abs(a.x - b.x) <= 5",
        "abs(a.d - b.d) < 1.25",
        "a.d - b.d BETWEEN -1 AND b.id % 2",
        "abs(datediff(a.day, b.day)) <= 2",
        "a.ts BETWEEN b.ts AND b.ts + INTERVAL 5 SECONDS",
        "a.wide BETWEEN b.wide AND b.wide + 2",
        "a.s >= b.s AND a.s < concat(b.s, '9')",
        "a.k = b.k AND a.x >= b.x AND (b.hi IS NULL OR a.x < b.hi)",
        "a.k = b.k AND a.x >= b.x AND a.x <= coalesce(b.hi, a.x)",
        "a.one < b.one",
        "NOT (a.x < b.x OR a.x > b.hi)",
        "a.x NOT BETWEEN b.x - 17990 AND b.x + 17990",
        "greatest(a.id, b.id) <= least(a.id + 3, b.id + 2)",
        "a.id BETWEEN b.id - 4000 AND b.id + 4000 AND a.x BETWEEN b.x - 2 AND b.x + 2",
        "abs(a.x - b.x) <= 2.5e0",
        "timestampdiff(SECOND, b.ts, a.ts) BETWEEN 0 AND 4",
        "abs(timestampdiff(MILLISECOND, b.ts, a.ts)) < 2500",
        "a.x = b.x OR (a.k = 1 AND (a.s = b.s OR a.id = b.hi))",
        "a.x = b.x OR a.s = b.s",
        "a.x IN (b.x, b.hi) AND a.id <> b.id",
        "a.x = b.x + 1 OR a.x = b.x - 1",
        "a.k = b.k AND (a.x = b.hi OR a.s = b.s)",
        "a.x = b.x OR b.id = 7 OR a.id = 9",
        "a.x BETWEEN b.x AND b.x + 3 OR a.wide BETWEEN b.wide + 90 AND b.wide + 92");
  }

  /**
   * Rows in no order, of which some are null or NaN, and a few are intervals that are very long or
   * have no end.
   */
  private void createRows(int count) {
    weir.sql(
        """
        CREATE OR REPLACE TEMP VIEW t AS SELECT id, x, id %% 2 AS k, 1 AS one,
          CASE id %% 1000 WHEN 3 THEN 1000000 WHEN 5 THEN NULL ELSE x + 7 END AS hi,
          IF(id %% 7 = 0, double('NaN'), x / 4) AS d, date_add(DATE '1960-01-01', x) AS day,
          timestamp_seconds(x) AS ts, CAST(x AS DECIMAL(30, 2)) AS wide,
          concat('a prefix that every row has ', 1000000 + x) AS s
        FROM (SELECT id, IF(id %% 10 = 9, NULL, CAST(id * 7919 %% (3 * %d) AS INT)) AS x FROM range(%1$d))
        """
            .formatted(count));
    weir.sql("CACHE TABLE t");
  }

  private static String join(String hint, String type, String condition) {
    return "SELECT %s count(*), sum(hash(a.id%s)) FROM t a %s JOIN t b ON %s"
        .formatted(
            hint,
            type.equals("SEMI") || type.equals("ANTI") ? "" : ", coalesce(b.id, -1)",
            type,
            condition);
  }

  private long total(ToLongFunction<Operator.Measured> measure) {
    return weir.lastQuery().orElseThrow().profile().operators().stream()
        .map(Operator::measured)
        .mapToLong(measure)
        .sum();
  }

  @ParameterizedTest
  @MethodSource("selectiveConditions")
  @ValueSource(strings = "greatest(a.x, b.x) <= least(a.x + 1, b.hi)")
  void givesTheRowsOfANestedLoop(String condition) {
    createRows(150);
    for (String type : TYPES) {
      List<String> expected = rows(join("", type, "if(%s, 1, 0) > 0".formatted(condition)));
      assertThat(weir.lastQuery().orElseThrow().plan()).doesNotContain("range=");
      assertThat(rows(join("", type, condition))).as(type).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @MethodSource("selectiveConditions")
  void testsFewPairsWhicheverSideIsBuiltAndEvenIfNeitherFits(String condition) {
    createRows(ROWS);
    List<String> expected = rows(join("/*+ BROADCAST(a) */", "FULL", condition));
    assertTestedFewPairs();
    assertThat(rows(join("/*+ BROADCAST(b) */", "FULL", condition))).isEqualTo(expected);
    assertTestedFewPairs();
    weir.conf().set("testing.table.rows", ROWS / 10);
    assertThat(rows(join("", "FULL", condition))).isEqualTo(expected);
    assertTestedFewPairs();
  }

  private void assertTestedFewPairs() {
    assertThat(total(Operator.Measured::testedPairs))
        .as(() -> weir.lastQuery().orElseThrow().plan())
        .isLessThan(50L * ROWS);
  }

  @ParameterizedTest
  @CsvSource({"a, 1000000", "b, 1000000", "b, 500"})
  void oneMatchSettlesARow(String built, int tableRows) {
    weir.conf().set("testing.table.rows", tableRows);
    assertThat(
            rows(
                "SELECT /*+ BROADCAST(%s) */ count(*) FROM range(%d) a ANTI JOIN range(%<d) b ON a.id < b.id AND (a.id + b.id) %% 3 = 0"
                    .formatted(built, ROWS)))
        .containsExactly("[2]");
    assertTestedFewPairs();
  }

  @Test
  @Tag("sweep")
  void sidesLargerThanMemoryAreJoinedZoneByZone() {
    try (Weir small = Weir.builder().memory("16m").threads(2).open()) {
      String side = "(SELECT id * 7919 % 400000 * 10 AS x, id FROM range(400000))";
      assertThat(
              rows(
                  small.sql(
                      "SELECT count(*), count(a.id), count(b.id) FROM %s a FULL JOIN %<s b ON a.x BETWEEN b.x + 1 AND b.x + 20"
                          .formatted(side))))
          .containsExactly("[799999,799998,799998]");
      assertThat(small.lastQuery().orElseThrow().plan())
          .contains("ShuffledRangeJoin", "split again");
      assertThat(small.lastQuery().orElseThrow().bytesSpilled()).isPositive();
    }
  }

  @Test
  void aBoundFailsOnlyForTheRowsThatReachIt() {
    weir.sql(
        "CREATE TEMP VIEW b AS SELECT id, id < 90 AS clean, IF(id < 90, string(id), 'x') AS text FROM range(100)");
    String query =
        "SELECT count(b.id) FROM range(100) a FULL JOIN b ON %s AND a.id BETWEEN int(b.text) AND int(b.text) + 1";
    assertThat(rows(query.formatted("b.clean"))).containsExactly("[190]");
    assertThat(rows(query.formatted("a.id + b.id < 90"))).containsExactly("[145]");
    assertFails(ErrorCode.INVALID_CAST, "'x'", () -> rows(query.formatted("a.id + b.id < 200")));
  }

  @Test
  void aBoundThatOverflowsIsAnErrorAndNotAMiss() {
    assertFails(
        ErrorCode.ARITHMETIC_OVERFLOW,
        "",
        () ->
            rows(
                "SELECT count(*) FROM range(100) a JOIN (SELECT 9223372036854775807 - id AS x FROM range(100)) b ON a.id <= b.x + 1"));
  }

  @Test
  void aDifferenceIsFoundEvenWhereItsSolvedFormOverflowsOrRounds() {
    assertThat(
            rows(
                "SELECT count(*) FROM %s a JOIN %<s b ON abs(a.x - b.x) <= 1"
                    .formatted("(SELECT 9223372036854775807 - id AS x FROM range(100))")))
        .containsExactly("[298]");
    // As doubles 1 - -1e-20 is 1, though 1 - 1 is above -1e-20.
    assertThat(
            rows(
                "SELECT count(*) FROM (SELECT double(id) AS x FROM range(100)) a JOIN (SELECT -1e-20 * (id + 1) AS x FROM range(100)) b ON abs(b.x - a.x) <= 1"))
        .containsExactly("[200]");
  }

  @Test
  void anAlternativeGuardsThoseAfterIt() {
    for (String type : List.of("INNER", "SEMI")) {
      assertThat(
              rows(
                  "SELECT count(*) FROM range(100) a %s JOIN range(100) b ON a.id = 0 OR 50 DIV a.id = b.id OR a.id = b.id + 1000"
                      .formatted(type)))
          .containsExactly(type.equals("SEMI") ? "[100]" : "[199]");
    }
  }

  @Test
  void aPreparedLookupSearchesItsKeptTable() {
    weir.sql("CACHE TABLE ranges AS SELECT id, id * 10 AS lo, id * 10 + 4 AS hi FROM range(1000)");
    try (PreparedQuery lookup =
        weir.prepare(
            "SELECT r.id FROM (SELECT CAST(? AS BIGINT) AS p) q LEFT JOIN ranges r ON p BETWEEN lo AND hi")) {
      for (long point = 0; point < 10_000; point += 997) {
        assertThat(lookup.run(point).getRow(0).get(0))
            .isEqualTo(point % 10 <= 4 ? (Long) (point / 10) : null);
      }
    }
  }

  @Test
  void aPlanNamesTheRange() {
    createRows(100);
    assertThat(weir.sql(join("", "INNER", "a.x BETWEEN b.x AND b.hi")).explainString())
        .contains("BroadcastRangeJoin range=[x >= x, x <= hi]");
  }
}
