package dev.weir;

import static dev.weir.functions.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hot keys, as the engine spreads them and as a user can. */
class SkewTest extends EngineFixture {
  private static final String[] KEY = {"k"};

  /** Makes rows of which some have the key 0, a tenth a null, and the rest a key of their own. */
  private DataFrame side(int rows, int hot, int shift, String value) {
    return weir.range(rows)
        .selectExpr(
            "CASE WHEN id < %d THEN 0 WHEN id %% 10 > 0 THEN id + %d END AS k"
                .formatted(hot, shift),
            "id AS " + value);
  }

  private static String digest(DataFrame frame) {
    return rows(frame.selectExpr("count(*)", "bit_xor(xxhash64(*))", "sum(hash(*))")).getFirst();
  }

  @ParameterizedTest
  @CsvSource({
    "inner, 100000, 1",
    "left, 100000, 2",
    "right, 1, 100000",
    "full, 100000, 0",
    "full, 1500, 1500",
    "semi, 100000, 100000",
    "anti, 100000, 100000"
  })
  void everyJoinSharesItsHotKeys(String type, int leftHot, int rightHot) {
    weir.conf().set("broadcast.threshold", -1);
    DataFrame joined =
        side(140_000, leftHot, 0, "a").join(side(130_000, rightHot, 999, "b"), "k", type);
    String found = digest(joined);
    assertThat(weir.lastQuery().orElseThrow().plan()).contains("hot and shared");
    weir.conf().set("adaptive.skew", false);
    assertThat(found).isEqualTo(digest(joined));
    assertThat(weir.lastQuery().orElseThrow().plan()).doesNotContain("hot and shared");
  }

  @Test
  void aHotPairTooLargeForATableIsSplitByAllWorkers() {
    weir.conf().set("broadcast.threshold", -1);
    DataFrame joined = side(60_000, 30_000, 0, "a").join(side(60_000, 1, 0, "b"), "k", "full");
    String expected = digest(joined);
    weir.conf().set("testing.table.rows", 50);
    assertThat(digest(joined)).isEqualTo(expected);
    assertThat(weir.lastQuery().orElseThrow().plan()).contains("hot and shared", "split again");
  }

  @Test
  void aFewRowsThatABroadcastMultipliesAreSharedOut() {
    DataFrame pairs = weir.range(2500).toDF("a").crossJoin(weir.range(2000).toDF("b"));
    assertThat(pairs.filter("(a + b) % 2 = 0").count()).isEqualTo(2_500_000);
    assertThat(weir.lastQuery().orElseThrow().plan())
        .containsPattern("BroadcastNestedLoopJoin.*\\d\\d tasks");
  }

  @Test
  void aHotKeyAmongManyOthersIsAggregatedByAllWorkers() {
    DataFrame groups = weir.range(1_500_000).groupBy(expr("if(id % 3 = 0, -1, id) AS k")).count();
    assertThat(rows(groups.agg(count("*"), max("count")))).containsExactly("[1000001,500000]");
    assertThat(weir.lastQuery().orElseThrow().plan()).contains("1 hot and shared");
  }

  @Test
  void aHotWindowPartitionIsSharedAndSoIsAMedian() {
    weir.range(200_000)
        .selectExpr("if(id % 10 < 7, 0, id % 1000) AS k", "nullif(id DIV 3, 777) AS v", "id")
        .createOrReplaceTempView("t");
    for (String query :
        List.of(
            "SELECT id, dense_rank() OVER w, sum(v) OVER w, lag(v, 2) IGNORE NULLS OVER (PARTITION BY k ORDER BY id), max(id) OVER (PARTITION BY k ORDER BY v RANGE BETWEEN 9 PRECEDING AND 4 FOLLOWING) FROM t WINDOW w AS (PARTITION BY k ORDER BY v)",
            "SELECT k, median(v), percentile(v, 0.9) FROM t GROUP BY k")) {
      weir.conf().set("adaptive.skew", true);
      String found = digest(weir.sql(query));
      assertThat(weir.lastQuery().orElseThrow().plan()).contains("hot and shared");
      weir.conf().set("adaptive.skew", false);
      assertThat(found).isEqualTo(digest(weir.sql(query)));
    }
  }

