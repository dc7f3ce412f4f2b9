package dev.weir;

import static dev.weir.functions.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans move and sort rows no more often than they must, and adapt to what they measure. */
class ExchangePlanTest extends EngineFixture {
  private DataFrame table(int rows, int keys, String value) {
    return weir.range(rows).selectExpr("id * 7919 % " + keys + " AS k", "abs(id) AS " + value);
  }

  private static List<String> lines(String plan, String word) {
    return plan.lines().filter(line -> line.contains(word)).toList();
  }

  private long shuffled() {
    return weir.lastQuery().orElseThrow().bytesShuffled();
  }

  @Test
  void aJoinAndAGroupByOnOneKeyShuffleOnce() {
    weir.conf().set("broadcast.threshold", -1);
    DataFrame grouped =
        table(200_000, 100_000, "a")
            .join(table(100_000, 100_000, "b"), "k")
            .groupBy("k")
            .agg(sum(col("a").plus(col("b"))).as("s"));
    String plan = ran(grouped);
    assertThat(lines(plan, "Exchange")).hasSize(2);
    assertThat(lines(plan, "HashAggregate").getFirst())
        .contains("within partitions", "100,000 rows")
        .doesNotContain("shuffled", "changed");
    assertThat(shuffled()).isEqualTo(16L * 300_000);
    assertThat(ran(table(200_000, 100_000, "a").repartition(4, "k").groupBy("k").count()))
        .containsOnlyOnce("shuffled");
  }

  @ParameterizedTest
  @ValueSource(strings = {"inner", "left", "right", "full", "semi", "anti"})
  void copartitionedCachedTablesDoNotShuffle(String type) {
    DataFrame left = table(60_000, 50_000, "a");
    DataFrame right = table(40_000, 70_000, "b");
    List<String> expected = sorted(left.join(right, "k", type));
    DataFrame joined =
        left.repartition(8, "k").cache().join(right.repartition(4, "k").cache(), "k", type);
    assertThat(sorted(joined)).isEqualTo(expected);
    assertThat(ran(joined)).contains("ShuffledHashJoin").doesNotContain("Exchange");
    assertThat(shuffled()).isZero();
  }

  @Test
  void onlyTheSmallerSideIsPartitionedToMatchAPartitionedOne() {
    weir.conf().set("broadcast.threshold", -1);
    DataFrame joined =
        table(200_000, 50_000, "a")
            .repartition(6, "k")
            .cache()
            .join(table(50_000, 50_000, "b"), "k")
            .groupBy("k")
            .count();
    assertThat(lines(ran(joined), "Exchange"))
        .singleElement()
        .asString()
        .contains("hashpartitioning(k, 6)", "50,000 rows");
    assertThat(joined.partitionSizes()).hasSize(6);
  }

  @Test
  void unevenPartitionsAreNotLeftToOneWorker() {
    DataFrame hot =
        weir.range(300_000).selectExpr("if(id % 10 < 8, 0, id) AS k").repartition(8, "k").cache();
    DataFrame joined = hot.join(weir.range(300_000).toDF("k").repartition(8, "k").cache(), "k");
    assertThat(ran(joined)).contains("partitions are uneven", "300,000 rows");
    assertThat(ran(hot.groupBy("k").count())).contains("partitions are uneven", "60,001 rows");
  }

  @Test
  void aSideThatAFilterMakesSmallIsBroadcastAtRunTime() {
    DataFrame joined =
        table(3_000_000, 3_000_000, "a")
            .join(table(2_000_000, 2_000_000, "b").filter("b % 1000 < 1"), "k");
    assertThat(joined.explainString()).contains("ShuffledHashJoin");
    assertThat(ran(joined)).contains("BroadcastHashJoin", "within broadcast.threshold");
  }

