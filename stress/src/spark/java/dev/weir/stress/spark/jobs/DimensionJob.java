package dev.weir.stress.spark.jobs;

import static org.apache.spark.sql.functions.*;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A dimension that keeps each customer's history, and the chains of those who referred them. */
public final class DimensionJob {
  private DimensionJob() {}

  public static List<String> run(Path folder) throws IOException {
    SparkSession spark = SparkSession.builder().master("local[1]").getOrCreate();
    List<String> report = new ArrayList<>();

    StructType columns =
        new StructType()
            .add("id", DataTypes.IntegerType)
            .add("city", DataTypes.StringType)
            .add("card", DataTypes.StringType)
            .add("referrer", DataTypes.IntegerType);
    Dataset<Row> history =
        spark
            .createDataFrame(new ArrayList<Row>(), columns)
            .withColumn("since", lit(null).cast("date"))
            .withColumn("until", lit(null).cast("date"));
    Random random = new Random(4);
    for (int day = 1; day <= 4; day++) {
      List<Row> rows = new ArrayList<>();
      for (int id = 0; id < 10 + 3 * day; id++) {
        rows.add(
            RowFactory.create(
                id,
                random.nextInt(9) == 0 ? null : "city" + random.nextInt(2),
                "4111-000" + id,
                id == 0 ? null : id / 3));
      }
      Dataset<Row> today =
          spark
              .createDataFrame(rows, columns)
              .withColumn("card", mask(col("card"), lit("X"), lit("x"), lit("#")));
      history = merged(history, today, make_date(lit(2025), lit(6), lit(day)));
      history.write().mode("overwrite").parquet(folder.resolve("day=" + day).toString());
      history = spark.read().parquet(folder.resolve("day=" + day).toString());
    }
    report.addAll(history.orderBy("id", "since").toJSON().collectAsList());
    report.addAll(
        spark
            .read()
            .option("basePath", folder.toString())
            .parquet(folder.resolve("day=2").toString(), folder.resolve("day=3").toString())
            .groupBy("day")
            .count()
            .orderBy("day")
            .toJSON()
            .collectAsList());

    history.where("until IS NULL").createOrReplaceTempView("current");
    report.addAll(
        spark
            .sql(
                """
                WITH RECURSIVE chain(id, depth, path) AS (
                  SELECT id, 0, array(id) FROM current WHERE referrer IS NULL
                  UNION ALL
                  SELECT c.id, depth + 1, array_append(path, c.id) FROM current c JOIN chain ON referrer = chain.id)
                SELECT *, assert_true(depth < 9, 'too deep') IS NULL AS sound FROM chain ORDER BY id
                """)
            .toJSON()
            .collectAsList());
    return report;
  }

  private static Dataset<Row> merged(Dataset<Row> history, Dataset<Row> today, Column day) {
    Dataset<Row> open = history.filter(col("until").isNull()).as("o");
    Dataset<Row> changed =
        today
            .as("t")
            .join(
                open,
                col("t.id").equalTo(col("o.id")).and(col("t.city").eqNullSafe(col("o.city"))),
                "left_anti");
    Dataset<Row> closed =
        history
            .join(broadcast(changed.select(col("id"), lit(true).as("changed"))), "id", "left")
            .withColumn("until", coalesce(col("until"), when(col("changed"), date_sub(day, 1))))
            .drop("changed");
    return closed.unionByName(changed.withColumn("since", day), true);
  }
}
