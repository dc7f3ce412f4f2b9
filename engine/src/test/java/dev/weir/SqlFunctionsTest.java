package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  @Test
  void theSubqueriesOfTwoCallsStayApartInAGrouping() {
    weir.sql(
        "CREATE FUNCTION below(k BIGINT) RETURN (SELECT count(*) FROM range(9) r(n) WHERE n < k)");
    weir.sql(
        "CREATE FUNCTION half(k BIGINT) RETURN SELECT count(*) FROM range(9) r(n) WHERE 2 * n < k");
    assertThat(
            rows(
                "SELECT below(id), below(id + 1), below(7), sum(below(2 * id)) FROM range(2, 4) GROUP BY id ORDER BY id"))
        .containsExactly("[2,3,7,4]", "[3,4,7,6]");
    assertThat(rows("SELECT half(id), count(*) FROM range(4) GROUP BY half(id) ORDER BY 1"))
        .containsExactly("[0,1]", "[1,2]", "[2,1]");
  }

  @Test
  void aTemporaryOneHidesNothingFromWhatLasts(@TempDir Path folder) {
    try (Weir own = Weir.builder().memory("64m").config("warehouse", folder.toString()).open()) {
      own.sql(
          "CREATE FUNCTION f() RETURN 1; CREATE FUNCTION g() RETURN f(); CREATE VIEW v AS SELECT f() AS x");
      own.sql(
          "CREATE TEMP FUNCTION f() RETURN default.f() + 100; CREATE TEMP FUNCTION mine() RETURN 3");
      assertThat(rows(own.sql("SELECT f(), default.f(), g(), x FROM v")))
          .containsExactly("[101,1,1,1]");
      for (String made :
          List.of("CREATE VIEW w AS SELECT mine() AS x", "CREATE FUNCTION h() RETURN mine()")) {
        assertFails(ErrorCode.INVALID_QUERY, "`mine` is temporary", () -> own.sql(made));
      }
    }
  }

  @Test
  void whatLastsKeepsTheTimeZoneOfItsMaking(@TempDir Path folder) {
    Weir.Builder builder = Weir.builder().memory("64m").config("warehouse", folder.toString());
    String query =
        "SELECT h, unix_seconds(t), hh(timestamp_seconds(0)), hh(), hour(timestamp_seconds(0)) FROM v";
    try (Weir own = builder.open()) {
      own.sql(
"""
SET TIME ZONE 'America/New_York';
CREATE VIEW v AS SELECT hour(timestamp_seconds(0)) AS h, TIMESTAMP '1970-01-01 00:00' AS t;
CREATE FUNCTION hh(t TIMESTAMP DEFAULT '1970-01-01 07:00') RETURN hour(t);
SET TIME ZONE 'Asia/Tokyo'\
""");
      assertThat(rows(own.sql(query))).containsExactly("[19,18000,19,7,9]");
    }
    try (Weir own = builder.open()) {
      assertThat(rows(own.sql(query))).containsExactly("[19,18000,19,7,0]");
    }
  }
}
