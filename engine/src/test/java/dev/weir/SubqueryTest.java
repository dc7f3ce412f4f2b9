package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What the comparison with DuckDB cannot show, since the dialects differ or rows are not defined.
 */
class SubqueryTest extends EngineFixture {
  @BeforeEach
  void tables() {
    weir.sql(
        "create temp view l(k, v) as values (1, 10), (2, 20), (null, 30); create temp view r(k, w) as values (1, 1), (1, 2), (2, 0), (3, 5)");
  }

  @Test
  void severalRowsAreAnErrorOnlyWhereTheValueIsUsed() {
    assertThatThrownBy(() -> rows("select (select w from r where r.k = l.k) from l"))
        .hasMessageStartingWith("[TOO_MANY_ROWS]");
    assertThat(rows("select if(k = 1, -1, (select w from r where r.k = l.k)) from l"))
        .containsExactlyInAnyOrder("[-1]", "[0]", "[null]");
    assertThat(
            rows(
                "select v from l where k = 1 and exists (select 1 from r where r.k = l.k and 2 div w = 1)"))
        .containsExactly("[10]");
  }

  @Test
  void aSubqueryMayReadBothSidesOfAnOuterJoin() {
    assertThat(
            rows(
                "select v, w from l left join r on l.k = r.k and exists (select 1 from range(30) where id = v + w and id > 11)"))
        .containsExactlyInAnyOrder("[10,2]", "[20,0]", "[30,null]");
  }

  @Test
  void anAggregateOfOuterColumnsBelongsToTheOuterQuery() {
    assertThat(
            rows(
                "select k from r group by k having exists (select 1 from l where v = 10 * max(w))"))
        .containsExactly("[1]");
  }

  @Test
  void manySubqueriesDoNotMultiplyThePlan() {
    String items =
        IntStream.range(0, 40)
            .mapToObj(at -> "(select count(*) from r where w + " + at + " < v)")
            .collect(Collectors.joining(" + "));
    assertThat(rows("select " + items + " from l where k = 1")).containsExactly("[32]");
  }

  @Test
  void firstAndLastFollowTheOrderOfTheirInput() {
    assertThat(
            rows(
                "select first(id), last(id), first(nullif(id, 99999)), first(nullif(id, 99999), true) from (select * from range(100000) order by id desc)"))
        .containsExactly("[99999,0,null,99998]");
  }

  @Test
  void percentilesInterpolateOrPickAValue() {
    assertThat(
            rows(
                """
                select median(w), percentile(w, 0.25), percentile_approx(w, 0.5), median(distinct k), median(w) filter (where k > 9),
                  percentile_cont(0.25) within group (order by w desc), percentile_disc(0.25) within group (order by w desc)
                from r\
                """))
        .containsExactly("[1.5,0.75,1,2.0,null,2.75,5.0]");
    assertThat(rows("select median(w) over (partition by k) from r order by 1"))
        .containsExactly("[0.0]", "[1.5]", "[1.5]", "[5.0]");
  }

  @Test
  void aLateralSubqueryCanTakeTheOuterTablesColumns() {
    DataFrame frame = weir.sql("select * from l, lateral (select l.*, k + 1) where l.k = 2");
    assertThat(frame.columns())
        .containsExactly("k", "v", "k", "v", "(lateralAliasReference(k) + 1)");
    assertThat(weir.sql("select * from l, lateral (select k, k + 1)").columns())
        .containsExactly("k", "v", "k", "(outer(l.k) + 1)");
    assertThat(rows(frame)).containsExactly("[2,20,2,20,3]");
  }

  @Test
  void asASelectItemAnUnknownAnswerIsFalseForInAndForNotIn() {
    assertThat(rows("select v in (select k from l), v not in (select k from l) from l where k = 1"))
        .containsExactly("[false,false]");
  }

  @Test
  void anAliasComesBeforeAnOuterColumn() {
    assertThat(rows("select x from l, lateral (select 5 k, k + 1 x) where v = 10"))
        .containsExactly("[6]");
  }

  @Test
  void inIsNullWhereNullsLeaveTheAnswerOpen() {
    weir.sql(
        "CREATE OR REPLACE TEMP VIEW l AS VALUES (1), (4), (NULL) t(x); CREATE OR REPLACE TEMP VIEW r AS VALUES (4, 1), (NULL, 2) t(q, z)");
    assertThat(
            rows(
                "SELECT string(array(x IN (SELECT q FROM r), x NOT IN (SELECT q FROM r), x IN (SELECT q FROM r WHERE z > 5), x IN (SELECT q FROM r WHERE z <= x), (x, 2) IN (SELECT q, z FROM r))) FROM l ORDER BY x"))
        .containsExactly(
            "[[null, null, false, false, null]]",
            "[[null, null, false, false, null]]",
            "[[true, false, false, true, null]]");
    assertThat(rows("SELECT x FROM l WHERE (x IN (SELECT q FROM r)) = false")).isEmpty();
    assertThat(
            rows(
                "SELECT x FROM (SELECT x, x IN (SELECT q FROM r) AS found FROM l) WHERE NOT found"))
        .isEmpty();
    assertThat(
            weir.table("l")
                .withColumn("found", functions.expr("x IN (SELECT q FROM r)"))
                .filter("NOT found")
                .count())
        .isZero();
    assertThat(rows("SELECT x FROM l WHERE (x IN (SELECT q FROM r)) IS NULL ORDER BY x"))
        .containsExactly("[null]", "[1]");
  }

  /** Grouping the subquery for each outer value would take ten billion pairs. */
  @Test
  void anUnknownAnswerOfACorrelatedInIsFoundWithoutAProduct() {
    weir.conf().set("query.timeout", "60s");
    assertThat(
            rows(
                "SELECT count(nullif(a.id, -1) IN (SELECT nullif(b.id, -1) FROM range(100000) b WHERE b.id % 9 < a.id)) FROM range(100000) a"))
        .containsExactly("[100000]");
  }
}
