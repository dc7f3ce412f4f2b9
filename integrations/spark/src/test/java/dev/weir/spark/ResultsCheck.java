package dev.weir.spark;

import static dev.weir.spark.Application.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ColumnBatch;
import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.profile.Profile;
import dev.weir.profile.Task;
import dev.weir.testing.SkewCases;
import dev.weir.testing.Tpch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The cluster gives the rows that one machine gives. */
class ResultsCheck {
  final Weir cluster = Application.onCluster();
  final Weir embedded = Application.embedded();

  @AfterEach
  void close() {
    cluster.close();
    embedded.close();
  }

  private void assertSame(String sql) {
    try (Events events = new Events()) {
      assertThat(rows(cluster.sql(sql))).as(sql).isEqualTo(rows(embedded.sql(sql)));
      assertThat(events.soFar().tasks).as("Spark's tasks for " + sql).isNotEmpty();
      assertThat(profile().retries()).isZero();
    }
  }

  private Profile profile() {
    return cluster.lastQuery().orElseThrow().profile();
  }

  @Test
  void tpch() throws IOException, SQLException {
    Path folder = Application.tpch(Application.SCALE);
    Application.addTpch(cluster, folder);
    Application.addTpch(embedded, folder);
    for (int query = 1; query <= Tpch.QUERIES; query++) {
      assertSame(Tpch.query(query));
    }
  }

  @Test
  void skew() {
    cluster.conf().set("broadcast.threshold", "-1");
    for (String draw : SkewCases.DRAWS.keySet()) {
      Application.addSkewed(embedded, cluster, draw);
      SkewCases.QUERIES.forEach(this::assertSame);
    }
  }

  @Test
  void rangeDisjunctiveAndAsOfJoins() {
    String sides =
        "WITH t AS (SELECT id, id % 7 AS k, id * 7919 % 200000 AS x FROM range(200000)) SELECT count(*), sum(a.id), sum(b.id) FROM t a ";
    Stream.of(
            "JOIN t b ON a.x BETWEEN b.x - 2 AND b.x + 2",
            "FULL JOIN t b ON a.k = b.k AND a.x > b.x AND a.x < b.x + 9",
            "LEFT JOIN t b ON a.x = b.id * 2 OR a.id = b.x * 3",
            "ASOF LEFT JOIN t b ON a.k = b.k AND a.x > b.x TOLERANCE 7")
        .forEach(join -> assertSame(sides + join));
  }

  /** Past 200 partitions Spark writes a shuffle in another way. */
  @Test
  void manyPartitionsAndALargeResult() {
    Function<Weir, DataFrame> partitioned =
        weir ->
            weir.range(1_000_000)
                .selectExpr("id", "sha1(CAST(id AS STRING)) AS s")
                .repartition(1000, "s");
    assertThat(partitioned.apply(cluster).partitionSizes())
        .isEqualTo(partitioned.apply(embedded).partitionSizes());
    ColumnBatch sorted = partitioned.apply(cluster).orderBy("id").collectBatch();
    assertThat(IntStream.range(0, 1_000_000).filter(row -> sorted.getLong(row, 0) != row))
        .isEmpty();
  }

  @Test
  void bothExecutorsShareAHotKeyAndOneProfile() {
    cluster.conf().set("broadcast.threshold", "-1");
    Application.addSkewed(embedded, cluster, "hot");
    assertSame(SkewCases.QUERIES.getFirst());
    Profile profile = profile();
    assertThat(profile.operators())
        .filteredOn(operator -> operator.name().equals("ShuffledHashJoin"))
        .singleElement()
        .satisfies(join -> {
          assertThat(join.measured().hotPartitions()).isEqualTo(1);
          assertThat(join.measured().rows()).isEqualTo(Application.SKEWED_ROWS);
          var tasks = profile.stages().get(join.stage() - 1).tasks();
          assertThat(tasks).allMatch(task -> task.rowsIn() < Application.SKEWED_ROWS / 2);
          assertThat(tasks.stream().map(Task::worker).distinct()).hasSizeGreaterThan(1);
        });
  }
}
