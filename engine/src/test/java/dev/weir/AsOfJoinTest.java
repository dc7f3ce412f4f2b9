package dev.weir;

import static dev.weir.functions.expr;
import static dev.weir.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AsOfJoinTest extends EngineFixture {
  @BeforeEach
  void createViews() {
    weir.sql(
        "CREATE TEMP VIEW sales AS VALUES ('a', 5), ('a', 10), ('a', 19), ('a', 40), ('b', 12), ('c', 12), ('a', NULL) s(item, t)");
    weir.sql(
        "CREATE TEMP VIEW prices AS VALUES ('a', 10, 1), ('a', 20, 2), ('b', 11, 3), ('a', NULL, 4), (NULL, 0, 5) p(item, t, price)");
  }

  /** Returns each sale's price, or a dash. */
  private String prices(String criteria) {
    return String.join(
            "",
            rows(
                "SELECT coalesce(string(price), '-') FROM sales s ASOF LEFT JOIN prices p "
                    + criteria
                    + " ORDER BY s.item, s.t NULLS LAST"))
        .replaceAll("[\\[\\]]", "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ON s.item = p.item AND s.t >= p.t                     | -112-3-
          ON s.item = p.item AND s.t > p.t                      | --12-3-
          ON s.item = p.item AND s.t <= p.t                     | 112----
          ON p.t > s.t AND p.item = s.item                      | 122----
          ON s.t >= p.t                                         | 5132-33
          USING (item, t)                                       | -112-3-
          USING (item, t) TOLERANCE 9                           | -11--3-
          USING (item, t) TOLERANCE 0                           | -1-----
          ON s.item = p.item AND s.t <= p.t TOLERANCE 1.5       | -12----
          ON s.item = p.item AND s.t >= p.t AND price <> 2      | -111-3-
          ON s.item = p.item AND s.t >= p.t AND s.t <> 19       | -1-2-3-
          ON s.item = p.item AND price > 1 AND s.t >= p.t DIV (price - 1) | ---2-3-
          """)
  void takesTheNearestRow(String criteria, String expected) {
    assertThat(prices(criteria)).isEqualTo(expected);
    beHarsh();
    assertThat(prices(criteria)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"'', 4", "INNER, 4", "LEFT OUTER, 7", "RIGHT, 6", "FULL, 9", "SEMI, 4", "ANTI, 3"})
  void hasEveryType(String type, long count) {
    assertThat(
            weir.sql("SELECT * FROM sales ASOF " + type + " JOIN prices USING (item, t)").count())
        .isEqualTo(count);
  }

  @Test
  void aLaterFilterDoesNotChangeWhichRowIsNearest() {
    assertThat(
            rows(
                "SELECT * FROM sales ASOF JOIN prices USING (item, t) WHERE price = 1 AND prices.t < 15 ORDER BY t"))
        .containsExactly("[a,10,1]", "[a,19,1]");
  }

  @Test
  void aHintReachesTheJoin() {
    weir.conf().set("broadcast.threshold", -1);
    assertThat(
            weir.sql(
                    "SELECT /*+ BROADCAST(prices) */ * FROM sales ASOF JOIN prices USING (item, t)")
                .explainString())
        .contains("by the hint BROADCAST");
    assertThat(
            weir.table("sales")
                .joinAsOf(
                    functions.broadcast(weir.table("prices")), new String[] {"item", "t"}, "left")
                .explainString())
        .contains("by the hint BROADCAST");
  }

  @Test
  void rowsThatTieMatchOnce() {
    assertThat(
            rows(
                "SELECT count(*), sum(t) FROM range(100) a ASOF JOIN (SELECT id DIV 50 * 50 AS t FROM range(100)) b ON a.id >= t"))
        .containsExactly("[100,2500]");
  }

  @Test
  void aToleranceDoesNotOverflowAndMayBeAParameter() {
    assertThat(
            rows(
                "SELECT * FROM (SELECT 2147483647 t) ASOF JOIN (SELECT 2147483646 t) USING (t) TOLERANCE 5"))
        .hasSize(1);
    try (PreparedQuery query =
        weir.prepare(
            "SELECT price FROM sales ASOF JOIN prices USING (item, t) TOLERANCE CAST(? AS INT)")) {
      assertThat(query.run(1).size()).isEqualTo(2);
      assertThat(query.run(9).size()).isEqualTo(3);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"1e1", "'10'", "10.5", "99.9e0"})
  void aToleranceIsExactForLargeIntegers(String tolerance) {
    String join =
        "SELECT * FROM (SELECT 1700000000000000000 + %d t) ASOF JOIN (SELECT 1700000000000000000 t) USING (t) TOLERANCE "
            + tolerance;
    assertThat(rows(join.formatted(100))).isEmpty();
    assertThat(rows(join.formatted(10))).hasSize(1);
  }

  @Test
  void aToleranceOnDatesIsAnyNumberOfDaysAndIsCheckedOnEachRun() {
    try (PreparedQuery query =
        weir.prepare(
            "SELECT * FROM (SELECT DATE '2025-01-04' t) ASOF JOIN (SELECT DATE '2025-01-01' t) USING (t) TOLERANCE ?")) {
      assertThat(query.run(2L).size()).isZero();
      assertThat(query.run(3).size()).isOne();
      assertThat(query.run(Integer.MAX_VALUE).size()).isOne();
      assertFails(ErrorCode.INVALID_ARGUMENT, "negative", () -> query.run(-1));
    }
    assertFails(
        ErrorCode.TYPE_MISMATCH,
        "must be an interval",
        () ->
            rows(
                "SELECT * FROM (SELECT now() t) ASOF JOIN (SELECT now() t) USING (t) TOLERANCE 5"));
  }

  @Test
  void aConditionOnTheRightSideGuardsItsColumns() {
    assertThat(
            rows(
                "SELECT * FROM (SELECT 7 t) a ASOF LEFT JOIN (SELECT ok, int(s) t FROM VALUES (1, '5'), (0, 'n/a') v(ok, s)) c ON a.t >= c.t AND ok = 1"))
        .containsExactly("[7,1,5]");
  }

  @Test
  void dataFramesJoinByAConditionOrByColumns() {
    DataFrame sales = weir.table("sales").withColumn("t", expr("timestamp_seconds(60 * t)"));
    DataFrame prices = weir.table("prices").withColumn("t", expr("timestamp_seconds(60 * t)"));
    Column later =
        sales.col("item").equalTo(prices.col("item")).and(sales.col("t").lt(prices.col("t")));
    String[] columns = {"item", "t"};
    assertThat(sorted(sales.joinAsOf(prices, later).select("price")))
        .containsExactly("[1]", "[2]", "[2]");
    assertThat(
            sorted(
                sales.joinAsOf(prices, later, "inner", expr("INTERVAL 5 MINUTES")).select("price")))
        .containsExactly("[1]", "[2]");
    assertThat(sales.joinAsOf(prices, columns, "left").columns())
        .containsExactly("item", "t", "price");
    assertThat(weir.table("sales").joinAsOf(weir.table("prices"), columns, "inner", lit(1)).count())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                         | INVALID_QUERY    | but this has 0
          ON s.item = p.item                         | INVALID_QUERY    | but this has 0
          ON s.t BETWEEN p.t AND p.t + 5             | INVALID_QUERY    | give it a tolerance
          ON s.t >= p.t AND s.item <> p.item         | INVALID_QUERY    | It cannot take
          ON s.t - p.t >= 0                          | INVALID_QUERY    | It cannot take
          ON s.t >= p.t + rand()                     | UNSUPPORTED      | volatile
          ON s.t >= p.t AND p.t IN (SELECT 1)        | UNSUPPORTED      | subquery
          USING (t) TOLERANCE -1                     | INVALID_ARGUMENT | negative
          USING (t) TOLERANCE NULL                   | INVALID_ARGUMENT | null
          USING (t) TOLERANCE rand()                 | INVALID_ARGUMENT | constant
          USING (t) TOLERANCE price                  | UNKNOWN_COLUMN   | price
          USING (t) TOLERANCE INTERVAL 1 DAY         | TYPE_MISMATCH    | must be a number
          USING (t) TOLERANCE (SELECT 3)             | INVALID_ARGUMENT | constant
          USING (item) TOLERANCE 1                   | TYPE_MISMATCH    | numbers, dates or timestamps
          USING (t) JOIN sales USING (t) TOLERANCE 1 | SYNTAX_ERROR     | Only an ASOF join
          """)
  void misuseIsNamed(String criteria, ErrorCode code, String text) {
    assertFails(code, text, () -> prices(criteria));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT asof.id asof FROM range(1) asof WHERE asof.id = 0",
        "SELECT asof.id tolerance FROM range(1) asof CROSS JOIN range(1) tolerance",
        "SELECT asof.id FROM range(1) AS asof JOIN range(1) b ON asof.id = b.id",
        "SELECT asof.id FROM range(1) b JOIN range(1) asof ON asof.id = b.id",
        "WITH asof AS (SELECT 0 AS asof) SELECT asof FROM asof JOIN range(1) ON id = asof",
        "SELECT asof.id FROM range(1) asof ASOF JOIN range(1) tolerance ON asof.id >= tolerance.id TOLERANCE 1"
      })
  void itsWordsAreStillNames(String query) {
    assertThat(rows(query)).containsExactly("[0]");
  }
}
