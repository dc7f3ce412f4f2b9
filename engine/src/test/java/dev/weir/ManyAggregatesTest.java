package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.WeirException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many DISTINCT aggregates, and many sums of one value. */
class ManyAggregatesTest extends DuckDbFixture {
  @BeforeEach
  void fill() throws SQLException {
    table(
        "t",
        "k, a, b, s, m",
        120,
        _ ->
            "%s, %s, CAST(%s AS BIGINT) - 4, 'a rather long name ' || %s, CAST(%s / 4 AS DECIMAL(7, 2))"
                .formatted(cell(4), cell(30), cell(9), cell(12), cell(50)));
  }

  private void assertCalls(String calls) throws SQLException {
    assertAgree("SELECT " + calls + " FROM t");
    assertAgree("SELECT " + calls + " FROM t WHERE a > 99");
    assertAgree("SELECT k, " + calls + " FROM t GROUP BY k");
  }

  private String call(boolean distinct, int number) {
    String value = pick("a % " + (2 + number), "b * " + number, "m + " + number);
    String call =
        pick(
            "count(@" + value,
            "sum(@" + value,
            "count(@s || " + number,
            "max(s || " + number,
            "count(@a");
    return call.replace("@", distinct ? "DISTINCT " : "")
        + pick(")", ")", ") FILTER (WHERE b > " + number % 5 + ")");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 9, 30})
  void distinctAndPlainCallsAgree(int count) throws SQLException {
    String distinct = list(count, ", ", at -> call(true, at));
    assertCalls(distinct);
    assertCalls(distinct + ", count(*), " + list(Math.min(count, 40), ", ", at -> call(false, at)));
  }

  @Test
  void hundredsOfListsArePivotedInSeveralSteps() {
    assertThat(
            rows(
                "SELECT id % 2, "
                    + list(300, ", ", at -> "count(DISTINCT id div 2 % " + (at + 1) + ")")
                    + " FROM range(600) GROUP BY 1"))
        .containsExactlyInAnyOrder(
            "[0," + list(300, ",", at -> "" + (at + 1)) + "]",
            "[1," + list(300, ",", at -> "" + (at + 1)) + "]");
  }

  @Test
  void theyAgreeUnderHarshSettings() throws SQLException {
    beHarsh();
    assertAgree(
        "SELECT k, "
            + list(30, ", ", at -> call(at % 3 > 0, at))
            + " FROM t WHERE a < 12 GROUP BY ROLLUP (k)");
    assertAgree(
        "SELECT k, " + list(9, ", ", at -> "sum(b * 3 + " + at + ")") + " FROM t GROUP BY k");
  }

  @Test
  void plainCallsRideOnOneDistinctList() throws SQLException {
    assertCalls(
        "count(DISTINCT m), sum(DISTINCT m), count(*), min(s), sum(b), CAST(avg(m) AS DECIMAL(9, 1))");
    assertCalls("count(DISTINCT a), round(var_pop(b), 6), count(*)");
    assertThat(mostRows("SELECT avg(m), count(m), count(DISTINCT m) FROM t")).isEqualTo(120);
  }

  @Test
  void aValueThatIsOnlyCountedIsNotSummed() {
    assertThat(
            rows(
                "SELECT sum(DISTINCT id), "
                    + list(6, ", ", at -> "count(DISTINCT 9223372036854775807 - id - " + at + ")")
                    + " FROM range(4)"))
        .containsExactly("[6,4,4,4,4,4,4]");
  }

  @Test
  void theExpandedRowsStayNarrow() {
    String plan =
        ran(
            weir.sql(
                "SELECT " + list(80, ", ", at -> "count(DISTINCT a + " + at + ")") + " FROM t"));
    assertThat(plan.lines().filter(line -> line.contains("Expand")))
        .singleElement()
        .asString()
        .doesNotContain("NULL");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a + #",
        "# - b",
        "(a - #) * -3 + 1",
        "CAST(a AS BIGINT) * # + #",
        "m * 1.# - #",
        "a * 0.0# + 1",
        "CASE WHEN b > 0 THEN a + # END * 2",
        "a % 7 + #"
      })
  void sumsOfOneValueAgree(String value) throws SQLException {
    IntFunction<String> sum = at -> "sum(" + value.replace("#", "" + at) + ")";
    String sums = list(6, ", ", sum);
    assertCalls(sums + ", count(*), sum(k)");
    assertCalls(list(6, ", ", at -> sum.apply(at) + " FILTER (WHERE k > 1)"));
    DataFrame together = weir.sql("SELECT " + sums + " FROM t");
    assertThat(together.schema().field(5))
        .isEqualTo(weir.sql("SELECT " + sum.apply(5) + " FROM t").schema().field(0));
    assertThat(ran(together)).contains("count(");
  }

  /** Each sum alone is computed row by row. */
  @ParameterizedTest
  @ValueSource(
      strings = {"x + #", "x - #", "# - x", "-# - x", "(x + #) - 5", "(1 - x) + #", "x * (# - 2)"})
  void sumsOverflowJustWhenTheyDoAlone(String value) {
    for (String values :
        List.of(
            "(2147483645), (0)",
            "(-2147483645), (0)",
            "(9223372036854775804), (-9)",
            "(4611686018427387900), (4611686018427387900)")) {
      String from = " FROM VALUES " + values + ", (NULL) v(x)";
      IntFunction<String> sum = at -> "sum(" + value.replace("#", "" + at) + ") AS s" + at;
      for (int at : new int[] {1, 3, 5}) {
        assertThat(outcome("SELECT s" + at + " FROM (SELECT " + list(6, ", ", sum) + from + ")"))
            .as(sum.apply(at) + from)
            .isEqualTo(outcome("SELECT " + sum.apply(at) + from));
      }
    }
  }

  private Object outcome(String sql) {
    try {
      return rows(sql);
    } catch (WeirException e) {
      return e.code();
    }
  }

  @Test
  void theExtremesOfValuesThatEveryRowShares() {
    assertThat(
            rows(
                "SELECT max(assert_true(id >= 0) IS NULL), min(repeat('ab', 8)), max(array(1, 2)), min(CAST(NULL AS INT)), max_by(id * 0, 7), min(int(id % 7 - 3)), max(tinyint(id % 7 - 9)) FROM range(5000)"))
        .containsExactly("[true,abababababababab,[1, 2],null,0,-3,-3]");
  }
}
