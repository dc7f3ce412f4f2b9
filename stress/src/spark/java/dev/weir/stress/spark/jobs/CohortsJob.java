package dev.weir.stress.spark.jobs;

import static org.apache.spark.sql.functions.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;

/** Retention and spending by the month of a first order. */
public final class CohortsJob {
  private CohortsJob() {}

  public static List<String> run(Path folder) throws IOException {
    SparkSession spark = SparkSession.builder().master("local[1]").getOrCreate();
    List<String> report = new ArrayList<>();

    Random random = new Random(3);
    List<String> lines = new ArrayList<>(List.of("customer;day;amount"));
    for (int order = 0; order < 900; order++) {
      LocalDate day = LocalDate.of(2024, 1, 1).plusDays(random.nextInt(200));
      lines.add(
          String.format(
              Locale.ROOT,
              "%d;%2$td.%2$tm.%2$tY;$%3$,.2f",
              random.nextInt(250),
              day,
              random.nextInt(300_000) / 100.0));
    }
    Files.write(folder.resolve("orders.csv"), lines);

    Dataset<Row> orders =
        spark
            .read()
            .option("header", true)
            .option("sep", ";")
            .schema("customer INT, day STRING, amount STRING")
            .csv(folder.resolve("orders.csv").toString())
            .withColumn("day", to_date(col("day"), "dd.MM.yyyy"))
            .withColumn("amount", to_number(col("amount"), lit("$9,999.99")));
    for (var column : orders.dtypes()) {
      report.add(column._1() + " " + column._2());
    }

    Dataset<Row> aged =
        orders
            .withColumn("first", min("day").over(Window.partitionBy("customer")))
            .withColumn("cohort", date_format(trunc(col("first"), "month"), "yyyy-MM"))
            .withColumn(
                "age",
                months_between(trunc(col("day"), "month"), trunc(col("first"), "month"))
                    .cast("int"));
    Dataset<Row> retention =
        aged.groupBy("cohort")
            .pivot("age", List.<Object>of(0, 1, 2, 3))
            .agg(countDistinct("customer"))
            .na()
            .fill(0L)
            .orderBy("cohort");
    report.addAll(retention.toJSON().collectAsList());

    Dataset<Row> spending =
        aged.groupBy("cohort")
            .agg(
                to_char(sum("amount"), lit("9,999,990.00")).as("total"),
                round(skewness("amount"), 6).as("skew"),
                round(kurtosis("amount"), 6).as("tails"),
                max(col("day").minus(col("first"))).cast("string").as("longest"));
    report.addAll(spending.orderBy("cohort").toJSON().collectAsList());

    Dataset<Row> daily =
        orders
            .groupBy("day")
            .agg(sum("amount").as("total"))
            .withColumn(
                "usual",
                round(expr("percentile(total, 0.5) OVER (ORDER BY day ROWS 6 PRECEDING)"), 3));
    for (Row row : (Row[]) daily.orderBy("day").tail(3)) {
      report.add(
          row.getDate(0) + " " + row.getDecimal(1) + " " + row.getDouble(2) + " " + row.anyNull());
    }
    report.add(
        Arrays.toString(orders.stat().approxQuantile("amount", new double[] {0.1, 0.5, 0.9}, 0)));
    report.add(String.format(Locale.ROOT, "%.9f", aged.stat().corr("age", "amount")));

    retention
        .coalesce(1)
        .write()
        .option("header", true)
        .option("quoteAll", true)
        .csv(folder.resolve("retention").toString());
    try (Stream<Path> files = Files.list(folder.resolve("retention"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".csv")).toList()) {
        report.addAll(Files.readAllLines(file));
      }
    }
    return report;
  }
}
