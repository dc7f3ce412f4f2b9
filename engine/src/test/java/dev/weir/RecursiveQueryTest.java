package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.function.UDF1;
import dev.weir.types.DataTypes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecursiveQueryTest extends EngineFixture {
  private static final String COUNT =
      "WITH RECURSIVE r(n) %s AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < %d) SELECT count(*), sum(n) FROM r";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWalkOfAGraphWithCyclesFindsWhatAPlainSearchDoes(boolean harsh) {
    if (harsh) {
      beHarsh();
    }
    Random random = new Random(7);
    Map<Integer, List<Integer>> edges = new HashMap<>();
    StringJoiner values = new StringJoiner(", ");
    for (int edge = 0; edge < 150; edge++) {
      int from = edge == 0 ? 0 : random.nextInt(80);
      int to = random.nextInt(80);
      edges.computeIfAbsent(from, _ -> new ArrayList<>()).add(to);
      values.add("(" + from + ", " + to + ")");
    }
    Set<Integer> reached = new TreeSet<>(Set.of(0));
    for (Deque<Integer> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
      edges.getOrDefault(open.pop(), List.of()).stream().filter(reached::add).forEach(open::add);
    }
    assertThat(reached).hasSizeGreaterThan(20);
    assertThat(
            rows(
                "WITH RECURSIVE e(a, b) AS (VALUES "
                    + values
                    + "), r(n) AS (SELECT 0 UNION SELECT b FROM r JOIN e ON a = n) SELECT n FROM r ORDER BY n"))
        .isEqualTo(reached.stream().map(n -> "[" + n + "]").toList());
  }

  @Test
  void theDepthIsLimited() {
    assertThat(rows(COUNT.formatted("", 100))).containsExactly("[100,5050]");
    assertFails(ErrorCode.LIMIT_EXCEEDED, "after 100 levels", () -> rows(COUNT.formatted("", 101)));
    assertFails(
        ErrorCode.LIMIT_EXCEEDED,
        "after 5 levels",
        () -> rows(COUNT.formatted("MAX RECURSION LEVEL 5", 6)));
    weir.conf().set("spark.sql.cteRecursionLevelLimit", -1);
    assertThat(rows(COUNT.formatted("", 500))).containsExactly("[500,125250]");
  }

  @Test
  void levelsComeInOrderHoweverManyThereAre() {
    assertThat(
            rows(
                "WITH RECURSIVE r(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r LIMIT 70 OFFSET 3"))
        .isEqualTo(IntStream.range(3, 73).mapToObj(n -> "[" + n + "]").toList());
  }

  @Test
  void levelsLargerThanTheMemorySpill() {
    try (Weir small = Weir.builder().memory("16m").threads(2).open()) {
      assertThat(
              rows(
                  small.sql(
                      "WITH RECURSIVE r(n, id, t) AS (SELECT 0, id, sha2(string(id), 256) FROM range(40000) UNION ALL SELECT n + 1, id, reverse(t) FROM r WHERE n < 9) SELECT count(*), sum(id), sum(length(t)), max(n) FROM r")))
          .containsExactly("[400000,7999800000,25600000,9]");
    }
  }

  @Test
  void anEndlessOneStopsAtItsTimeout() {
    weir.conf().set("query.timeout", "100ms");
    assertFails(
        ErrorCode.TIMEOUT,
        "query.timeout",
        () -> rows(COUNT.formatted("MAX RECURSION LEVEL 2000000000", Integer.MAX_VALUE)));
  }

  @Test
  void columnsWidenToHoldEveryLevel() {
    assertThat(
            rows(
                "WITH RECURSIVE r(n, x, s) AS (SELECT 1, 1, NULL UNION ALL SELECT n + 1, x / 2, string(n) FROM r WHERE n < 3) SELECT * FROM r"))
        .containsExactly("[1,1.0,null]", "[2,0.5,1]", "[3,0.25,2]");
    assertFails(
        ErrorCode.TYPE_MISMATCH,
        "grow wider",
        () ->
            rows(
                "WITH RECURSIVE r(x) AS (SELECT 1.0 UNION ALL SELECT x * 1.5 FROM r WHERE x < 9) SELECT * FROM r"));
  }

  @Test
  void eachLevelDrawsOtherRandomNumbers() {
    assertThat(
            rows(
                "WITH RECURSIVE r(n, x) AS (SELECT 1, rand(1) UNION ALL SELECT n + 1, rand(2) FROM r WHERE n < 9) SELECT count(DISTINCT x) FROM r"))
        .containsExactly("[9]");
  }

  @Test
  void aPreparedOneFollowsItsParametersAndItsTable() {
    weir.sql(
        "CREATE TABLE staff(id INT PRIMARY KEY, boss INT); INSERT INTO staff VALUES (1, NULL), (2, 1), (3, 2), (4, 1)");
    try (PreparedQuery under =
        weir.prepare(
            "WITH RECURSIVE r(id) AS (SELECT id FROM staff WHERE id = ? UNION ALL SELECT s.id FROM staff s JOIN r ON s.boss = r.id) SELECT count(*) FROM r")) {
      assertThat(under.run(1).getRow(0)).hasToString("[4]");
      assertThat(under.run(2).getRow(0)).hasToString("[2]");
      weir.sql("INSERT INTO staff VALUES (5, 3)");
      assertThat(under.run(2).getRow(0)).hasToString("[3]");
    }
  }

  @Test
  void aCachedOneIsReadFromItsCache() {
    weir.sql(
        "CACHE TABLE c AS WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 4) SELECT * FROM r");
    assertThat(ran(weir.sql("SELECT sum(n) FROM c")))
        .contains("cached c")
        .doesNotContain("recursive");
    assertThat(rows("SELECT sum(n) FROM c")).containsExactly("[10]");
  }

  @Test
  void whatCannotRecurSaysWhy() {
    assertFails(
        ErrorCode.INVALID_QUERY,
        "can only read itself after a UNION",
        () -> rows("WITH RECURSIVE r(n) AS (SELECT n FROM r UNION ALL SELECT 1) SELECT * FROM r"));
    assertFails(
        ErrorCode.UNSUPPORTED,
        "enclosing query",
        () ->
            rows(
                "SELECT (WITH RECURSIVE r(n) AS (SELECT id UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT max(n) FROM r) FROM range(2)"));
  }

  /** Later levels probe a kept table of the edges, unless the settings leave no room for one. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "adaptive = true",
        "broadcast.limit = 1k",
        "query.memory = 64m",
        "broadcast.threshold = -1"
      })
  void aDeepWalkIsTheSameWhetherOrNotItKeepsItsJoinsTables(String setting) {
    weir.sql(
        "CREATE TABLE edges AS SELECT id AS child, nullif(id - 100, -1) AS parent, concat('the node numbered ', id) AS name FROM range(1200)");
    weir.sql("SET " + setting);

    long sum = LongStream.range(0, 1200).filter(id -> id % 100 < 50).sum();
    long held = weir.metrics().sharedTableBytes();
    for (String select : List.of("SELECT child, e.name", "ALL SELECT child, e.name")) {
      for (String from :
          List.of(
              "r JOIN edges e ON parent = id",
              "edges e JOIN r ON parent = id AND child > id",
              "r LEFT JOIN edges e ON parent = id WHERE coalesce(child, -1) > 0",
              "r JOIN edges e ON parent = id WHERE child IN (SELECT child FROM edges) AND NOT EXISTS (SELECT * FROM edges o WHERE o.child = -e.child)",
              "r JOIN (SELECT child, max(parent) AS parent, min(name) AS name FROM edges GROUP BY child) e ON parent = id",
              "r JOIN (WITH RECURSIVE one(n) AS (SELECT 0 UNION SELECT n FROM one) SELECT * FROM edges, one) e ON parent + n = id")) {
        assertThat(
                rows(
                    "WITH RECURSIVE r(id, name) AS (SELECT id, 'root' FROM range(50) UNION %s FROM %s) SELECT count(*), sum(id), count_if(name = concat('the node numbered ', id)) FROM r"
                        .formatted(select, from)))
            .as(from)
            .containsExactly("[600," + sum + ",550]");
      }
    }
    weir.udf()
        .register(
            "kept",
            (UDF1<Long, Boolean>) _ -> weir.metrics().sharedTableBytes() > held,
            DataTypes.BooleanType);
    assertThat(
            rows(
                "WITH RECURSIVE r(id, kept) AS (SELECT 0L, false UNION ALL SELECT child, kept(id + child) FROM r JOIN edges ON parent = id) SELECT any(kept) FROM r"))
        .containsExactly("[" + setting.startsWith("adaptive") + "]");
    assertThat(weir.metrics().sharedTableBytes()).isEqualTo(held);
  }
}