  @Test
  void topKeysComeHottestFirst() {
    assertThat(rows(side(100, 30, 0, "a").topKeys(3, "k")))
        .containsExactly("[0,30]", "[null,7]", "[31,1]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"inner", "left", "right", "full", "semi", "anti"})
  void theManualJoinsGiveThePlainJoinsRows(String type) {
    DataFrame left = side(300, 200, 0, "salt");
    DataFrame right = side(280, 3, 5, "b");
    DataFrame plain = left.join(right, "k", type);
    for (DataFrame hot : List.of(left.topKeys(3, "k"), right.topKeys(40, "k"), left.limit(0))) {
      for (DataFrame manual :
          List.of(
              left.saltedJoin(right, KEY, type, hot, 400),
              left.hotKeyJoin(right, KEY, type, hot))) {
        assertThat(manual.columns()).isEqualTo(plain.columns());
        assertThat(sorted(manual)).isEqualTo(sorted(plain));
      }
    }
  }

  @Test
  void saltingCopiesOnlyTheHotKeysRows() {
    DataFrame left = side(3000, 2000, 0, "a");
    assertThat(ran(left.saltedJoin(side(1000, 2, 0, "b"), KEY, "left", left.topKeys(1, "k"), 8)))
        .contains("ShuffledHashJoin [k, salt]", "{1,014 rows");
  }

  @Test
  void aSaltedAggregationGivesThePlainOnesRows() {
    RelationalGroupedDataset groups =
        side(5000, 4000, 0, "a").withColumn("d", expr("decimal(a / 7)")).groupBy("k");
    Column[] more = {sum("a"), avg("a"), avg("d"), min("d"), max("a").plus(1)};
    DataFrame salted = groups.salted(16).agg(count("k"), more);
    assertThat(salted.schema().toString())
        .isEqualTo(groups.agg(count("k"), more).schema().toString());
    assertThat(sorted(salted)).isEqualTo(sorted(groups.agg(count("k"), more)));
    assertThat(salted.explainString()).contains("keys=[k, salt]");
    assertFails(
        ErrorCode.UNSUPPORTED,
        "cannot be salted",
        () -> groups.salted(4).agg(countDistinct(col("a"))));
  }

  @Test
  void aValidatedJoinNamesTheDuplicateKeyAndItsCount() {
    DataFrame many = side(100, 30, 0, "a");
    DataFrame one = side(100, 1, 0, "b");
    assertThat(sorted(many.join(one, "k", "full").validate(Cardinality.MANY_TO_ONE)))
        .isEqualTo(sorted(many.join(one, "k", "full")));
    assertThat(one.join(many, "k").validate(Cardinality.ONE_TO_MANY).count()).isEqualTo(93);
    assertFails(
        ErrorCode.DUPLICATE_KEY,
        "The left side of the join should have each key once, but has 30 rows with k = 0.",
        many.join(one, "k").validate(Cardinality.ONE_TO_ONE)::count);
    assertFails(
        ErrorCode.DUPLICATE_KEY,
        "right side",
        one.filter("k > 50").join(many, "k").validate(Cardinality.MANY_TO_ONE).filter("k > 60")
            ::count);
    assertFails(
        ErrorCode.DUPLICATE_KEY,
        "9 rows with k = NULL",
        many.join(one, many.col("k").eqNullSafe(one.col("k"))).validate(Cardinality.MANY_TO_ONE)
            ::count);
    assertFails(
        ErrorCode.INVALID_QUERY, "must follow a join", () -> one.validate(Cardinality.ONE_TO_ONE));
  }

  @Test
  void duplicatesAreDroppedTheSameWayWhateverTheirOrder() {
    DataFrame rows = weir.range(3000).selectExpr("id % 3 AS k", "id % 2 AS version", "id");
    for (DataFrame mixed : List.of(rows, rows.orderBy(desc("id")).cache(), rows.repartition(17))) {
      assertThat(sorted(mixed.dropDuplicates(KEY, desc("version"))))
          .containsExactly("[0,1,3]", "[1,1,1]", "[2,1,5]");
    }
  }
}
