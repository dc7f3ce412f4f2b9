package dev.weir.stress;

import static dev.weir.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.BatchCursor;
import dev.weir.ColumnBatch;
import dev.weir.DataFrame;
import dev.weir.MapPartitionsFunction;
import dev.weir.PreparedQuery;
import dev.weir.Row;
import dev.weir.Weir;
import dev.weir.core.Sizes;
import dev.weir.formats.output.Trees;
import dev.weir.profile.Operator;
import dev.weir.profile.Profile;
import dev.weir.runtime.distributed.TaskRunner;
import dev.weir.testing.SkewCases;
import dev.weir.types.DataTypes;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What runs on a cluster gives what one machine gives, though every task runs twice. */
@Tag("sweep")
class ClusterTest {
  private static final int ROWS = 20_000;

  @TempDir Path folder;
  private final InProcessCluster cluster = new InProcessCluster(2);
  private final Weir spread = cluster.open(1000);
  private final Weir alone = Sql.open("memory", "64m");

  @BeforeEach
  void writeTable() {
    table(
        "t",
        ("SELECT id, id %% 7 AS g, concat('a longer text ', hash(id) %% 500) AS s, id / 3 AS d,"
                + " array(id, id + 1) AS a FROM range(%d)")
            .formatted(ROWS));
  }

  private void table(String name, String sql) {
    String path = folder.resolve(name).toString();
    alone.sql(sql).write().mode("overwrite").option("maxRecordsPerFile", ROWS / 8).parquet(path);
    Stream.of(alone, spread)
        .forEach(weir -> weir.read().parquet(path).createOrReplaceTempView(name));
  }

  @AfterEach
  void close() {
    alone.close();
    spread.close();
    cluster.close();
    assertThat(cluster.shuffles).isEmpty();
  }

  private void assertSame(Function<Weir, Object> question) {
    cluster.launched.clear();
    assertThat(question.apply(spread)).isEqualTo(question.apply(alone));
    assertThat(cluster.launched).isNotEmpty();
  }

  private static List<String> sorted(DataFrame rows) {
    return rows.collectAsList().stream().map(Row::toString).sorted().toList();
  }

