package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.ErrorCode;
import dev.weir.types.DataTypes;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that a session sends again and again with other constants. */
class RepeatedQueriesTest extends DuckDbFixture {
  private static final int CALLS = 70;

  private boolean wasPrepared() {
    return weir.lastQuery().orElseThrow().profile().stages().isEmpty();
  }

  private long one(String sql) {
    return weir.sql(sql).collectAsList().getFirst().getLong(0);
  }

  private void repeat(String sql) {
    for (int call = 0; call < CALLS; call++) {
      assertThat(weir.sql(sql.replace("#", "" + call)).collectBatch().size()).isNotNegative();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT g, count(*), max(v) FROM t JOIN u USING (k) WHERE v > # AND NOT (k = # OR s < 's#') GROUP BY g",
        "SELECT k, v FROM t WHERE v IS NOT DISTINCT FROM # OR # <= k ORDER BY k NULLS FIRST, v NULLS FIRST LIMIT 5",
        "SELECT k FROM t WHERE v > #.5 AND k IN (SELECT k FROM u WHERE g <> #)",
        "SELECT k, count(*) FROM t LEFT JOIN u USING (k) WHERE g > # GROUP BY k HAVING count(*) >= #",
        "SELECT * FROM (SELECT k, v, rank() OVER (PARTITION BY k ORDER BY v NULLS FIRST) AS r FROM t) WHERE r <= #"
      })
  void eachCallHasItsOwnAnswer(String sql) throws SQLException {
    table("t", "k, v, s", 60, _ -> cell(9) + ", " + cell(9) + ", 's" + random.nextInt(9) + "'");
    table("u", "k, g", 9, at -> at + ", " + cell(9));
    for (int call = 0; call < CALLS + 10; call++) {
      assertAgree(Pattern.compile("#").matcher(sql).replaceAll(_ -> "" + random.nextInt(9)));
    }
    assertThat(wasPrepared()).isTrue();
  }

  @Test
  void itSeesChangedRowsAndReplacedTables() {
    weir.sql("CREATE TABLE t (id BIGINT PRIMARY KEY, v BIGINT)");
    weir.sql("INSERT INTO t SELECT id, id FROM range(100)");
    repeat("SELECT v FROM t WHERE id = #");
    weir.sql("UPDATE t SET v = -1 WHERE id = 7");
    assertThat(one("SELECT v FROM t WHERE id = 7")).isEqualTo(-1);
    assertThat(wasPrepared()).isTrue();
    assertThat(weir.lastQuery().orElseThrow().toJson()).contains("WHERE id = ?");

    weir.sql("DROP TABLE t");
    weir.sql("CACHE TABLE t AS SELECT id, 2 * id AS v FROM range(100)");
    assertThat(one("SELECT v FROM t WHERE id = 7")).isEqualTo(14);
  }

  @Test
  void aFailureIsOfItsCallAlone() {
    weir.sql("CACHE TABLE t AS SELECT id FROM range(100)");
    repeat("SELECT 990 div (99 - id) FROM t WHERE id = #");
    assertThatThrownBy(() -> one("SELECT 990 div (99 - id) FROM t WHERE id = 99"))
        .hasMessageContaining("DIVIDE_BY_ZERO");
    assertThat(one("SELECT 990 div (99 - id) FROM t WHERE id = 0")).isEqualTo(10);
  }

  @Test
  void aJavaFunctionIsCalledEachTime() {
    AtomicLong shift = new AtomicLong();
    weir.udf().register("shifted", (Long id) -> id + shift.get(), DataTypes.LongType);
    weir.sql("CACHE TABLE t AS SELECT id FROM range(100)");
    for (int call = 0; call < CALLS; call++) {
      shift.set(call);
      assertThat(
              one(
                  "SELECT b.v FROM t a JOIN (SELECT id, shifted(id) AS v FROM t) b USING (id) WHERE a.id = 3"))
          .isEqualTo(3 + call);
    }
  }

  @Test
  void workThatProvesLargeRunsInTheOrdinaryWay() {
    weir.sql("CREATE TABLE t (id BIGINT)");
    weir.sql("INSERT INTO t SELECT id FROM range(300000)");
    repeat("SELECT count(*) FROM t WHERE id < -1#");
    assertThat(wasPrepared()).isTrue();
    assertThat(one("SELECT count(*) FROM t WHERE id < 299000")).isEqualTo(299_000);
    assertThat(wasPrepared()).isFalse();
  }

  @Test
  void dataFramesRepeatToo() {
    DataFrame table = weir.sql("SELECT id, id % 3 AS g FROM range(100)").cache();
    for (long call = 0; call < CALLS; call++) {
      assertThat(table.filter(functions.col("id").lt(call)).groupBy("g").count().count())
          .isEqualTo(Math.min(call, 3));
    }
    assertThat(wasPrepared()).isTrue();
  }

  @Test
  void theSettingTurnsItOff() {
    weir.sql("CACHE TABLE t AS SELECT id FROM range(100)");
    weir.conf().set("adaptive.prepare", false);
    repeat("SELECT id FROM t WHERE id = #");
    assertThat(wasPrepared()).isFalse();
  }

