package dev.weir.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.WeirException;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnalysisTest extends PlanningFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          select K, b.v, cast(v as int), -k, k <> 1 from big b | K:int,v:bigint,v:int,(- k):int,(NOT (k = 1)):boolean
          select count(*), sum(distinct k), avg(1.5), round(avg(v)) from big | count(1):bigint,sum(DISTINCT k):bigint,avg(1.5):decimal(6,5),round(avg(v), 0):double
          select -2147483648, 2147483648, 1e1, 1y, 0.05, 'a' 'b', null | -2147483648:int,2147483648:bigint,10.0:double,1:tinyint,0.05:decimal(2,2),ab:string,NULL:void
          select case k when 1 then 2.0 else 3 end, k between 1 and 2 from big | CASE WHEN (k = 1) THEN 2.0 ELSE 3 END:decimal(11,1),between(k, 1, 2):boolean
          select *, small.* from big join small using (k) | k:int,v:bigint,s:string,name:string,k:int,name:string
          select * from big natural left semi join small | k:int,v:bigint,s:string
          with t(a) as (values 1, 2L) select a as end from t union select 1.5 order by 1 | end:decimal(21,1)
          select /* a /* b */ c */ date '2020-01-02' d, x'0a' -- e | d:date,X'0A':binary
          """)
  void columnsHaveSparksNamesAndTypes(String sql, String schema) {
    assertThat(analyze(sql).schema().simpleString()).isEqualTo("struct<" + schema + ">");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          select nmae from small | [UNKNOWN_COLUMN] line 1, column 8: There is no column `nmae`. Did you mean `name`?
          select 1 from smal | [UNKNOWN_TABLE] line 1, column 15: There is no table `smal`. Did you mean `small`?
          select k from big, small | [AMBIGUOUS_COLUMN] line 1, column 8: `k` could mean `big.k` or `small.k`.
          select suum(k) from big | [UNKNOWN_FUNCTION] line 1, column 8: There is no function `suum`. Did you mean `sum`?
          select k + true from big | [TYPE_MISMATCH] line 1, column 10: `(k + true)` needs numbers
          select 1 from big where k | [TYPE_MISMATCH] line 1, column 25:
          select k, v from big group by k | [INVALID_QUERY] line 1, column 11: `v` is neither grouped
          select sum(k) from big group by 1 | [INVALID_QUERY] line 1, column 33:
          select sum(max(k)) from big | [INVALID_QUERY] line 1, column 12: The aggregate `max(k)` cannot stand in another
          select distinct k from big order by v | [INVALID_QUERY] line 1, column 37: With DISTINCT
          select k from big order by 2 | [INVALID_QUERY] line 1, column 28: There is no select item 2
          select k from big limit -1 | [INVALID_ARGUMENT] line 1, column 25:
          select 1 union select 1, 2 | [INVALID_QUERY] line 1, column 10:
          select date '2021-02-30' | [INVALID_CAST] line 1, column 8: '2021-02-30' is not a valid date
          select k from big where | [SYNTAX_ERROR] line 1, column 24: The text ends too soon.
          select 'abc | [SYNTAX_ERROR] line 1, column 8: This quote is never closed.
          select k[0] from big | [TYPE_MISMATCH] line 1, column 8: `k[0]` needs an array
          select collation(k) from big | [UNSUPPORTED] line 1, column 8: The function `collation`
          """)
  void mistakesAreNamedAndPlaced(String sql, String message) {
    assertThatThrownBy(() -> plan(sql)).hasMessageStartingWith(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
"""
        with t ( a , b ) as ( values ( 1 , 'x' ) , ( 2 , null ) ) select /*+ broadcast ( t ) repartition ( 2 , a ) */ distinct a ,
        count ( distinct s ) + sum ( v ) , case when b like 'x%' then cast ( a as decimal ( 5 , 2 ) ) end from t left join big
        on a = k and not v in ( 1 , 2 ) where substring ( s , 1 ) is not null group by 1 , b having max ( v ) between 1 and 2
        union all select * , 1 , - 2 from range ( 3 ) order by 1 desc limit 5\
""",
"""
select k , rank ( ) over w , sum ( sum ( v ) ) over ( partition by s order by k range between 1 preceding and current row )
+ ( select median ( k ) filter ( where k > 1 ) from small where name = s ) from big group by rollup ( k , s )
having grouping ( k ) = 0 or exists ( select 1 from small x where x . k < max ( v ) ) window w as ( order by k desc ) order by all\
""",
"""
select b . k , first ( v ) ignore nulls over ( order by v rows 2 preceding ) , lag ( s , 1 ) over ( order by v ) from big b
left join lateral ( select name from small where k < v order by 1 limit 2 ) l on s like any ( name , 'x' ) where ( k , s ) not in
( select k , name from small except all select v , s from big c where c . k = b . k ) intersect select distinct k , 1 , null from small\
"""
      })
  @Tag("sweep")
  void mangledSqlIsPlannedOrRefusedWithACode(String text) {
    String[] words = text.split("\\s+");
    assertThat(plan(String.join(" ", words)).root().schema().size()).isEqualTo(3);
    Random random = new Random(3);
    for (int round = 0; round < 3000; round++) {
      String[] mangled = words.clone();
      mangled[random.nextInt(words.length)] =
          random.nextInt(4) == 0 ? "" : words[random.nextInt(words.length)];
      String sql = String.join(" ", mangled);
      if (sql.startsWith("desc")) {
        continue;
      }
      try {
        plan(sql);
      } catch (WeirException e) {
        assertThat(e.getMessage()).as(sql).containsPattern("^\\[\\w+] line 1, column \\d+: ");
      }
    }
  }

  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }

  @Test
  @Tag("sweep")
  void flatListsMayBeLong() {
    assertThat(shape("select k from big where " + list(50_000, " or ", at -> "k = " + at)))
        .startsWith("big[k] where");
    assertThat(
            shape("select k from big where k in (" + list(50_000, ", ", Integer::toString) + ")"))
        .startsWith("big[k] where");
    assertThat(plan(list(20_000, " union all ", at -> "select " + at)).root().inputs())
        .hasSize(20_000);
    assertThat(
            plan("select " + list(10_000, ", ", at -> "k + " + at) + " from big")
                .root()
                .schema()
                .size())
        .isEqualTo(10_000);
  }

  @Test
  void nestingIsAllowedUpToItsLimit() {
    List<IntFunction<String>> nested =
        List.of(
            depth -> "select " + "abs(".repeat(depth) + "k" + ")".repeat(depth) + " from big",
            depth -> "select k" + " + k".repeat(depth) + " from big",
            depth -> "select " + "not ".repeat(depth) + "true",
            depth -> "select " + "(select ".repeat(depth) + "1" + ")".repeat(depth),
            depth -> "select " + "(".repeat(depth) + "1" + ")".repeat(depth),
            depth ->
                "select k + 1 k from (".repeat(depth)
                    + "table big"
                    + ") where k > 0".repeat(depth));
    for (IntFunction<String> sql : nested) {
      assertThat(plan(sql.apply(500)).root().schema().size()).isEqualTo(1);
      assertThatThrownBy(() -> plan(sql.apply(501))).hasMessageContaining("more than 500 deep");
      assertThatThrownBy(() -> plan(sql.apply(200_000))).hasMessageStartingWith("[LIMIT_EXCEEDED]");
    }
  }

  @Test
  @Tag("sweep")
  void whatWouldGrowWithoutBoundIsRefused() {
    for (String sql :
        List.of(
            "with t0 as (table big), "
                + list(
                    60,
                    ", ",
                    at -> "t%d as (table t%d union all table t%d)".formatted(at + 1, at, at))
                + " table t60",
            "select "
                + "(".repeat(60)
                + "k > 0"
                + " between true and true)".repeat(60)
                + " from big",
            "select 1 from " + list(5000, ", ", at -> "range(1)"),
            "select " + list(10_001, ", ", at -> "1"),
            "select 1 in (" + "1,".repeat(8_000_000) + "1)",
            "select 1 from big group by cube(" + list(13, ", ", at -> "k + " + at) + ")",
            "select k from big where k"
                + " not in (select k from big where k".repeat(40)
                + " > 0"
                + ")".repeat(40),
            " ".repeat(17 << 20))) {
      assertThatThrownBy(() -> plan(sql)).hasMessageStartingWith("[LIMIT_EXCEEDED]");
    }
  }

  @Test
  void textThatOutgrowsTheParsersCacheIsStillRead() {
    Random random = new Random(1);
    IntFunction<String> term =
        _ -> {
          int depth = random.nextInt(12);
          return list(
                  depth,
                  "",
                  _ -> List.of("abs(", "(1 + ", "coalesce(k, ", "-(").get(random.nextInt(4)))
              + "k"
              + ")".repeat(depth);
        };
    assertThat(
            plan("select ((select greatest(" + list(1_000, ", ", term) + ") from small) + 1)")
                .root()
                .schema()
                .size())
        .isEqualTo(1);
  }
}