  private Operator operator(String name) {
    return Sql.report(spread).profile().operators().stream()
        .filter(operator -> operator.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t",
        "SELECT id, rand(7), monotonically_increasing_id() FROM t",
        "SELECT id, rand(7) FROM range(100000) WHERE id % 999 = 0",
        "SELECT id FROM range(9223372036854775807, -9223372036854775807, -92233720368547) WHERE id % 1001 = 0",
        "SELECT s, id FROM t ORDER BY s DESC, id",
        "SELECT id FROM t WHERE g = 3 LIMIT 4 OFFSET 2000",
        "SELECT id FROM t ORDER BY s, id LIMIT 10",
        "SELECT g, min(s), max_by(s, id), sort_array(collect_list(id)), approx_count_distinct(s), round(stddev(d), 3) FROM t GROUP BY g ORDER BY g",
        "SELECT id, explode(a) FROM t WHERE a <> array(1L, 2L)",
        "SELECT k, to_json(transform(sort_array(collect_list(e)), x -> map(x.s, filter(x.a, n -> n % 2 = k % 2)))) FROM (SELECT id % 900 AS k, from_json(to_json(struct(a, s)), 'a ARRAY<BIGINT>, s STRING') AS e FROM t WHERE exists(a, n -> n % 7 > g)) GROUP BY k ORDER BY k",
        "SELECT id, sum(g) OVER (ORDER BY id), lag(s) OVER (PARTITION BY g ORDER BY id) FROM t ORDER BY id",
        "SELECT /*+ MERGE(u) */ t.id, u.s FROM t JOIN t u ON t.id = u.id + 5 ORDER BY 1",
        "WITH c AS (SELECT s, count(*) AS n FROM t GROUP BY s) SELECT * FROM c WHERE n = (SELECT max(n) FROM c) ORDER BY s",
        "SELECT count(*), min(s) FROM t WHERE id < 0 OR g > 8",
        "SELECT count(*), sum(u.id) FROM t FULL JOIN (SELECT * FROM t WHERE id < 9) u ON t.id < u.id",
        "SELECT count(*), count(u.id), sum(t.id - u.id) FROM t LEFT JOIN t u ON t.id BETWEEN u.id * 2 AND u.id * 2 + u.g - 3",
        "SELECT count(*), count(t.id), count(u.id) FROM t FULL JOIN t u ON t.g = u.g AND t.d > u.d + 1 AND t.d < u.d + 5",
        "SELECT count(*), sum(u.id) FROM t RIGHT JOIN t u ON t.id = u.id * 2 OR t.d = u.id",
        "SELECT count(*), sum(u.id) FROM t ASOF JOIN t u ON t.s = u.s AND t.id > u.id TOLERANCE 300",
        "SELECT id FROM t WHERE g = 1 UNION ALL SELECT 5 UNION ALL SELECT id FROM range(70000) WHERE id % 99 = 0"
      })
  void givesTheSameRowsInTheSameOrder(String sql) {
    assertSame(weir -> Sql.rows(weir, sql));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hot", "null", "zipf"})
  void skewChangesNoAnswer(String draw) {
    table("fact", SkewCases.fact(draw, ROWS));
    table("dim", SkewCases.dim(ROWS));
    spread.conf().set("broadcast.threshold", "-1");
    SkewCases.QUERIES.forEach(sql -> assertSame(weir -> Sql.rows(weir, sql)));
  }

  @Test
  void tasksComputeInTheSessionsZone() {
    Stream.of(alone, spread).forEach(weir -> weir.sql("SET TIME ZONE 'America/Los_Angeles'"));
    assertSame(weir ->
        Sql.rows(
            weir,
            """
            SELECT hour(at), max(string(at + INTERVAL 1 DAY)), max(to_json(struct(at))), sum(at - TIMESTAMP '1970-01-01')
            FROM (SELECT timestamp_seconds(id * 4001) AS at FROM t) GROUP BY 1 ORDER BY 1\
            """));
  }

  @Test
  void cutsAHotPartitionAndMergesSmallOnes() {
    table("fact", SkewCases.fact("hot", ROWS));
    table("dim", SkewCases.dim(ROWS));
    spread.conf().set("broadcast.threshold", "-1");
    spread.conf().set("shuffle.partitions", "200");
    Sql.rows(spread, SkewCases.QUERIES.getFirst());
    Operator.Measured join = operator("ShuffledHashJoin").measured();
    assertThat(join.hotPartitions()).isEqualTo(1);
    assertThat(join.tasks()).isBetween(4L, 10L);
    assertThat(join.hotKeys()).isNotEmpty();

    for (String sql : SkewCases.QUERIES.subList(1, 6)) {
      Sql.rows(spread, sql);
      assertThat(operator("ShuffledHashJoin").measured().hotPartitions()).as(sql).isEqualTo(1);
    }
    spread.table("fact").orderBy("k").write().parquet(folder.resolve("sorted").toString());
    assertThat(Sql.report(spread).profile().stages().getLast().taskRows().max())
        .isLessThan(ROWS / 2);

    spread.conf().set("adaptive.skew", "false");
    Sql.rows(spread, SkewCases.QUERIES.getFirst());
    assertThat(operator("ShuffledHashJoin").measured().hotPartitions()).isZero();
  }

  @Test
  void eachExecutorBuildsABroadcastOnceAndItsLimitHolds() {
    String sql = "SELECT /*+ BROADCAST(u) */ count(*), max(u.s) FROM t JOIN t u ON t.id = u.id * 2";
    assertSame(weir -> Sql.rows(weir, sql));
    assertThat(cluster.launched.getLast().tasks()).hasSizeGreaterThan(2);
    assertThat(cluster.executors).extracting(TaskRunner::tablesBuilt).containsOnly(1L);

    spread.conf().set("broadcast.limit", "100k");
    assertSame(weir -> Sql.rows(weir, sql));
    assertThat(operator("ShuffledHashJoin").measured().change()).contains("past broadcast.limit");
    spread.conf().set("broadcast.overflow", "fail");
    assertThatThrownBy(() -> Sql.rows(spread, sql)).hasMessageContaining("[BROADCAST_LIMIT]");
  }

  @Test
  void theProfileCountsEachTaskOnce() {
    Sql.rows(spread, "SELECT s, count(*) FROM t WHERE g = 0 GROUP BY s");
    Profile profile = Sql.report(spread).profile();
    assertThat(operator("Scan").measured().rows()).isEqualTo(ROWS);
    assertThat(operator("Filter").measured().rows()).isEqualTo(Math.ceilDiv(ROWS, 7));
    assertThat(profile.stages().getFirst().rowsIn()).isEqualTo(ROWS);
    assertThat(profile.stages().getFirst().tasks()).hasSize(4);
    assertThat(Sql.report(spread).toHtml()).contains("HashAggregate");
    assertThat(profile.rows()).isEqualTo(alone.sql("SELECT DISTINCT s FROM t WHERE g = 0").count());
  }

  @Test
  void partitionsAreThoseOfOneMachine() {
    assertSame(weir -> Arrays.toString(weir.table("t").repartition(13, "s").partitionSizes()));
    assertSame(
        weir -> Arrays.toString(weir.table("t").repartition(12, "s").coalesce(5).partitionSizes()));
    assertSame(weir ->
        weir.table("t")
            .repartition(3, "g")
            .union(weir.table("t").repartition(4, "s"))
            .sortWithinPartitions("id")
            .selectExpr("spark_partition_id()", "id")
            .collectAsList());
    assertSame(weir ->
        sorted(
            weir.table("t")
                .repartition(8, "id")
                .join(weir.table("t").repartition(8, "id"), "id")
                .groupBy("id")
                .count()));
    assertThat(spread.table("t").repartition(5).partitionSizes()).containsOnly(ROWS / 5);
    assertThat(Arrays.stream(spread.table("t").repartitionByRange(4, "s").partitionSizes()))
        .hasSize(4)
        .allMatch(rows -> rows > ROWS / 5);
    assertThat(Arrays.stream(spread.table("t").rebalance(col("g").lt(6)).partitionSizes()))
        .allMatch(rows -> rows < ROWS / 2);
  }

  @Test
  void mapPartitionsSeesEachPartitionOnce() {
    MapPartitionsFunction counting =
        batches -> {
          long[] rows = {0};
          batches.forEachRemaining(batch -> rows[0] += batch.size());
          ColumnBatch count = ColumnBatch.of("n BIGINT");
          count.add(rows[0]).endRow();
          return List.of(count).iterator();
        };
    assertSame(weir ->
        weir.table("t").repartition(20, "g").mapPartitions(counting, "n BIGINT").collectAsList());
  }

  @Test
  void roundRobinAndRandomValuesSurviveRetries() {
    DataFrame partitioned =
        spread.table("t").repartition(5, "s").selectExpr("id", "uuid() AS u").repartition(7);
    assertThat(
            partitioned
                .selectExpr("count(DISTINCT id)", "count(DISTINCT u)", "count(*)")
                .first()
                .toString())
        .isEqualTo("[%d,%<d,%<d]".formatted(ROWS));
    assertThat(Sql.report(spread).profile().retries()).isZero();
  }

  @Test
  void attemptsAgreeHoweverMuchEachSpills() {
    cluster.crowded = true;
    spread.conf().set("testing.task.rows", "100000");
    String sql =
        "SELECT count(*), max(n) FROM (SELECT row_number() OVER (PARTITION BY id % 5 ORDER BY id % 9) AS n, s FROM"
            + " (SELECT DISTINCT id, repeat(CAST(id AS STRING), 60) AS s FROM range(200000)) a) b WHERE s <> CAST(n AS STRING)";
    assertThat(Sql.rows(spread, sql)).isEqualTo("[200000,40000]");
    assertThat(Sql.report(spread).bytesSpilled()).isPositive();
    assertThat(Sql.report(spread).profile().retries()).isZero();
  }

  @Test
  void preparedQueriesCursorsAndJdbcRunThere() {
    assertSame(weir -> {
      try (PreparedQuery query =
          weir.prepare("SELECT count(*) FROM t JOIN t u USING (id) WHERE u.g = ?")) {
        return IntStream.of(1, 1, 8).mapToObj(group -> query.run(group).getLong(0, 0)).toList();
      }
    });
    assertSame(weir -> {
      try (BatchCursor cursor = weir.table("t").cursor()) {
        return cursor.next() ? cursor.batch().getRow(5) : "";
      }
    });
    assertSame(weir -> {
      try (Connection connection = weir.dataSource().getConnection();
          ResultSet rows =
              connection.createStatement().executeQuery("SELECT sum(id) FROM range(99999)")) {
        return rows.next() ? rows.getLong(1) : -1;
      } catch (SQLException e) {
        throw new AssertionError(e);
      }
    });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k.id, t.s FROM k JOIN t USING (id) WHERE k.g = 3 ORDER BY k.id",
        "SELECT t.id, k.s FROM t JOIN k USING (id) WHERE t.id < 9 ORDER BY t.id",
        "SELECT * FROM (SELECT id FROM k ORDER BY id DESC LIMIT 5) JOIN t USING (id) ORDER BY id"
      })
  void aLiveTableIsReadAtItsVersion(String sql) {
    for (Weir weir : List.of(alone, spread)) {
      weir.sql("CREATE TABLE k (id BIGINT PRIMARY KEY, g BIGINT, s STRING)");
      weir.sql("CREATE INDEX by_g ON k (g)");
      weir.sql("INSERT INTO k SELECT id, g, s FROM t");
      weir.sql("DELETE FROM k WHERE id IN (SELECT id FROM t WHERE id % 5 = 4)");
      weir.sql(
          "MERGE INTO k USING t ON k.id = t.id WHEN MATCHED AND t.g = 1 THEN UPDATE SET g = 3");
    }
    assertSame(weir -> weir.sql(sql).collectAsList());
  }

