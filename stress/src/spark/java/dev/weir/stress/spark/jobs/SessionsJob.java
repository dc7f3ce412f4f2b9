package dev.weir.stress.spark.jobs;

import static org.apache.spark.sql.functions.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.storage.StorageLevel;

/** Sessions of JSON clicks by local day, across a change of the clocks. */
public final class SessionsJob {
  private SessionsJob() {}

  public static List<String> run(Path folder) throws IOException {
    SparkSession spark = SparkSession.builder().master("local[1]").getOrCreate();
    List<String> report = new ArrayList<>();

    spark.conf().set("spark.sql.session.timeZone", "Europe/Berlin");
    spark.conf().set("spark.sql.adaptive.coalescePartitions.enabled", "true");
    Random random = new Random(1);
    List<String> lines = new ArrayList<>();
    Instant time = Instant.parse("2025-03-29T20:00:00Z");
    for (int click = 0; click < 400; click++) {
      time = time.plusSeconds(1 + random.nextInt(500));
      lines.add(
          "{\"user\": %d, \"at\": \"%s\", \"page\": {\"url\": \"https://shop.example/p/%d?src=%s\"}}"
              .formatted(
                  random.nextInt(4),
                  time,
                  random.nextInt(9),
                  random.nextBoolean() ? "mail" : "ad%20x"));
    }
    Files.write(folder.resolve("clicks.json"), lines);

    Dataset<Row> clicks =
        spark
            .read()
            .schema("user INT, at TIMESTAMP, page STRUCT<url: STRING>")
            .format("json")
            .option("path", folder.resolve("clicks.json").toString())
            .load()
            .withColumn("path", parse_url(col("page.url"), lit("PATH")))
            .withColumn("source", url_decode(parse_url(col("page.url"), lit("QUERY"), lit("src"))))
            .persist(StorageLevel.MEMORY_AND_DISK());

    WindowSpec byUser = Window.partitionBy("user").orderBy("at");
    Column gap = col("at").minus(lag("at", 1).over(byUser));
    Dataset<Row> sessions =
        clicks
            .withColumn(
                "starts",
                when(gap.isNull().or(gap.gt(expr("INTERVAL 30 MINUTES"))), 1).otherwise(0))
            .withColumn("session", sum("starts").over(byUser))
            .groupBy("user", "session")
            .agg(
                min("at").as("start"),
                max("at").minus(min("at")).as("length"),
                count("*").as("clicks"),
                min_by(col("path"), col("at")).as("landing"),
                expr("mode(source, true)").as("source"));
    report.addAll(
        sessions
            .withColumn("length", col("length").cast("string"))
            .orderBy("user", "session")
            .toJSON()
            .collectAsList());

    Dataset<Row> days =
        sessions
            .groupBy(
                to_date(col("start")).as("day"), date_format(col("start"), "EEE HH").as("hour"))
            .agg(count("*").as("sessions"), avg("length").cast("string").as("usual"));
    report.addAll(days.orderBy("day", "hour").toJSON().collectAsList());

    Dataset<Row> windows =
        clicks.groupBy(col("user"), session_window(col("at"), "30 minutes")).count();
    report.addAll(
        windows
            .select("user", "session_window.start", "session_window.end", "count")
            .orderBy("user", "start")
            .toJSON()
            .collectAsList());
    report.addAll(
        clicks
            .groupBy(window(col("at"), "6 hours", "3 hours"))
            .agg(countDistinct("path").as("pages"))
            .orderBy("window")
            .toJSON()
            .collectAsList());
    clicks.unpersist();
    return report;
  }
}
