package dev.weir.spark;

import static dev.weir.spark.Application.SPARK;
import static dev.weir.spark.Application.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.DataFrame;
import dev.weir.Weir;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Rows pass between Spark's Datasets and Weir's DataFrames unchanged. */
class DatasetsCheck {
  private static final String EVERY_TYPE =
      """
      SELECT id, id % 2 = 0 AS b, CAST(id % 100 AS TINYINT) AS t, CAST(id AS SMALLINT) AS sm,
        CAST(-id AS INT) AS i, CAST(id / 8 AS FLOAT) AS f, nullif(id, 7) / 4 AS d,
        CAST(id / 4 AS DECIMAL(10, 2)) AS small, CAST(id AS DECIMAL(38, 10)) AS large,
        nullif(repeat('é', CAST(id % 20 AS INT)), 'é') AS s, unhex(hex(id)) AS bytes,
        date_add(DATE '1500-01-01', CAST(id * 99 AS INT)) AS day, timestamp_seconds(id * 99999) AS at,
        CAST(timestamp_seconds(-id) AS TIMESTAMP_NTZ) AS local, NULL AS nothing,
        array(id, NULL) AS list, map('k', array(CAST(id AS DECIMAL(20, 1)))) AS pairs,
        named_struct('a', id, 'b', named_struct('c', DATE '2024-02-29', 'd', 'x')) AS nested
      FROM range(3000)
      """;

  private final Weir weir = Application.onCluster();

  @AfterEach
  void close() {
    weir.close();
  }

  @Test
  void everyTypeGoesBothWays() {
    assertThat(
            rows(
                WeirSpark.fromDataset(weir, SPARK.sql(EVERY_TYPE))
                    .selectExpr("CAST(struct(*) AS STRING)")))
        .isEqualTo(rows(weir.sql(EVERY_TYPE).selectExpr("CAST(struct(*) AS STRING)")));
    Dataset<Row> converted = WeirSpark.toDataset(weir.sql(EVERY_TYPE));
    assertThat(converted.schema().catalogString())
        .isEqualTo(SPARK.sql(EVERY_TYPE).schema().catalogString());
    assertThat(converted.collectAsList()).isEqualTo(SPARK.sql(EVERY_TYPE).collectAsList());
  }

  @Test
  void intervalsGoBothWays() {
    String query =
        "SELECT INTERVAL 30 HOURS AS h, array(INTERVAL '-1-2' YEAR TO MONTH) AS a, make_interval(1, 0, 0, -2, 3) AS c";
    assertThat(rows(WeirSpark.fromDataset(weir, SPARK.sql(query))))
        .isEqualTo(rows(weir.sql(query)));
    assertThat(WeirSpark.toDataset(weir.sql(query)).collectAsList())
        .isEqualTo(SPARK.sql(query).collectAsList());
  }

  @Test
  void shufflesOfBothEnginesFollowOneAnother() {
    Dataset<Row> counted = SPARK.range(400_000).selectExpr("id % 100000 AS k").groupBy("k").count();
    DataFrame joined =
        WeirSpark.fromDataset(weir, counted)
            .join(weir.range(0, 1_000_000, 2).toDF("k"), "k")
            .groupBy("k", "count")
            .agg(dev.weir.functions.sum("k").as("total"));
    Dataset<Row> back = WeirSpark.toDataset(joined);
    assertThat(WeirSpark.fromDataset(weir, counted).count()).isEqualTo(100_000);
    for (int use = 0; use < 2; use++) {
      assertThat(back.selectExpr("count(*)", "sum(count)", "sum(total)").first().toString())
          .isEqualTo("[50000,200000,2499950000]");
    }
  }

  @Test
  void whatCannotPassIsNamed() {
    assertThatThrownBy(
            () -> WeirSpark.fromDataset(weir, SPARK.sql("SELECT parse_json('1') AS span")))
        .hasMessageContaining("Column `span` has the type variant");
    try (Weir embedded = Application.embedded()) {
      assertThatThrownBy(() -> WeirSpark.fromDataset(embedded, SPARK.range(1).toDF()).count())
          .hasMessageContaining("only by a Weir opened on its cluster");
      assertThatThrownBy(() -> WeirSpark.toDataset(embedded.range(1)))
          .hasMessageContaining("not opened on a cluster");
    }
  }
}