  @Test
  void theSidesSwapWhenTheOtherProvesSmall() {
    DataFrame joined =
        table(600_000, 600_000, "a")
            .join(table(4_000_000, 4_000_000, "b").filter("b % 100000 < 1"), "k", "full");
    assertThat(joined.explainString()).contains("BuildLeft");
    assertThat(ran(joined)).contains("BroadcastHashJoin", "BuildRight", "the other only");
    weir.conf().set("broadcast.limit", 1);
    assertThat(ran(joined)).doesNotContain("the other only");
  }

  @Test
  void aStarJoinDoesNotShuffleItsFactTable() {
    DataFrame star =
        weir.range(500_000).selectExpr("id % 100 AS a", "id % 1000 AS b", "id % 7 AS c", "id");
    for (String key : List.of("a", "b", "c")) {
      star =
          star.join(weir.range(1000).selectExpr("id AS " + key, "string(id) AS name_" + key), key);
    }
    assertThat(lines(ran(star), "BroadcastHashJoin")).hasSize(3);
    assertThat(shuffled()).isZero();
  }

  @Test
  void tinyPartitionsRunAsAFewTasks() {
    DataFrame partitioned = weir.range(60_000).repartition(2000, "id");
    assertThat(ran(partitioned)).containsPattern("2,000 partitions of [^,]*, 4 tasks");
    weir.conf().set("adaptive", false);
    assertThat(ran(partitioned)).contains("2,000 tasks");
  }

  @Test
  void aBranchIsNotRunOnceTheOtherSideProvesEmpty() {
    DataFrame endless = weir.range(1L << 50).groupBy(col("id").mod(1L << 40).as("k")).count();
    assertThat(ran(endless.join(table(1000, 10, "b").filter("b % 7 = 9"), "k")))
        .contains("the other was not read");
    assertThat(endless.limit(0).count()).isZero();
  }

  @Test
  void needlessExchangesAndSortsAreDropped() {
    DataFrame rows = table(1000, 100, "a");
    assertThat(rows.repartition(9).filter("a > 1").repartition(4, "k").explainString())
        .containsOnlyOnce("Exchange");
    assertThat(rows.orderBy("a").repartition(4, "k").explainString()).doesNotContain("Sort");
    DataFrame cached = rows.orderBy(desc("k"), asc("a")).cache();
    assertThat(ran(cached.orderBy(desc("k")))).doesNotContain("Sort");
    assertThat(ran(cached.orderBy(desc("k")).limit(3))).doesNotContain("TopN");
    assertThat(ran(cached.orderBy("k"))).contains("Sort");
    assertThat(
            ran(
                rows.repartition(3, "k")
                    .sortWithinPartitions("k", "a")
                    .cache()
                    .sortWithinPartitions("k")))
        .doesNotContain("Sort");
  }

