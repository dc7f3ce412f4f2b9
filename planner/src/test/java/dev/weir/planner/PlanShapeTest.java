package dev.weir.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.types.StructField;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlanShapeTest extends PlanningFixture {
  @Test
  void filtersReachTheScansAndUnreadColumnsAreDropped() {
    assertThat(shape("select name from big b, small s where b.k = s.k and v > 1 + 2 and name < s"))
        .isEqualTo(
            "INNER BROADCAST right on 1 if (name < s)(big[k, v, s] where (v > 3), small[k, name])");
    assertThat(shape("select count(*), count(v) from big order by 1"))
        .isEqualTo("Sort(Aggregate(big[]))");
    assertThat(
            shape("select * from (select k, sum(v) t from big group by k) where k = 1 and t = 2"))
        .isEqualTo("Aggregate(big[k, v] where (k = 1)) where (sum(v) = 2)");
    assertThat(
            shape("select k from (select k, s from big union all select * from small) where k < 5"))
        .isEqualTo("Union(big[k] where (k < 5), small[k] where (k < 5))");
  }

  @Test
  void aConditionThatCanFailSeesOnlyTheRowsThatReachIt() {
    assertThat(shape("select v from big join small using (k) where 1 div v = 1"))
        .isEqualTo("INNER BROADCAST right on 1 if ((1 div v) = 1)(big[k, v], small[k])");
    assertThat(shape("select v from (select v, v + 1 w from big) where w > 1 and 1 div v = 1"))
        .isEqualTo("big[v] where ((w > 1) AND ((1 div v) = 1))");
  }

  @Test
  void outerJoinsKeepTheirPaddedRowsUnlessAFilterDropsThem() {
    assertThat(
            shape(
                "select v from big b left join small s on b.k = s.k and v = 1 and name = 'a' where s.k is null"))
        .isEqualTo(
            "LEFT_OUTER BROADCAST right on 1 if (v = 1)(big[k, v], small[k, name] where (name = 'a')) where (k IS NULL)");
    assertThat(shape("select v from big b full join small s on b.k = s.k where v = 1"))
        .isEqualTo("LEFT_OUTER BROADCAST right on 1(big[k, v] where (v = 1), small[k])");
    assertThat(
            plan("select v, small.k from big full join small using (k)").root().schema().fields())
        .allMatch(StructField::nullable);
  }

  @Test
  void theSmallerOrTheHintedSideIsBuilt() {
    assertThat(shape("select 1 from small join big using (k)"))
        .startsWith("INNER BROADCAST left on 1");
    assertThat(shape("select 1 from big a join big b on a.k + 1 = b.k and b.s <=> a.s"))
        .startsWith("INNER SHUFFLE right on 2");
    settings = settings.with("broadcast.threshold", "-1");
    assertThat(shape("select 1 from small join big using (k)")).startsWith("INNER SHUFFLE left");
    assertThat(shape("select /*+ broadcast(b) */ 1 from small join big b using (k)"))
        .startsWith("INNER BROADCAST_HINTED right");
  }

  @Test
  void sortsDoOnlyWhatIsSeen() {
    assertThat(shape("select v + 1 from big order by k limit 3")).isEqualTo("Top3(big[k, v])");
    assertThat(shape("select k from big order by k limit 3 offset 2"))
        .isEqualTo("Limit(Top5(big[k]))");
    assertThat(shape("select max(k) from (select * from big order by s)"))
        .isEqualTo("Aggregate(big[k])");
  }

  @Test
  void distinctAggregatesBecomeTwoAggregations() {
    assertThat(shape("select count(distinct v), sum(distinct v) from big group by k"))
        .isEqualTo("Aggregate(Aggregate(big[k, v]))");
    assertThat(shape("select count(distinct v), count(*) from big"))
        .isEqualTo("Aggregate(Aggregate(big[v]))");
    assertThat(shape("select count(distinct v), count(distinct k) from big"))
        .isEqualTo("Aggregate(Aggregate(Expand(big[k, v])))");
  }

  @Test
  void conditionsAreInferredAcrossKeysAndFromBranches() {
    assertThat(shape("select v from big b, small s where b.k = s.k and s.k < 5"))
        .isEqualTo("INNER BROADCAST right on 1(big[k, v] where (k < 5), small[k] where (k < 5))");
    assertThat(
            shape(
                "select v from big b, small s where (b.k = s.k and v = 1 and name = 'a') or (b.k = s.k and v = 2)"))
        .startsWith("INNER BROADCAST right on 1 if")
        .contains("big[k, v] where ((v = 1) OR (v = 2)), small[k, name])");
  }

  @Test
  void joinsAreOrderedToAvoidProductsAndLargeResults() {
    assertThat(
            shape(
                "select 1 from big a, big b, small s where a.v = b.v and b.k = s.k and name = 'x'"))
        .containsPattern("big\\[v], INNER BROADCAST right on 1\\(big\\[k, v], small");
    String chain =
        IntStream.range(1, 30)
            .mapToObj(at -> " join big t%d on t%d.v = t%d.k".formatted(at, at - 1, at))
            .collect(Collectors.joining());
    assertThat(shape("select 1 from big t0" + chain)).doesNotContain("on 0");
  }

  @Test
  void subqueriesBecomeKeyedJoins() {
    assertThat(
            shape(
                "select name from small s where not exists (select 1 from big b where b.k = s.k)"))
        .isEqualTo("LEFT_ANTI BROADCAST left on 1(small[k, name], big[k])");
    assertThat(
            shape("select name from small s where k < (select max(v) from big b where b.k = s.k)"))
        .startsWith("INNER BROADCAST left on 1")
        .endsWith("Aggregate(big[k, v]))");
    assertThat(
            shape(
                "select 1 from range(1000000) a join range(2000000) b using (id) where a.id in (select * from range(9))"))
        .contains("(LEFT_SEMI BROADCAST right on 1(Range(), Range()), Range())");
  }

  @Test
  void aTopPerGroupLimitsItsWindow() {
    assertThat(
            nodes(
                plan("select * from (select k, rank() over (partition by s order by v) r from big) where r < 4")
                    .root()))
        .anyMatch(
            node -> node.operation() instanceof Operation.Window window && window.rankLimit() == 3);
  }

  @Test
  void repeatedWorkIsDoneOnce() {
    assertThat(
            nodes(plan("select sum(v * v), sum(v * v + 1) from big").root())
                .map(node -> node.operation().toString()))
        .filteredOn(text -> text.contains("function=*"))
        .singleElement()
        .asString()
        .containsOnlyOnce("function=*");
    assertThat(
            plan("with t as (select k, sum(v) a, min(v) b from big group by k) select k from t where a = (select max(b) from t)")
                .tables())
        .hasSize(1);
  }

  @Test
  void conditionsShowThatColumnsHaveNoNulls() {
    assertThat(
            plan("select b.k, s from big b join small using (k) where s > 'a'")
                .root()
                .schema()
                .fields())
        .noneMatch(StructField::nullable);
  }

  private static Stream<PlanNode> nodes(PlanNode root) {
    return Stream.concat(Stream.of(root), root.inputs().stream().flatMap(PlanShapeTest::nodes));
  }
}