  @Test
  void confinedSqlReachesNoFileSystemOfTheClusters() {
    cluster.paths.clear();
    try (Weir tenant = spread.newReadOnlySession(Map.of("files.roots", folder.toString()))) {
      assertThatThrownBy(() -> tenant.sql("SELECT * FROM parquet.`other://place/t`"))
          .hasMessageContaining("[ACCESS_DENIED]");
      assertThat(tenant.sql("SELECT * FROM parquet.`" + folder.resolve("t") + "`").count())
          .isEqualTo(ROWS);
    }
    assertThat(cluster.paths).isEmpty();
  }

  @Test
  void attemptsThatDifferAreNeverMixed() {
    spread
        .udf()
        .register(
            "clock",
            (Function<Long, Long> & Serializable) _ -> System.nanoTime(),
            DataTypes.LongType);
    assertThatThrownBy(() -> Sql.rows(spread, "SELECT count(DISTINCT clock(id)) FROM t"))
        .hasMessageContaining("A task that ran twice gave different rows");
  }

  @Test
  void refusesByNameBeforeAnyJob() {
    spread.udf().register("twice", LongUnaryOperator.class, x -> 2 * x);
    assertThatThrownBy(() -> Sql.rows(spread, "SELECT twice(sum(id)) FROM t GROUP BY s"))
        .hasMessageContaining("[UNSUPPORTED] The function `twice` cannot run on a cluster");
    Object unsendable = new Object();
    assertThatThrownBy(() ->
            spread
                .table("t")
                .mapPartitions(
                    rows -> unsendable.equals(rows) ? null : rows, spread.table("t").schema())
                .count())
        .hasMessageContaining("mapPartitions cannot run on a cluster, since java.lang.Object");
    spread.sql("CACHE TABLE held AS SELECT id FROM range(1000)");
    spread.conf().set("broadcast.limit", "1k");
    assertThatThrownBy(() -> Sql.rows(spread, "SELECT count(*) FROM t JOIN held USING (id)"))
        .hasMessageContaining("`cached held` cannot be read on a cluster");
    assertThat(cluster.launched).isEmpty();
  }

