package dev.weir.stress;

import static dev.weir.functions.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.Window;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The order that a query asks for reaches the functions that see one: in memory, spilled and on a
 * cluster.
 */
@Tag("sweep")
class AskedOrderTest {
  /** Each user has these many events, and {@code t} scrambles the order in which they are read. */
  private static final int EVENTS = 20;

  @ParameterizedTest
  @ValueSource(strings = {"16m", "512m"})
  void onOneMachine(String memory) {
    try (Weir weir = Weir.builder().memory(memory).threads(3).open()) {
      check(weir, events(weir, 12_000), 12_000);
    }
  }

  @Test
  void onACluster(@TempDir Path folder) {
    try (InProcessCluster cluster = new InProcessCluster(3);
        Weir weir = cluster.open(16)) {
      String path = folder.resolve("events").toString();
      events(weir, 60).write().option("maxRecordsPerFile", 100).parquet(path);
      weir.conf().set("testing.task.rows", 100);
      check(weir, weir.read().parquet(path), 60);
      assertThat(cluster.launched).hasSizeGreaterThan(50);
    }
  }

  private static DataFrame events(Weir weir, int users) {
    return weir.range((long) users * EVENTS)
        .selectExpr("id % " + users + " AS u", "id div " + users + " * 7 % " + EVENTS + " AS t");
  }

  private static void check(Weir weir, DataFrame events, int users) {
    events.createOrReplaceTempView("events");
    DataFrame sorted = events.orderBy(desc("t"));
    List<DataFrame> inputs =
        List.of(
            sorted,
            events.repartition(5, col("u")).sortWithinPartitions(desc("t")),
            events.orderBy(desc("t")).cache(),
            sorted.filter("t >= (SELECT min(t) FROM events) AND u IN (SELECT u FROM events)"),
            events
                .withColumn("n", row_number().over(Window.partitionBy("u").orderBy(desc("t"))))
                .filter("n > 0"));
    for (DataFrame input : inputs) {
      assertAll(input.dropDuplicates("u"), "t = 19", users);
      assertAll(
          input
              .groupBy("u")
              .agg(
                  collect_list("t").as("all"),
                  first("t").as("first"),
                  last("t").as("last"),
                  median(col("t"))),
          "`all` = sequence(19L, 0L) AND first = 19 AND last = 0",
          users);
      assertAll(
          input.withColumn("first", first("t").over(Window.partitionBy("u"))),
          "first = 19",
          users * EVENTS);
    }
    assertAll(
        sorted.agg(expr("collect_list(DISTINCT t)").as("all")), "`all` = sequence(19L, 0L)", 1);
    assertAll(
        sorted
            .groupBy(expr("u % 3"))
            .agg(
                expr("collect_list(DISTINCT t div 2) FILTER (WHERE t < 19 AND t > 1)").as("all"),
                median(col("t"))),
        "`all` = sequence(9L, 1L)",
        3);
    assertAll(
        sorted.filter("u < 2").agg(collect_list(expr("map('t', t / 2)")).as("all")),
        "`all`[1].t = 9.5 AND `all`[2].t = 9 AND `all`[39].t = 0",
        1);
    assertAll(
        weir.sql(
            "SELECT (SELECT collect_list(t) FROM (SELECT t FROM events WHERE u = id ORDER BY t)) AS `all` FROM range(50)"),
        "`all` = sequence(0L, 19L)",
        50);
  }

  private static void assertAll(DataFrame result, String condition, int rows) {
    assertThat(result.selectExpr("count(*)", "count_if(" + condition + ")").first())
        .as(condition + " of " + List.of(result.columns()))
        .hasToString("[" + rows + "," + rows + "]");
  }
}
