package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Casts, sums and comparisons whose decimals outgrow a long. */
class WideDecimalsTest extends DuckDbFixture {
  private static final String NUMBERS =
      "(SELECT i, CAST(nullif(i % 7 - 3, 2) * i * 50000000000000 AS DECIMAL(24, 2)) AS d FROM range(50000) t(i)) n";

  @Test
  void theirValuesAreDuckDbs() throws SQLException {
    assertAgree("SELECT i, d, d + d, d - 0.25, d * CAST(i AS DECIMAL(5, 0)) FROM " + NUMBERS);
  }

  @Test
  void theEndsOfBigintKeepEveryDigit() throws SQLException {
    table(
        "ends",
        "n",
        4,
        at -> List.of("-9223372036854775807 - 1", "9223372036854775807", "-1", "NULL").get(at));
    assertAgree(
        "SELECT CAST(n AS DECIMAL(19, 0)), CAST(n AS DECIMAL(20, 1)), CAST(n AS DECIMAL(37, 18)) FROM ends");
    assertFails(
        ErrorCode.ARITHMETIC_OVERFLOW,
        "",
        () -> weir.sql("SELECT CAST(n AS DECIMAL(19, 1)) FROM ends").collect());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.0000000000000000001",
        "0.9999999999999999999",
        "-1.0000000000000000001",
        "1.0000000000000000000",
        "0.00000000000000000000000000000000000001"
      })
  void anIntegerIsOrderedAgainstEveryDigitOfAConstant(String constant) {
    BigDecimal bound = new BigDecimal(constant);
    Map<String, IntPredicate> operators =
        Map.of(
            "<",
            sign -> sign < 0,
            "<=",
            sign -> sign <= 0,
            ">",
            sign -> sign > 0,
            ">=",
            sign -> sign >= 0);
    operators.forEach((operator, holds) -> {
      List<String> expected =
          IntStream.range(-3, 3)
              .mapToObj(id -> {
                int sign = BigDecimal.valueOf(id).compareTo(bound);
                return "[%1$s,%2$s,%1$s]".formatted(holds.test(sign), holds.test(-sign));
              })
              .toList();
      String sql =
          "SELECT id %1$s :c, :c %1$s id, tinyint(id) %1$s :c FROM range(-3, 3) ORDER BY id"
              .formatted(operator);
      assertThat(rows(weir.sql(sql.replace(":c", constant)))).as(sql).isEqualTo(expected);
      try (PreparedQuery query = weir.prepare(sql)) {
        assertThat(PreparedTest.rows(query.newCall().set("c", bound).run()))
            .as(sql)
            .isEqualTo(expected);
      }
    });
  }

  @Test
  void aLateOverflowIsAnError() {
    assertFails(
        ErrorCode.ARITHMETIC_OVERFLOW,
        "",
        () -> weir.sql("SELECT max(CAST(d * 2 AS DECIMAL(22, 3))) FROM " + NUMBERS).collect());
  }
}