  @Test
  void aCacheStaysOnTheClusterUntilItIsDropped() throws IOException {
    DataFrame cached = spread.table("t").repartition(4, "s").cache();
    DataFrame sorted = cached.select("s", "id").orderBy("s", "id").cache();
    assertThat(sorted.count()).isEqualTo(ROWS);
    List<Row> expected = alone.table("t").select("id").orderBy("s", "id").collectAsList();
    long[] sizes = alone.table("t").repartition(4, "s").partitionSizes();
    Trees.delete(folder.resolve("t"));
    assertThat(cached.partitionSizes()).isEqualTo(sizes);
    assertThat(spread.metrics().memoryUsed()).isLessThan(Sizes.MIB);
    cached.unpersist();
    assertThat(sorted.select("id").collectAsList()).isEqualTo(expected);
    sorted.unpersist();
    assertThat(cluster.shuffles).isEmpty();
    spread.range(100_000).cache().count();
    assertThat(cluster.shuffles).isNotEmpty();
  }

  @Test
  void aLoopOverFewRowsIsShared() {
    String sql =
        "SELECT count(*) FROM (SELECT * FROM t LIMIT 900) a JOIN (SELECT * FROM t LIMIT 800) b ON a.id < b.id";
    assertSame(weir -> Sql.rows(weir, sql));
    assertThat(cluster.launched.getLast().tasks()).hasSize(4);
  }

