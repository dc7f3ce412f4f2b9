package dev.weir;

import static dev.weir.functions.col;
import static dev.weir.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.types.ArrayType;
import dev.weir.types.DataTypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Nested values in each place that holds them as columns, lambdas in Java, and the limits of both.
 */
class NestedColumnsTest extends EngineFixture {
  private static final String EVENTS =
      """
      SELECT id, if(id % 11 = 0, null, named_struct('n', id, 'name', 'a rather long name ' || id % 7,
          'inner', if(id % 3 = 0, null, named_struct('tags', array_repeat('t' || id, int(id % 3)))))) AS who,
        if(id % 13 = 0, null, transform(sequence(0, int(id % 5)), x -> nullif(x * id, 4))) AS nums,
        filter(transform(sequence(1, 3), x -> named_struct('k', 'key ' || x, 'v', array_repeat(x, x - 1))), e -> id > 1500) AS items,
        map('a', id, 'b' || id, null) AS notes
      FROM range(3000)\
      """;

  private static final List<String> QUERIES =
      List.of(
          "SELECT * FROM %s",
          "SELECT * FROM (SELECT * FROM %s ORDER BY id LIMIT 700 OFFSET 1234)",
          "SELECT who.inner.tags, items.v, notes['a'] FROM %s WHERE who.n % 7 = 1 OR who IS NULL",
          "SELECT id, who.name FROM %s WHERE who.n > 1000 AND who.N <> 1200 AND id % 2 = 0 AND who.n <= 2500",
          "SELECT count(*) FROM %s a LEFT JOIN %s b ON a.id = b.id + 5 WHERE b.who.n < 40 OR a.id < 0",
          "SELECT count(who), count(nums), count(who.inner), max(who.name), max(nums) FROM %s",
          "SELECT id, e.k, explode_outer(e.v) FROM %s LATERAL VIEW OUTER explode(items) AS e WHERE id % 9 = 0",
          "SELECT to_json(who), aggregate(nums, id, (t, x) -> t + coalesce(x, who.n)) FROM %s",
          "SELECT a.items, b.who FROM %s a LEFT JOIN %s b ON a.id = b.who.n + 5");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "cache,false",
    "cache,true",
    "parquet,false",
    "parquet,true",
    "json,false",
    "json,true"
  })
  void storedValuesAnswerAsComputedOnesDo(String place, boolean harsh) {
    DataFrame events = weir.sql(EVENTS);
    events.createOrReplaceTempView("computed");
    List<List<String>> expected = answers("computed");
    if (harsh) {
      weir.conf().set("testing.batch.rows", 7);
      weir.conf().set("testing.expression.bytes", 1);
      shuffleThroughFiles();
    }
    if (place.equals("cache")) {
      weir.sql(EVENTS).cache().createOrReplaceTempView("stored");
    } else {
      String path = folder.resolve("events").toString();
      events.write().format(place).save(path);
      weir.read()
          .schema(events.schema())
          .format(place)
          .load(path)
          .createOrReplaceTempView("stored");
    }
    assertThat(answers("stored")).isEqualTo(expected);
  }

  private List<List<String>> answers(String view) {
    return QUERIES.stream().map(sql -> sorted(weir.sql(sql.replace("%s", view)))).toList();
  }

  @Test
  void aCachedTableSpillsItsNestedColumnsAndLongRows() {
    weir.close();
    weir = Weir.builder().memory("32m").threads(2).open();
    String sql =
        "SELECT id, transform(sequence(0, if(id % 50000 = 0, 30000, 9)), x -> 'a string that is long ' || x * id) AS a FROM range(150000)";
    String sums = "sum(hash(a))";
    List<String> expected = rows(weir.sql(sql).selectExpr(sums));
    assertThat(rows(weir.sql(sql).cache().selectExpr(sums))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "size(filter(a, x -> x < longest(a))); 1200",
        "aggregate(a, 0L, (s, x) -> s + longest(a) - id); 361200",
        "aggregate(a, 0L, (s, x) -> s + array(longest(a), longest(a))[int(x % 2)] - id); 361200",
        "array_sort(a, (x, y) -> int(abs(x - longest(a)) - abs(y - longest(a))))[0]; 1206"
      })
  void whatReadsNoParameterIsNotComputedForEachElement(String value, long sum) {
    AtomicInteger calls = new AtomicInteger();
    weir.udf()
        .register(
            "longest",
            (List<Long> all) -> {
              calls.incrementAndGet();
              return all.getLast();
            },
            DataTypes.LongType);
    assertThat(
            rows(
                "SELECT sum(%s) FROM (SELECT id, sequence(id, id + 300) AS a FROM range(4))"
                    .formatted(value)))
        .containsExactly("[" + sum + "]");
    assertThat(calls.get()).isLessThan(50);
  }

  /** Each is compared with the same value from a column, or with a part that reads a parameter. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "transform(nums, x -> x - array_max(nums)); transform(nums, x -> x - most)",
        "transform(nums, x -> reverse(nums)); transform(nums, x -> reverse(if(x < 0, null, nums)))",
        "transform(nums, x -> x || array_join(who.inner.tags, who.name)); transform(nums, x -> x || array_join(who.inner.tags, if(x < 0, '', who.name)))",
        "transform(nums, x -> if(x > 9000, nums[4], 0)); transform(nums, x -> if(x > 9000, nums[sign(x)::int * 4], 0))",
        "transform(nums, x -> filter(nums, y -> y + array_max(nums) > array_min(array(x, id)))); transform(nums, x -> filter(nums, y -> y + most > least(x, id)))",
        "exists(nums, x -> x * 4 = aggregate(nums, 0L, (s, y) -> greatest(s, y))); exists(nums, x -> x * 4 = most)",
        "aggregate(nums, 0L, (s, x) -> s + array_max(nums)); aggregate(nums, 0L, (s, x) -> s + most)",
        "aggregate(sequence(0, 9), 0L, (s, i) -> s + if((id + i) % 3 = 0, nvl(array_max(nums), 7), 1)); aggregate(sequence(0, 9), 0L, (s, i) -> s + if((id + i) % 3 = 0, nvl(most, 7), 1))",
        "aggregate(sequence(0, 9), '', (s, i) -> concat_ws('', s, get(reverse(who.inner.tags), i % 2))); aggregate(sequence(0, 9), '', (s, i) -> concat_ws('', s, get(reverse(if(i < 0, null, who.inner.tags)), i % 2)))",
        "aggregate(sequence(0, 4), 0L, (s, i) -> s + sequence(id, id + 2000)[i]); 5 * id + 10",
        "array_sort(sequence(id, id + 9), (x, y) -> int(x % nvl(size(nums) + 2, 3) - y % nvl(size(nums) + 2, 3))); array_sort(sequence(id, id + 9), (x, y) -> int(x % nvl(size(if(x < 0, null, nums)) + 2, 3) - y % nvl(size(if(y < 0, null, nums)) + 2, 3)))",
        "transform_values(notes, (k, v) -> map_keys(notes)[1]); transform_values(notes, (k, v) -> 'b' || id)"
      })
  void whatIsComputedOnceForARowHasItsValue(String once, String plain) {
    String sql =
        "SELECT %s FROM (SELECT *, array_max(nums) AS most FROM (%s) WHERE id < 2200 OR id %% 5 = 4)";
    assertThat(sorted(weir.sql(sql.formatted(once, EVENTS))))
        .isEqualTo(sorted(weir.sql(sql.formatted(plain, EVENTS))));
  }

  @Test
  void theHelpersOfLambdasCannotBeCalled() {
    for (String name : List.of("once for a row", "sort with comparator")) {
      assertFails(ErrorCode.UNKNOWN_FUNCTION, name, () -> rows("SELECT `" + name + "`(1, 2)"));
    }
  }

  @Test
  void aFilterOnAFieldSkipsRowGroups() {
    String path = folder.resolve("sorted").toString();
    weir.sql("SELECT named_struct('a', named_struct('n', id), 's', 'x') AS s FROM range(1000000)")
        .write()
        .parquet(path);
    try (RowIterator rows = weir.read().parquet(path).where("s.a.n = 777777").toLocalIterator()) {
      assertThat(rows.next()).hasToString("[{{777777}, x}]");
      assertThat(rows.hasNext()).isFalse();
      assertThat(rows.report().profile().operators())
          .allMatch(step -> step.measured().rows() < 100_000);
    }
  }

  @Test
  void javaHasLambdasStructEditsAndNestedFunctions() {
    weir.udf()
        .register(
            "lengths",
            (List<String> words) -> words.stream().map(String::length).toList(),
            new ArrayType(DataTypes.IntegerType));
    DataFrame one =
        weir.sql(
            "SELECT 10 AS k, array(1, 2, 3) AS a, named_struct('x', 1, 'y', named_struct('z', 2, 'w', 3)) AS s");
    assertThat(
            rows(one.select(
                        functions.transform(
                            col("a"), x -> functions.filter(col("a"), y -> y.lt(x))),
                        functions.aggregate(col("a"), col("k"), Column::plus),
                        col("s").withField("y.z", lit("new")).dropFields("x", "y.w"),
                        functions.expr("lengths(array('a', 'abc'))"))
                    .selectExpr("to_json(array(struct(*)))"))
                .getFirst())
        .contains("[[],[1],[1,2]]", ":16,", "{\"y\":{\"z\":\"new\"}}", "[1,3]");
  }

  @Test
  @Timeout(20)
  void whatIsTooDeepOrTooLargeIsRefused() throws IOException {
    weir.close();
    weir = Weir.builder().memory("32m").threads(2).open();
    String deep = "'{\"a\":' || repeat('[', 1000000)";
    for (String call :
        List.of("from_json(%s, 'b INT')", "get_json_object(%s, '$.b')", "schema_of_json(%s)")) {
      assertFails(ErrorCode.LIMIT_EXCEEDED, "1,000", () -> rows("SELECT " + call.formatted(deep)));
    }
    Path file = Files.writeString(folder.resolve("deep.json"), "{\"a\":" + "[".repeat(1_000_000));
    assertFails(
        ErrorCode.LIMIT_EXCEEDED,
        "1,000",
        () -> weir.read().schema("b INT").json(file.toString()).count());
    for (String large :
        List.of(
            "transform(a, x -> a)",
            "transform(a, x -> transform(a, y -> x + y))",
            "transform(a, x -> repeat('x', x))",
            "aggregate(a, array(1), (t, x) -> concat(t, t))",
            "aggregate(a, 'x', (t, x) -> t || t)")) {
      assertFails(
          ErrorCode.LIMIT_EXCEEDED,
          "",
          () ->
              rows(
                  "SELECT "
                      + large
                      + " FROM (SELECT sequence(1, 50000 + int(id)) AS a FROM range(2))"));
    }
  }

  @Test
  void sequencesStepByIntervals() {
    assertThat(
            rows(
                weir.sql(
                    """
                    SELECT string(sequence(DATE '2020-01-31', DATE '2020-04-29', INTERVAL 1 MONTH)),
                      string(sequence(DATE '2020-01-15', DATE '2020-01-01', INTERVAL -7 DAYS)),
                      string(sequence(TIMESTAMP '2020-01-01 00:00:00', TIMESTAMP '2020-01-01 02:00:00', INTERVAL 90 MINUTES))
                    """)))
        .containsExactly(
            "[[2020-01-31, 2020-02-29, 2020-03-31],[2020-01-15, 2020-01-08, 2020-01-01],[2020-01-01 00:00:00, 2020-01-01 01:30:00]]");
  }

  @Test
  void jsonKeysAreSortedAtEveryDepthIfAsked() {
    assertThat(
            rows(
                weir.sql(
                    "SELECT to_json(named_struct('b', map('y', map(9, 1, 10, 2), 'x', map(), 'xx', NULL), 'a', 1), map('sortKeys', 'true'))")))
        .containsExactly("[{\"a\":1,\"b\":{\"x\":{},\"xx\":null,\"y\":{\"10\":2,\"9\":1}}}]");
  }
}
