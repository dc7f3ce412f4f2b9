package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tuple lists and long ORs of equalities, which run as lookups. */
class EqualitySetsTest extends DuckDbFixture {
  @BeforeEach
  void fill() throws SQLException {
    table(
        "t",
        "id, a, b, s, d",
        150,
        id ->
            "%d, %s, %s, 'a rather long name ' || %s, DATE '2020-01-01' + %s"
                .formatted(id, cell(8), cell(8), cell(4), cell(9)));
  }

  /** Compares a condition as a value, as a filter, and negated. */
  private void assertSame(String condition, String duckCondition) throws SQLException {
    for (String query :
        List.of(
            "SELECT id, (@) FROM t",
            "SELECT id FROM t WHERE @",
            "SELECT id FROM t WHERE NOT (@)")) {
      assertAgree(query.replace("@", condition), query.replace("@", duckCondition));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void withinATupleANullEqualsANull(boolean harsh) throws SQLException {
    if (harsh) {
      beHarsh();
    }
    for (IntFunction<String> value :
        List.<IntFunction<String>>of(this::cell, bound -> "" + random.nextInt(bound))) {
      List<String[]> tuples =
          Stream.generate(() -> new String[] {value.apply(8), value.apply(8)}).limit(20).toList();
      String in =
          "IN (" + list(20, ", ", at -> "(" + String.join(", ", tuples.get(at)) + ")") + ")";
      String spelt =
          list(
              20,
              " OR ",
              at ->
                  "(a IS NOT DISTINCT FROM %s AND b IS NOT DISTINCT FROM %s)"
                      .formatted(tuples.get(at)[0], tuples.get(at)[1]));
      assertSame("(a, b) " + in, spelt);
      assertSame("(a, b + 0) NOT " + in, "NOT (" + spelt + ")");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a = #",
        "-# = b - 7",
        "a IS NOT DISTINCT FROM #",
        "a IN (#, 1#)",
        "d = '2020-01-1#' OR d = '2020-01-0#'",
        "a = #.0 OR b > 1#",
        "(a = # AND b = #)",
        "(a = # AND b + 1 = # AND s = 'a rather long name #')",
        "(a IS NOT DISTINCT FROM # AND CAST(b AS DOUBLE) = #)"
      })
  void threeValuedLogicIsKept(String branch) throws SQLException {
    IntFunction<String> filled =
        _ -> Pattern.compile("#").matcher(branch).replaceAll(_ -> "" + random.nextInt(1, 6));
    String any = list(12, " OR ", filled);
    String none = list(12, " AND ", at -> "NOT (" + filled.apply(at) + ")");
    assertSame(any, any);
    assertSame(none, none);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 63, 200, 1L << 40})
  void longListsOfAnyDensityHoldJustTheirValues(long gap) {
    for (long first : new long[] {-100, Long.MIN_VALUE + 300 * gap, Long.MAX_VALUE - 600 * gap}) {
      String values = list(191, ", ", at -> (first + 2L * at * gap) + "L");
      assertThat(
              rows(
                  "SELECT count(*), min(id), max(id) FROM range(-300, 601) WHERE %dL + id * %dL IN (%s)"
                      .formatted(first, gap, values)))
          .containsExactly("[191,0,380]");
      assertThat(
              rows(
                  "SELECT count(*) FROM VALUES (%dL), (%dL) v(x) WHERE x IN (%s)"
                      .formatted(Long.MIN_VALUE, Long.MAX_VALUE, values)))
          .containsExactly("[0]");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLongCaseTakesItsFirstMatch(boolean harsh) throws SQLException {
    if (harsh) {
      beHarsh();
    }
    for (String choice :
        List.of(
            "CASE a "
                + list(9, " ", _ -> "WHEN " + random.nextInt(8) + " THEN " + cell(5))
                + " END",
            "CASE "
                + list(
                    9,
                    " ",
                    at ->
                        "WHEN b - a IN (%d, %d) THEN 'the label number %d'"
                            .formatted(at - 2, at + 1, at % 4))
                + " ELSE 'other' END",
            "CASE s "
                + list(
                    9,
                    " ",
                    at -> "WHEN 'a rather long name " + (at + 1) + "' THEN " + (at % 2 == 0))
                + " END")) {
      assertAgree(
          "SELECT id, %1$s, CAST(%1$s AS STRING) || 'x' FROM t ORDER BY 2".formatted(choice));
      assertAgree("SELECT %s, count(*) FROM t GROUP BY 1".formatted(choice));
    }
  }

  @Test
  void inequalitiesAreOneNotIn() throws SQLException {
    String condition = list(9, " AND ", at -> "a <> " + 2 * at);
    assertSame(condition, condition);
    assertThat(ran(weir.sql("SELECT id FROM t WHERE " + condition))).contains(" IN (0, 2, 4");
  }

  @Test
  void aChainOfColumnsIsOneSet() {
    Column any = functions.lit(false);
    for (int at = 0; at < 20; at++) {
      any = any.or(functions.col("id").equalTo(at * 3));
    }
    DataFrame kept = weir.table("t").filter(any);
    assertThat(kept.count()).isEqualTo(20);
    assertThat(ran(kept)).contains(" IN (0, 3, 6").doesNotContain("id = ");
  }

  @Test
  void zeroAndNaNMatchAsTheyCompare() {
    assertThat(
            rows(
                "SELECT x, (x, 1) IN ((0D, 1), (double('NaN'), 1), "
                    + list(8, ", ", at -> "(2D, " + at + ")")
                    + ") FROM VALUES (-0D), (-double('NaN')), (1D) v(x)"))
        .containsExactlyInAnyOrder("[-0.0,true]", "[NaN,true]", "[1.0,false]");
  }

  @Test
  void anOperandFailsJustWhereItIsReached() {
    String count = "SELECT count(*) FROM range(10) WHERE ";
    IntFunction<String> pair = at -> "(id = %d AND 12 div id = 3)".formatted(at);
    assertThat(rows(count + list(9, " OR ", at -> pair.apply(at + 1)))).containsExactly("[1]");
    assertThat(
            rows(
                count
                    + "id = 20 OR id = 0 OR "
                    + list(9, " OR ", at -> "12 div id = " + (at + 4))
                    + " OR "
                    + list(8, " OR ", at -> "id = 3" + at)))
        .containsExactly("[4]");
    assertFails(ErrorCode.DIVIDE_BY_ZERO, "div", () -> rows(count + list(9, " OR ", pair)));
  }

  @Test
  void aVolatileOperandIsDrawnOnce() {
    assertThat(
            rows(
                "SELECT count(*) FROM range(2000) WHERE (int(rand() * 3), int(rand() * 3)) IN ("
                    + list(9, ", ", at -> "(%d, %d)".formatted(at / 3, at % 3))
                    + ")"))
        .containsExactly("[2000]");
  }
}