  @Test
  void plainJdbcStatementsHaveTheirOwnRows() throws SQLException {
    try (Connection connection = weir.dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("CACHE TABLE t AS SELECT id, 3 * id AS v FROM range(100)");
      for (int call = 0; call < CALLS; call++) {
        try (ResultSet rows = statement.executeQuery("SELECT v FROM t WHERE id = " + call)) {
          assertThat(rows.next()).isTrue();
          assertThat(rows.getLong("v")).isEqualTo(3L * call);
          assertThat(rows.next()).isFalse();
        }
      }
    }
  }

  private static final String KEEPS_A_TABLE =
      "SELECT most FROM t JOIN (SELECT k, max(id) AS most FROM u GROUP BY k) USING (k) WHERE id = #";

  private void twoTables(int rows) {
    for (String name : new String[] {"t", "u"}) {
      weir.sql("CREATE TABLE " + name + " (id BIGINT PRIMARY KEY, k BIGINT)");
      weir.sql("INSERT INTO " + name + " SELECT id, id FROM range(" + rows + ")");
    }
  }

  @Test
  void aConstantStillFiltersTheOtherSideOfAJoin() {
    weir.sql("CACHE TABLE t AS SELECT id FROM range(100)");
    repeat(
        "SELECT x FROM t a JOIN (SELECT id, 9 div (99 - id) AS x FROM t) USING (id) WHERE a.id = #");
    assertThat(wasPrepared()).isTrue();
  }

  @Test
  void rowsThatOnlyItsOwnPlanReachesFailNothing() {
    weir.sql("CACHE TABLE t AS SELECT id, id AS k FROM range(10000)");
    repeat(
        "SELECT x FROM t a JOIN (SELECT id, 9 div (99 - id) AS x FROM t) b ON a.k = b.id WHERE a.id = #");
    assertThat(weir.metrics().failed()).isZero();
  }

  @Test
  void eachCallIsCountedOnce() {
    twoTables(100);
    long before = weir.metrics().succeeded();
    repeat(KEEPS_A_TABLE.replace("SELECT most", "SELECT 9 div (99 - most)"));
    assertFails(
        ErrorCode.DIVIDE_BY_ZERO,
        "zero",
        () ->
            one(
                KEEPS_A_TABLE
                    .replace("SELECT most", "SELECT 9 div (99 - most)")
                    .replace("#", "99")));
    assertThat(weir.metrics().succeeded()).isEqualTo(before + CALLS);
    assertThat(weir.metrics().failed()).isOne();
  }

  @Test
  void droppingATableFreesWhatAnySessionKeptOfIt() {
    twoTables(100);
    repeat(KEEPS_A_TABLE);
    assertThat(weir.metrics().sharedTableBytes()).isPositive();
    try (Weir other = weir.newSession()) {
      other.sql("DROP TABLE u");
    }
    assertThat(weir.metrics().sharedTableBytes()).isZero();
  }

  @Test
  void sessionsThatAreLeftOpenKeepLittleBetweenThem() {
    weir.close();
    weir = Weir.builder().memory("32m").threads(2).open();
    twoTables(4000);
    for (int count = 0; count < 5; count++) {
      Weir session = weir.newSession();
      for (int call = 0; call < CALLS; call++) {
        assertThat(rows(session.sql(KEEPS_A_TABLE.replace("#", "" + call)))).hasSize(1);
      }
      assertThat(weir.metrics().sharedTableBytes()).isBetween(1L, 1L << 20);
    }
  }

  @Test
  void aTableCanBeClosedAfterItsEngine() {
    MemoryTable table = weir.createTable("t", "id BIGINT");
    repeat("SELECT id FROM t WHERE id = #");
    weir.close();
    table.close();
  }

  @Test
  void slowWorkGoesBackToTheWorkers() {
    weir.sql("CACHE TABLE t AS SELECT id, repeat(md5(string(id)), 8) AS s FROM range(400)");
    String sql = "SELECT count(*) FROM t WHERE id < # AND levenshtein(s, reverse(s)) > 0";
    repeat(sql.replace("#", "0"));
    assertThat(wasPrepared()).isTrue();
    for (int call = 0; call < 50 && wasPrepared(); call++) {
      assertThat(one(sql.replace("#", "400"))).isEqualTo(400);
    }
    assertThat(wasPrepared()).isFalse();
  }

  @Test
  void profilesKeepTheConstantsThatWereAskedFor() {
    weir.sql("CACHE TABLE t AS SELECT id FROM range(100)");
    weir.conf().set("profile.values", true);
    repeat("SELECT id FROM t WHERE id = #");
    assertThat(weir.lastQuery().orElseThrow().toJson()).contains("WHERE id = " + (CALLS - 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Asia/Tokyo"})
  void constantsThatTheComparisonCastsMayChangeToo(String zone) {
    weir.conf().set("time.zone", zone);
    weir.sql(
        "CACHE TABLE t AS SELECT make_date(1900 + int(id), 1, 1) AS day, timestamp(make_date(1900 + int(id), 1, 1)) AS at FROM range(200)");
    String sql = "SELECT count(*) FROM t WHERE day < '%s-01-01' AND at >= '%s-01-01 00:00:00'";
    for (int call = 0; call < CALLS; call++) {
      assertThat(one(sql.formatted(1900 + 2 * call, 1900 + call))).isEqualTo(call);
    }
    assertThat(wasPrepared()).isTrue();
    assertFails(ErrorCode.INVALID_CAST, "x-01-01", () -> one(sql.formatted("x", 1900)));
  }
}
