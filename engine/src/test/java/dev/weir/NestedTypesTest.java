package dev.weir;

import static dev.weir.functions.col;
import static dev.weir.functions.collect_list;
import static dev.weir.functions.explode;
import static dev.weir.functions.sort_array;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.sql.Struct;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NestedTypesTest extends OutputFixture {
  /**
   * Values that share prefixes, with nulls and empties at every level, and escaped bytes. DuckDB
   * sorts nulls inside a value last, so {@code c} has none.
   */
  private static final String AWKWARD =
      """
      SELECT range AS id,
        if(h % 11 = 0, NULL, [h % 3 - 1, nullif(h % 4, 0) * -256, h % 2][1 : h % 7 % 4]) AS a,
        if(h % 13 = 0, NULL, {'t': repeat(chr((h % 3)::INT), h % 5 * 4), 'd': nullif(h % 7, 3) / 2 - 1,
          'l': [['x'], [], ['', 'y']][1 : h % 4]}) AS s,
        if(h % 5 = 0, NULL, MAP {'k': h % 9, 'j' || h % 2: NULL}) AS m,
        if(h % 17 = 0, NULL, {'t': repeat(chr((h % 3)::INT), h % 4), 'l': [h % 5 / 2 - 1, -h % 7][1 : h % 11 % 3]}) AS c
      FROM (SELECT range, (hash(range) >> 8)::BIGINT AS h FROM range(500))\
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          array(1, 2.5, NULL)                                    | [1.0, 2.5, null]
          named_struct('a', 1, 'b', array('x'))                  | {1, [x]}
          map('a', 1, 'b', NULL)                                 | {a -> 1, b -> null}
          array(array(1), array(2, 3))[1][0]                     | 2
          array(named_struct('a', 1), named_struct('a', 2)).a    | [1, 2]
          map(1, 'x')[2]                                         | null
          element_at(array(1, 2, 3), -1)                         | 3
          try_element_at(array(1), 2)                            | null
          array_contains(array(1, NULL), 2)                      | null
          array_position(array('a', 'b'), 'b')                   | 2
          sort_array(array(2, NULL, -1), false)                  | [2, -1, null]
          array_distinct(array(1, NULL, 1, NULL))                | [1, null]
          array_max(array('b', NULL, 'ab'))                      | b
          array_join(split('a,b,,', ','), '-')                   | a-b--
          split('a1b22c', '[0-9]+', 2)                           | [a, b22c]
          concat(array(1), array(), array(2.5))                  | [1.0, 2.5]
          sequence(5, 1, -2)                                     | [5, 3, 1]
          sequence(DATE '2024-02-28', DATE '2024-03-01')         | [2024-02-28, 2024-02-29, 2024-03-01]
          size(map_keys(map(1, 2, 3, 4)))                        | 2
          array(1) < array(1, NULL)                              | true
          array(1, 2) IN (array(1), array(1, 2))                 | true
          coalesce(NULL, array(1), array(2.5))                   | [1.0]
          CAST(array('1', NULL) AS ARRAY<INT>)                   | [1, null]
          CAST(struct(array(1)) AS STRUCT<x: ARRAY<DOUBLE>>).x   | [1.0]
          """)
  void functionsGiveSparksAnswers(String expression, String expected) {
    assertThat(rows("SELECT CAST(" + expression + " AS STRING)"))
        .containsExactly("[" + expected + "]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT a FROM z ORDER BY a, i                                    | [-0.0, 1.0];[0.0, 1.0];[-0.0, 2.0]
          SELECT s FROM z WHERE i = 1                                      | {-0.0, [-0.0, 1.0]}
          SELECT count(*) FROM z GROUP BY s ORDER BY s                     | 2;1
          SELECT count(DISTINCT a) + size(collect_set(s)) FROM z           | 4
          SELECT y.a FROM z x JOIN z y ON x.a = y.a AND x.i = 2 ORDER BY y.i | [-0.0, 1.0];[0.0, 1.0]
          SELECT count(*) FROM z WHERE a IN (array(0D, 1D), array(5D))     | 2
          SELECT count(*) FROM z WHERE a IN (SELECT a FROM z WHERE i = 2)  | 2
          SELECT count(*) FROM (SELECT a FROM z EXCEPT SELECT array(0D, 1D)) | 1
          SELECT count(*) OVER (PARTITION BY a) FROM z ORDER BY i          | 2;2;1
          SELECT rank() OVER (ORDER BY s) FROM z ORDER BY i                | 1;1;3
          SELECT max(a)[1] + max_by(i, a) FROM z                           | 5.0
          SELECT greatest(a, array(0D, 1.5D))[1] FROM z WHERE i = 3        | 2.0
          SELECT sort_array(collect_list(a)) FROM z WHERE i > 1            | [[0.0, 1.0], [-0.0, 2.0]]
          SELECT array_max(collect_list(a)) FROM z                         | [-0.0, 2.0]
          SELECT size(array_distinct(collect_list(a))) FROM z              | 2
          SELECT array_contains(array(a), array(0D, 2D)) FROM z WHERE i = 3 | true
          SELECT map(a, -0D)[array(0D, 2D)] FROM z WHERE i = 3             | -0.0
          SELECT count(DISTINCT hash(a)) FROM z                            | 2
          """)
  void aNestedZeroKeepsItsSignAndEqualsTheOther(String query, String expected) {
    weir.sql(
            """
            SELECT i, a, named_struct('f', CAST(a[0] AS FLOAT), 'a', a) AS s
            FROM VALUES (1, array(-0D, 1D)), (2, array(0D, 1D)), (3, array(-0D, 2D)) t(i, a)
            """)
        .write()
        .parquet(path("zeros"));
    weir.read().parquet(path("zeros")).createOrReplaceTempView("z");
    assertThat(weir.sql(query).collectAsList().stream().map(row -> row.getText(0)))
        .containsExactly(expected.split(";", -1));
  }

  /** Lists of plain values are read from Parquet by a path of their own. */
  @ParameterizedTest
  @CsvSource({
    "1024, id * 3 + e",
    "1024, 'IF((id + e) % 700 = 0, NULL, CAST(e AS DECIMAL(30, 2)))'",
    "3, 'IF((id + e) % 3 = 0, NULL, e % 2 = 0)'",
    "1024, 'repeat(chr(id % 3), CAST(IF(id = 50 AND e < 9, 60000, (id + e) % 40) AS INT))'",
    "64, 'IF(e = 2, NULL, concat(id, \" a string that is not inline \", e))'"
  })
  @Tag("sweep")
  void listsFromParquetExplodeAsOthersDo(int batchRows, String element) {
    weir.sql(
            """
            SELECT id, CASE WHEN id > 1000 AND id %% 11 = 0 THEN NULL WHEN id > 1000 AND id %% 13 = 0 THEN array()
                       ELSE collect_list(named_struct('v', %s)).v END AS l
            FROM range(2000) LATERAL VIEW explode(sequence(0, IF(id %% 500 = 50, 3000, id %% 10))) AS e GROUP BY id
            """
                .formatted(element))
        .cache()
        .createOrReplaceTempView("made");
    weir.table("made").write().parquet(path("lists"));
    weir.read().parquet(path("lists")).createOrReplaceTempView("stored");
    weir.conf().set("testing.batch.rows", Integer.toString(batchRows));
    for (String query :
        List.of(
            "SELECT * FROM %s ORDER BY id",
            "SELECT id, posexplode(l) FROM %s ORDER BY 1, 2",
            "SELECT id, size(l), posexplode_outer(l) FROM %s WHERE id %% 3 = 1 ORDER BY 1, 3",
            "SELECT t.id, r.id, posexplode_outer(l) FROM %s t JOIN range(3) r ON t.id %% 2 <= r.id ORDER BY 1, 2, 3")) {
      assertThat(weir.sql(query.formatted("stored")).collectAsList())
          .isEqualTo(weir.sql(query.formatted("made")).collectAsList());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT array(1)[1]",
        "SELECT element_at(array(1), 0)",
        "SELECT map(1, 1, 1, 2)",
        "SELECT map(NULL, 1)",
        "SELECT sequence(1, 5, -1)",
        "SELECT sequence(1, 2000000000)",
        "SELECT struct(1 AS a).b",
        "SELECT array(1) + 1",
        "SELECT sum(array(1))",
        "SELECT upper(array(1))",
        "SELECT CAST('x' AS ARRAY<INT>)",
        "SELECT CAST(X'01' AS ARRAY<INT>)",
        "SELECT CAST(array(1) AS BINARY)",
        "SELECT array(1) = 'x'",
        "SELECT array(1) UNION ALL SELECT X'01'",
        "SELECT DISTINCT map(id, 1) FROM range(2)",
        "SELECT id FROM range(2) ORDER BY map(id, 1)",
        "SELECT explode(1)",
        "SELECT 1 + explode(array(1))",
        "SELECT id FROM range(2) WHERE explode(array(true))",
        "SELECT count(*) OVER (ORDER BY array(id) RANGE 1 PRECEDING) FROM range(2)"
      })
  void mistakesAreCodedErrors(String sql) {
    assertThatThrownBy(() -> rows(sql))
        .isInstanceOf(WeirException.class)
        .hasMessageNotContaining("INTERNAL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT a, count(*) n, min(c) lo, max(c) hi FROM t GROUP BY a |
          SELECT DISTINCT s FROM t |
          SELECT count(DISTINCT a) n, count(DISTINCT s) o FROM t |
          SELECT id, m, rank() OVER (ORDER BY c.l) r, rank() OVER (ORDER BY c DESC) q FROM t |
          SELECT id, lag(m) OVER w p, max(c) OVER w x FROM t WINDOW w AS (PARTITION BY s ORDER BY id) |
          SELECT * FROM t ORDER BY c DESC, id LIMIT 70 |
          SELECT x.id, y.m FROM t x FULL JOIN t y ON x.a = y.a AND x.s = y.s |
          SELECT a FROM t WHERE id < 99 EXCEPT SELECT a FROM t WHERE id > 480 |
          SELECT id, s.t, s.l FROM t WHERE s.d > 0 |
          SELECT id, m['k'] k FROM t |
          SELECT id, explode(a) e FROM t | SELECT id, unnest(a) FROM t
          SELECT id, e FROM t LATERAL VIEW OUTER explode(a) v AS e | SELECT id, e FROM t LEFT JOIN unnest(a) v(e) ON true
          SELECT id, e FROM t LATERAL VIEW explode(s.l) v AS l LATERAL VIEW explode(l) AS e WHERE e > '' | SELECT id, e FROM t, unnest(flatten(s.l)) v(e) WHERE e > ''
          SELECT id, explode(m) FROM t | SELECT id, unnest(map_keys(m)), unnest(map_values(m)) FROM t
          SELECT posexplode(a) FROM t | SELECT unnest(range(len(a))), unnest(a) FROM t
          SELECT id, (SELECT sum(e) FROM explode(a) v(e)) n FROM t | SELECT id, list_sum(a) FROM t
          SELECT a, sort_array(collect_list(id)) l, sort_array(collect_set(s.t)) u FROM t GROUP BY a | SELECT a, list(id ORDER BY id), list_sort(list_distinct(list(s.t))) FROM t GROUP BY a
          """)
  void queriesAgreeWithDuckDbEvenWhenAllSpills(String sql, String inDuck) throws Exception {
    String input = path("t.parquet");
    duck("COPY (" + AWKWARD + ") TO '" + input + "'");
    weir.read().parquet(input).createOrReplaceTempView("t");
    weir.sql(sql).write().parquet(path("plain"));
    beHarsh();
    weir.table("t").repartition(3).cache().createOrReplaceTempView("t");
    weir.sql(sql).write().parquet(path("harsh"));
    try (DuckDb duck = new DuckDb()) {
      duck.execute("CREATE VIEW t AS FROM '" + input + "'");
      for (String output : List.of("plain", "harsh")) {
        assertSameRows(
            duck, inDuck == null ? sql : inDuck, "FROM '" + path(output) + "/*.parquet'");
      }
    }
  }

  private static void assertSameRows(DuckDb duck, String one, String other) throws Exception {
    assertThat(duck.rows("FROM ((%s) EXCEPT ALL (%s)) LIMIT 3".formatted(one, other))).isEmpty();
    assertThat(duck.rows("FROM ((%s) EXCEPT ALL (%s)) LIMIT 3".formatted(other, one))).isEmpty();
  }

  @Test
  void publicFilesSurviveAWriteAndARead() throws Exception {
    try (Stream<Path> files = Files.list(outsideData("parquet"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".parquet")).toList()) {
        DataFrame read = weir.read().parquet(file.toString());
        if (read.schema().fields().stream().anyMatch(field -> field.dataType().kind().isNested())) {
          read.write().mode("overwrite").parquet(path("copy"));
          assertThat(rows(weir.read().parquet(path("copy")))).as("%s", file).isEqualTo(rows(read));
          read.write().mode("overwrite").json(path("json"));
          assertThat(rows(weir.read().schema(read.schema()).json(path("json"))))
              .as("%s", file)
              .isEqualTo(rows(read));
        }
      }
    }
  }

  @Test
  void listsOfManyPagesAreReadByDuckDb() throws Exception {
    weir.sql(
            "SELECT id, sequence(0, id % 40) a, split(repeat('ab,', CAST(id % 9 AS INT)) || id, ',') s FROM range(200000)")
        .write()
        .parquet(path("out"));
    String totals =
        "SELECT count(*), sum(e * id), max(s) = max(s) FROM (SELECT id, s, %s(a) e FROM %s) t";
    assertThat(rows(totals.formatted("explode", "parquet.`" + path("out") + "`")))
        .isEqualTo(duck(totals.formatted("unnest", "'" + path("out") + "/*.parquet'")));
  }

  @Test
  void saltingGivesThePlainJoinsRows() {
    weir.sql("SELECT id, if(id % 10 < 8, 1, id % 50) k FROM range(5000)")
        .createOrReplaceTempView("large");
    weir.sql("SELECT id k, concat('n', id) name FROM range(40)").createOrReplaceTempView("small");
    shuffleThroughFiles();
    String salted =
        """
        SELECT id, name FROM (SELECT *, pmod(hash(id), 8) salt FROM large)
        JOIN (SELECT *, explode(sequence(0, 7)) salt FROM small) USING (k, salt)\
        """;
    assertThat(sorted(weir.sql(salted)))
        .isEqualTo(sorted(weir.sql("SELECT id, name FROM large JOIN small USING (k)")))
        .isNotEmpty();
  }

  @Test
  void onlyTheFieldsThatAreUsedAreRead() throws Exception {
    weir.sql("SELECT named_struct('n', id % 2, 'wide', xxhash64(id)) s FROM range(100000)")
        .orderBy("s.n")
        .write()
        .option("compression", "gzip")
        .parquet(path("out"));
    Path file = files().getLast();
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, bytes.length / 4, bytes.length / 2, (byte) -1);
    Files.write(file, bytes);
    DataFrame read = weir.read().parquet(path("out"));
    assertThat(rows(read.selectExpr("sum(s.n)"))).containsExactly("[50000]");
    assertFails(ErrorCode.MALFORMED_FILE, () -> rows(read.selectExpr("max(s)")), "`s`");
  }

  @Test
  void jdbcGivesArraysMapsAndStructs() throws Exception {
    try (Connection connection = weir.dataSource().getConnection();
        Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery("SELECT array(1, NULL), map('k', 2), struct(3, 'x')")) {
      assertThat(result.next()).isTrue();
      assertThat((Object[]) result.getArray(1).getArray()).containsExactly(1, null);
      assertThat(result.getObject(2)).isEqualTo(Map.of("k", 2));
      assertThat(((Struct) result.getObject(3)).getAttributes()).containsExactly(3, "x");
    }
  }

  record Line(String item, int count) {}

  record Order(long id, List<Line> lines, Map<String, Double> notes, Line best) {}

  @Test
  void recordsNest() {
    List<Order> orders =
        List.of(
            new Order(
                1, List.of(new Line("a", 2), new Line("b", 3)), Map.of("x", 0.5), new Line("b", 3)),
            new Order(2, List.of(), Map.of(), null));
    DataFrame frame = weir.createDataFrame(orders, Order.class);
    ColumnBatch batch = ColumnBatch.of(Order.class);
    batch.addAll(orders, Order.class);
    assertThat(batch.toList(Order.class)).isEqualTo(orders);
    Row first = frame.first();
    assertThat(first.<Row>getList(1).getLast().getString(0)).isEqualTo("b");
    assertThat(first.getJavaMap(2)).isEqualTo(Map.of("x", 0.5));
    assertThat(first.getStruct(3).getInt(1)).isEqualTo(3);
    DataFrame items =
        frame
            .withColumn("line", explode(col("lines")))
            .groupBy("id")
            .agg(sort_array(collect_list(col("line").getField("item"))));
    assertThat(items.first().getList(1)).containsExactly("a", "b");
  }
}