  @Test
  void errorsKeepTheirCodes() {
    assertThatThrownBy(() -> Sql.rows(spread, "SELECT sum(1 / (id - 19000)) FROM t"))
        .hasMessageContaining("[DIVIDE_BY_ZERO]");
    assertThatThrownBy(() -> Sql.rows(spread, "SELECT (SELECT id FROM t)"))
        .hasMessageContaining("[TOO_MANY_ROWS]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "json"})
  void writesOnceAndReadsBack(String format) throws IOException {
    Path out = folder.resolve("out").resolve(format);
    DataFrame rows = spread.table("t").select("id", "s", "g");
    rows.write().format(format).partitionBy("g").save(out.toString());
    rows.where("g = 2")
        .write()
        .format(format)
        .mode("overwrite")
        .partitionBy("g")
        .save(out.toString());
    rows.where("id < 0")
        .write()
        .format(format)
        .mode("append")
        .partitionBy("g")
        .save(out.toString());
    assertThat(sorted(spread.read().format(format).load(out.toString()))).isEqualTo(sorted(rows));
    try (Stream<Path> left = Files.list(out.getParent())) {
      assertThat(left).containsExactly(out);
    }

    rows.orderBy("s", "id").write().format(format).save(out + "-sorted");
    assertThat(spread.read().format(format).load(out + "-sorted").select("s").collectAsList())
        .isEqualTo(rows.select("s").orderBy("s").collectAsList());
    rows.where("s = ''").write().parquet(out + "-empty");
    assertThat(Path.of(out + "-empty").toFile().list()).hasSize(1);
  }

  @Test
  void bucketsJoinInPlace() {
    String path = folder.resolve("buckets").toString();
    spread.table("t").write().bucketBy(8, "id").parquet(path);
    assertSame(weir ->
        sorted(weir.read().parquet(path).join(weir.read().parquet(path).select("id"), "id")));
    assertThat(Sql.report(spread).profile().operators())
        .allMatch(each -> each.measured().partitions().isEmpty());
  }

  @Test
  void aLargeCsvFileIsCut() {
    String path = folder.resolve("one.csv").toString();
    alone
        .sql("SELECT id, concat('two\nlines ', id) AS s FROM range(150000)")
        .write()
        .option("singleFile", true)
        .csv(path);
    assertSame(
        weir -> weir.read().csv(path).selectExpr("count(*)", "sum(id)", "max(s)").collectAsList());
    assertThat(cluster.launched.getFirst().tasks()).hasSizeGreaterThan(2);
  }
}
