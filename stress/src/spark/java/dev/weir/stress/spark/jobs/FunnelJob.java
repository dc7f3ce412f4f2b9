package dev.weir.stress.spark.jobs;

import static org.apache.spark.sql.functions.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** How far users get from a view to a purchase, by channel. */
public final class FunnelJob {
  private FunnelJob() {}

  public static List<String> run(Path folder) throws IOException {
    SparkSession spark = SparkSession.builder().master("local[1]").getOrCreate();
    List<String> report = new ArrayList<>();

    spark.sql("SET spark.sql.shuffle.partitions = 4");
    spark.sql("SET within = 3");
    spark
        .range(3000)
        .selectExpr(
            "pmod(hash(id), 300) AS user",
            "element_at(array('view', 'view', 'view', 'cart', 'cart', 'buy'), pmod(hash(id, 1), 6) + 1) AS step",
            "timestampadd(MINUTE, int(id * 7), TIMESTAMP '2025-01-01 00:00:00') AS at",
            "if(pmod(hash(pmod(hash(id), 300)), 3) = 0, 'ad', 'mail') AS channel")
        .repartition(3)
        .write()
        .mode(SaveMode.Overwrite)
        .parquet(folder.resolve("events").toString());
    try (Stream<Path> files = Files.list(folder.resolve("events"))) {
      report.add("files " + files.filter(file -> file.toString().endsWith(".parquet")).count());
    }
    spark.read().parquet(folder.resolve("events").toString()).createOrReplaceTempView("events");
    spark.sql(
        "CREATE OR REPLACE TEMPORARY FUNCTION share(part BIGINT, whole BIGINT) RETURNS DOUBLE RETURN round(100 * try_divide(part, whole), 1)");

    Dataset<Row> reached =
        spark.sql(
            """
            WITH views AS (
              SELECT user, channel, at FROM events WHERE step = 'view'
              QUALIFY row_number() OVER (PARTITION BY user ORDER BY at) = 1),
            carts AS (
              SELECT v.user, min(e.at) AS at FROM views v JOIN events e
                ON e.user = v.user AND e.step = 'cart' AND e.at BETWEEN v.at AND v.at + INTERVAL ${within} DAYS
              GROUP BY ALL),
            buys AS (
              SELECT c.user, min(e.at) AS at FROM carts c JOIN events e
                ON e.user = c.user AND e.step = 'buy' AND e.at > c.at
              GROUP BY ALL)
            SELECT channel, user, c.at IS NOT NULL AS carted, b.at - v.at AS took
            FROM views v LEFT JOIN carts c USING (user) LEFT JOIN buys b USING (user)
            """);
    reached.createOrReplaceTempView("reached");
    report.addAll(
        spark
            .sql(
                """
                FROM reached
                |> AGGREGATE count(*) AS viewed, count_if(carted) AS carted, count(took) AS bought,
                     string(median(took)) AS usual GROUP BY channel
                |> EXTEND share(carted, viewed) AS to_cart, share(whole => carted, part => bought) AS to_buy
                |> ORDER BY channel
                """)
            .toJSON()
            .collectAsList());
    report.addAll(
        spark
            .sql(
                """
                SELECT path, count(*) AS users FROM (
                  SELECT listagg(left(step, 1)) WITHIN GROUP (ORDER BY at) AS path FROM events GROUP BY user)
                GROUP BY path ORDER BY users DESC, path LIMIT 10
                """)
            .toJSON()
            .collectAsList());
    report.addAll(
        reached
            .stat()
            .crosstab("channel", "carted")
            .orderBy("channel_carted")
            .toJSON()
            .collectAsList());
    return report;
  }
}
