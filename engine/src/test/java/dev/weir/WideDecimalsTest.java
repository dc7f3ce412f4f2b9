package dev.weir;

import dev.weir.errors.ErrorCode;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Casts and sums whose decimals outgrow a long. */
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

  @Test
  void aLateOverflowIsAnError() {
    assertFails(
        ErrorCode.ARITHMETIC_OVERFLOW,
        "",
        () -> weir.sql("SELECT max(CAST(d * 2 AS DECIMAL(22, 3))) FROM " + NUMBERS).collect());
  }
}
