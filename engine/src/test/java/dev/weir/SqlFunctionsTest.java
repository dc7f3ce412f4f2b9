package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import org.junit.jupiter.api.Test;

class SqlFunctionsTest extends EngineFixture {
  @Test
  void aBodySeesItsArgumentsAndNothingOfItsCaller() {
    weir.sql(
        "CREATE TEMP VIEW t AS SELECT 10 AS v; CREATE FUNCTION f(x INT, y INT DEFAULT 2) RETURN x * y + (SELECT max(v) FROM t)");
    assertThat(
            rows(
                "WITH t AS (SELECT 99 AS v) SELECT f(x), f(y => x, x => 1), default.f(3, 3) FROM VALUES (4, 7) s(x, y)"))
        .containsExactly("[18,14,19]");
    assertFails(
        ErrorCode.UNKNOWN_COLUMN, "`z`", () -> weir.sql("CREATE FUNCTION g(x INT) RETURN x + z"));
  }

  @Test
  void aVolatileArgumentIsDrawnOnce() {
    weir.sql("CREATE FUNCTION same(x DOUBLE) RETURN x = x AND x = (SELECT x)");
    weir.sql("CREATE FUNCTION zero(x DOUBLE) RETURN x - x");
    assertThat(
            rows(
                "SELECT bool_and(same(rand())), max(transform(array(1), e -> zero(rand() + e))) FROM range(50)"))
        .containsExactly("[true,[0.0]]");
  }

  @Test
  void lambdasOfTheBodyAndOfTheCallerStayApart() {
    weir.sql("CREATE FUNCTION scaled(k INT) RETURN transform(array(1, 2), e -> e * k)");
    assertThat(rows("SELECT string(transform(array(10, 20), e -> scaled(e)))"))
        .containsExactly("[[[10, 20], [20, 40]]]");
  }

  @Test
  void aTableFunctionMayRecurFromAConstant() {
    weir.sql(
        "CREATE FUNCTION upto(k INT) RETURNS TABLE (n BIGINT) RETURN WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < k) SELECT n FROM r");
    assertThat(rows("SELECT sum(upto.n) FROM upto(k => 4)")).containsExactly("[10]");
  }

  @Test
  void viewsAndPreparedQueriesFollowAReplacement() {
    weir.sql(
        "CREATE FUNCTION f() RETURN 1; CREATE FUNCTION g() RETURN f() + 1; CREATE VIEW v AS SELECT g()");
    try (PreparedQuery query = weir.prepare("SELECT g()")) {
      assertThat(query.run().getRow(0)).hasToString("[2]");
      weir.sql("CREATE OR REPLACE FUNCTION f() RETURN 5");
      assertThat(query.run().getRow(0)).hasToString("[6]");
    }
    assertThat(rows("SELECT * FROM v")).containsExactly("[6]");
    assertFails(
        ErrorCode.INVALID_QUERY,
        "would call itself",
        () -> weir.sql("CREATE OR REPLACE FUNCTION f() RETURN g()"));
  }

  @Test
  void aTemporaryOneBelongsToItsSessionAndATenantHasNoOthers() {
    weir.sql("CREATE FUNCTION f() RETURN 1");
    try (Weir tenant = weir.newSession()) {
      tenant.conf().set("readonly", true);
      assertFails(
          ErrorCode.ACCESS_DENIED,
          "TEMPORARY",
          () -> tenant.sql("CREATE OR REPLACE FUNCTION f() RETURN 2"));
      assertFails(ErrorCode.ACCESS_DENIED, "TEMPORARY", () -> tenant.sql("DROP FUNCTION f"));
      assertThat(rows(tenant.sql("CREATE TEMP FUNCTION f() RETURN 3; SELECT f()")))
          .containsExactly("[3]");
    }
    assertThat(rows("SELECT f()")).containsExactly("[1]");
  }

  @Test
  void functionsThatDoubleAtEachLevelAreRefused() {
    weir.conf().set("query.timeout", "20s");
    weir.sql("CREATE FUNCTION twice(x INT) RETURN x + x");
    assertFails(
        ErrorCode.LIMIT_EXCEEDED,
        "too large",
        () ->
            rows("SELECT " + "twice(".repeat(60) + "int(id)" + ")".repeat(60) + " FROM range(1)"));
  }

  @Test
  void mistakesInArgumentsAreNamed() {
    weir.sql("CREATE FUNCTION f(amount INT, rate INT DEFAULT 1) RETURN amount * rate");
    assertFails(
        ErrorCode.INVALID_ARGUMENT, "Did you mean `amount`", () -> rows("SELECT f(amont => 1)"));
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        "needs a value for `amount`",
        () -> rows("SELECT f(rate => 1)"));
    assertFails(ErrorCode.INVALID_ARGUMENT, "twice", () -> rows("SELECT f(1, amount => 1)"));
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        "does not take named arguments",
        () -> rows("SELECT abs(x => 1)"));
    assertFails(
        ErrorCode.INVALID_QUERY, "built-in", () -> weir.sql("CREATE FUNCTION abs(x INT) RETURN x"));
    assertFails(
        ErrorCode.UNSUPPORTED,
        "Java class",
        () -> weir.sql("CREATE FUNCTION h AS 'com.example.H'"));
  }

  @Test
  void functionsAreListedAndDescribed() {
    weir.sql("CREATE FUNCTION date_mine(d DATE) COMMENT 'The next day' RETURN d + 1");
    assertThat(rows("SHOW USER FUNCTIONS")).containsExactly("[date_mine]");
    assertThat(rows("SHOW FUNCTIONS LIKE 'DATE_*D|date_m*|expl*r'"))
        .containsExactly("[date_add]", "[date_mine]", "[explode_outer]");
    assertThat(rows("DESCRIBE FUNCTION date_mine"))
        .contains("[Input: d date]", "[Comment: The next day]");
    assertThat(rows("DESC FUNCTION EXTENDED corr"))
        .containsExactly("[Function: corr]", "[Kind: aggregate]", "[Arguments: 2]");
    weir.sql("DROP FUNCTION date_mine");
    assertFails(ErrorCode.UNKNOWN_FUNCTION, "date_mine", () -> rows("DESCRIBE FUNCTION date_mine"));
  }
}
