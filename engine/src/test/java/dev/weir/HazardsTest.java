package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.ValueSource;

/** Kinds of fault that other engines have shipped in keys, joins and aggregates. */
@org.junit.jupiter.params.ParameterizedClass
@ValueSource(booleans = {false, true})
class HazardsTest extends EngineFixture {
  @org.junit.jupiter.params.Parameter boolean harsh;

  @BeforeEach
  void configure() {
    if (harsh) {
      beHarsh();
    }
  }

  private void doubles(String name, double... values) {
    weir.createDataFrame(Arrays.stream(values).mapToObj(RowFactory::create).toList(), "d double")
        .createOrReplaceTempView(name);
  }

  @Test
  void zeroesAreOneKeyAndSoAreNaNs() {
    doubles("l", 0.0, Double.NaN);
    doubles("r", -0.0, Double.longBitsToDouble(0xFFF8_0000_0000_0123L));
    String both = " from (table l union all table r)";
    assertThat(rows("select count(*) from l join r using (d)")).containsExactly("[2]");
    assertThat(rows("select count(*)" + both + " group by d")).containsExactly("[2]", "[2]");
    assertThat(rows("select count(*) over (partition by d)" + both))
        .containsExactly("[2]", "[2]", "[2]", "[2]");
    assertThat(rows("table l except all table r")).isEmpty();
  }

  @Test
  void stringsOfAKeyDoNotRunTogether() {
    assertThat(
            rows(
                "select count(*) from values ('x', 'yz'), ('xy', 'z'), ('xyz', '') t(a, b) group by a, b"))
        .containsExactly("[1]", "[1]", "[1]");
  }

  @Test
  void notInSeesANullInAnyPartition() {
    String query =
        "select x from values 5, 6, null l(x) where x not in (select /*+ repartition(4) */ y from values 6, null r(y) where ";
    assertThat(rows(query + "true)")).isEmpty();
    assertThat(rows(query + "y = 6)")).containsExactly("[5]");
    assertThat(rows(query + "y = 7)")).containsExactlyInAnyOrder("[5]", "[6]", "[null]");
  }

  @Test
  void aFullJoinPadsBothRowsWhenItsResidualIsNull() {
    assertThat(
            rows(
                "select * from values (1, 3) l(k, a) full join values (1, cast(null as int)) r(k, b) on l.k = r.k and a < b"))
        .containsExactlyInAnyOrder("[1,3,null,null]", "[null,null,1,null]");
  }

  @Test
  void aJoinWithNoKeyGivesEveryPair() {
    weir.conf().set("testing.batch.rows", 3);
    assertThat(rows("select * from range(1, 11) l join range(11, 21) r on l.id < r.id"))
        .hasSize(100)
        .doesNotHaveDuplicates();
  }

  @Test
  void aDecimalSumOverflowsRatherThanWraps() {
    for (String hint : List.of("", "/*+ repartition(5) */")) {
      assertThatThrownBy(() ->
              rows(
                  "select sum(v) from (select "
                      + hint
                      + " cast(9000000000000000000 + id * 0 as decimal(38,18)) v from range(25))"))
          .hasMessageStartingWith("[ARITHMETIC_OVERFLOW]");
    }
  }

  @Test
  void aQueryUsedTwiceGivesTheSameRows() {
    assertThat(
            rows(
                "with t as (select id, rand() r from range(300)) select count(*) from t a join t b on a.id = b.id and a.r = b.r"))
        .containsExactly("[300]");
    DataFrame some = weir.range(400).repartition(7).limit(50);
    assertThat(some.select("id").except(some.filter("id >= 0")).count()).isZero();
    DataFrame drawn = weir.range(300).filter("rand() < 0.5");
    assertThat(drawn.exceptAll(drawn).union(drawn.filter("id < 0")).count()).isZero();
    assertThat(rows("select count(*) from (select rand() r, r s from range(50)) where r = s"))
        .containsExactly("[50]");
  }
}
