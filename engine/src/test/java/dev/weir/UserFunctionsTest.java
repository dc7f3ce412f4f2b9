package dev.weir;

import static dev.weir.functions.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.ErrorCode;
import dev.weir.types.DataTypes;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Functions in Java. */
class UserFunctionsTest extends EngineFixture {
  interface Label {
    String of(boolean loud, byte times, String text, float weight, LocalDate day);
  }

  interface Parity {
    boolean isOdd(int value);
  }

  /** The sum of the squares of some numbers, weighted, over their count. */
  private static final AggregateFunction MEAN_SQUARE =
      new AggregateFunction() {
        @Override
        public void add(long[] state, ColumnBatch arguments, int row) {
          state[0] +=
              arguments.getLong(row, 0) * arguments.getLong(row, 0) * arguments.getInt(row, 1);
          state[1]++;
        }

        @Override
        public void merge(long[] state, long[] other) {
          Arrays.setAll(state, word -> state[word] + other[word]);
        }

        @Override
        public void result(long[] state, RowWriter result) {
          result.add((double) state[0] / state[1]);
        }
      };

  @Test
  void scalarsTakePrimitivesAndObjects() {
    UserFunctions.Registered cube =
        weir.udf().register("Cube", LongUnaryOperator.class, x -> x * x * x);
    weir.udf().register("hyp", DoubleBinaryOperator.class, Math::hypot);
    weir.udf().register("odd", Parity.class, value -> value % 2 != 0);
    weir.udf()
        .register(
            "label",
            Label.class,
            (loud, times, text, weight, day) ->
                text == null ? null : text.repeat(times) + weight + day + (loud ? "!" : ""));
    weir.udf()
        .register("first_word", (String text) -> text.split(" ", -1)[0], DataTypes.StringType);
    assertThat(rows(weir.range(-1, 3).select(cube.apply(col("id")))))
        .containsExactly("[-1]", "[0]", "[1]", "[8]");
    try (Weir other = weir.newSession()) {
      assertThat(
              rows(
                  other.sql(
                      "SELECT cube(n), hyp(n, 4), odd(n), label(n > 0, 2, t, 1, DATE '2020-01-01'), first_word('a b') FROM VALUES (3, 'é'), (NULL, 'x'), (0, NULL) v(n, t)")))
          .containsExactly(
              "[27,5.0,true,éé1.02020-01-01!,a]",
              "[null,null,null,null,a]",
              "[0,4.0,false,null,a]");
    }
    assertFails(
        ErrorCode.TYPE_MISMATCH,
        "Argument 1 of `cube` is decimal",
        () -> weir.sql("SELECT cube(1.5)"));
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        "built-in",
        () -> weir.udf().register("sum", LongUnaryOperator.class, x -> x));
  }

  @Test
  void longResultsFitASmallBatchBudget() {
    beHarsh();
    weir.udf()
        .register("wide", (Long id) -> "x".repeat(5000 + id.intValue()), DataTypes.StringType);
    assertThat(rows("SELECT sum(length(wide(id))) FROM range(100)")).containsExactly("[504950]");
  }

  @Test
  void whatAFunctionThrowsFailsItsQueryAloneAndOnlyForRowsThatReachIt() {
    Error cause = new AssertionError("no");
    weir.udf()
        .register(
            "picky",
            LongUnaryOperator.class,
            x -> {
              if (x == 70_000) {
                throw cause;
              }
              return x;
            });
    assertThatThrownBy(() -> rows("SELECT max(picky(id)) FROM range(100000)"))
        .hasMessageContaining("[FUNCTION_FAILED] The function `picky` threw")
        .hasCause(cause);
    assertThat(rows("SELECT max(if(id = 70000, 0, picky(id))) FROM range(100000)"))
        .containsExactly("[99999]");
    weir.udf().register("wrong", (Long id) -> "text", DataTypes.LongType);
    assertFails(ErrorCode.TYPE_MISMATCH, "String", () -> rows("SELECT wrong(id) FROM range(1)"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAggregateWorksWhereverABuiltInOneDoes(boolean harsh) {
    if (harsh) {
      beHarsh();
    }
    weir.udf()
        .register(
            "mean_square",
            List.of(DataTypes.LongType, DataTypes.IntegerType),
            DataTypes.DoubleType,
            2,
            MEAN_SQUARE);
    weir.range(harsh ? 300 : 100_000)
        .selectExpr("id", "id % 37 AS k", "if(id % 37 = 5, NULL, id % 11) AS v")
        .createOrReplaceTempView("t");
    for (String query :
        List.of(
            "SELECT k, $, count(DISTINCT v) FROM t GROUP BY k",
            "SELECT $ FILTER (WHERE id < 0), $ FILTER (WHERE k < 9) FROM t",
            "SELECT id, $ OVER (PARTITION BY k ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 FOLLOWING) FROM t WHERE id < 2000")) {
      assertThat(sorted(weir.sql(query.replace("$", "mean_square(v, 2)"))))
          .isEqualTo(sorted(weir.sql(query.replace("$", "avg(2 * v * v)"))));
    }
  }
}