  @Test
  void anExchangeOrABroadcastThatIsUsedTwiceIsComputedOnce() {
    DataFrame partitioned = table(10_000, 100, "a").repartition(4, "k");
    assertThat(ran(partitioned.filter("a < 5").union(partitioned.filter("a > 9990"))))
        .contains("Reused Exchange");
    // Only the 14 rows that either use keeps are moved.
    assertThat(shuffled()).isEqualTo(14 * 16);
    DataFrame cities = weir.range(100).selectExpr("id", "concat('city', id) AS name");
    DataFrame trips = weir.range(5000).selectExpr("id % 100 AS source", "id % 71 AS target");
    DataFrame named =
        trips
            .join(broadcast(cities.as("s")), expr("source = s.id"), "left")
            .join(broadcast(cities.as("t")), expr("target = t.id"), "left");
    assertThat(ran(named)).containsOnlyOnce("broadcast ").contains("its table is another join's");
    assertThat(
            named
                .filter("s.name = concat('city', source) AND t.name = concat('city', target)")
                .count())
        .isEqualTo(5000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"inner", "left", "right", "semi", "anti"})
  void sortedInputsAreMerged(String type) {
    weir.conf().set("broadcast.threshold", -1);
    DataFrame left = table(90_000, 40_000, "a");
    DataFrame right = table(70_000, 50_001, "b").filter("k % 5000 < 3000");
    List<String> expected = sorted(left.join(right, "k", type));
    DataFrame joined = left.orderBy("k").cache().join(right.orderBy("k").cache(), "k", type);
    assertThat(sorted(joined)).isEqualTo(expected);
    assertThat(ran(joined)).contains("SortMergeJoin").doesNotContain("Exchange", "Sort [");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MERGE(a)                      | a.k = b.k | SortMergeJoin
          SHUFFLE_HASH(b)               | a.k = b.k | ShuffledHashJoin
          BROADCAST(a), MERGE(b)        | a.k = b.k | Hint MERGE was not followed: BROADCAST comes first.
          BROADCAST(a, b)               | a.k = b.k | smaller side only
          MERGE(a)                      | a.k < b.k | Hint MERGE was not followed: the join has no equal keys.
          BROADCAST(c)                  | a.k = b.k | Hint BROADCAST was not followed: its SELECT has no table `c`.
          BRODCAST(a)                   | a.k = b.k | there is no such hint. Did you mean `BROADCAST`?
          REPARTITION(3, x)             | a.k = b.k | Exchange hashpartitioning(x, 3)
          REPARTITION                   | a.k = b.k | Exchange RoundRobinPartitioning()
          REPARTITION_BY_RANGE(3, x)    | a.k = b.k | Exchange rangepartitioning(x ASC NULLS FIRST, 3)
          COALESCE(1)                   | a.k = b.k | Coalesce 1
          REBALANCE(x)                  | a.k = b.k | Exchange rebalance(x)
          """)
  void aHintIsFollowedOrExplained(String hint, String condition, String shown) {
    table(50, 20, "x").createOrReplaceTempView("a");
    table(40, 30, "y").createOrReplaceTempView("b");
    String query = "SELECT %s x, y FROM a JOIN b ON " + condition;
    DataFrame hinted = weir.sql(query.formatted("/*+ " + hint + " */"));
    assertThat(hinted.explainString()).contains(shown);
    assertThat(ran(hinted)).contains(shown);
    assertThat(sorted(hinted)).isEqualTo(sorted(weir.sql(query.formatted(""))));
  }

  @Test
  void dataFramesTakeTheSameHints() {
    DataFrame rows = table(50, 20, "a");
    assertThat(rows.hint("repartition", 5, "k").partitionSizes())
        .isEqualTo(rows.repartition(5, "k").partitionSizes());
    assertThat(rows.hint("merge").explainString())
        .contains("Hint MERGE was not followed: no join reads those rows.");
    assertFails(ErrorCode.INVALID_ARGUMENT, "takes a number", () -> rows.hint("coalesce"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"})
  void aSideIsAggregatedBeforeAJoinWhereThatPays(String join) {
    weir.sql(
        "CACHE TABLE f AS SELECT nullif(id % 50, 7) AS k, nullif(id % 11, 3) AS v, decimal(id) AS d, if(id % 50 = 0, 9e18, 1)::BIGINT AS big FROM range(100000)");
    weir.sql("CACHE TABLE g AS SELECT id % 60 + 1 AS k, id % 4 AS name FROM range(90)");
    String sum = join.matches("LEFT.*|FULL.*") ? "" : ", sum(big)";
    DataFrame totals =
        weir.sql(
            "SELECT name + 1, count(*), count(v), sum(v), avg(v), sum(d), min(d)"
                + sum
                + " FROM f "
                + join
                + " g ON f.k = g.k GROUP BY 1");
    assertThat(lines(totals.explainString(), "HashAggregate")).hasSize(2);
    List<String> found = sorted(totals);
    weir.conf().set("testing.optimizer", false);
    assertThat(found).isEqualTo(sorted(totals));
  }

  @Test
  void itIsNotWhereItDoesNot() {
    weir.sql("CACHE TABLE f AS SELECT id AS k, id % 9 AS v FROM range(100000)");
    assertThat(
            weir.sql("SELECT sum(v) FROM f JOIN range(100000) ON k = id GROUP BY id % 3")
                .explainString())
        .containsOnlyOnce("HashAggregate");
  }
}
