package dev.weir.stress.spark.jobs;

import static org.apache.spark.sql.functions.*;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF3;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.DataTypes;

/** Features of baskets for a model, from arrays and maps. */
public final class FeaturesJob {
  private FeaturesJob() {}

  public static List<String> run(Path folder) throws IOException {
    SparkSession spark = SparkSession.builder().master("local[1]").getOrCreate();
    List<String> report = new ArrayList<>();

    Dataset<Row> baskets =
        spark
            .range(60)
            .select(
                col("id"),
                expr("transform(sequence(0, int(id % 5)), n -> named_struct('item', concat('i', pmod(hash(id, n), 8)), 'price', double(pmod(hash(n, id), 50))))")
                    .as("lines"),
                concat_ws(" ", lit("Tea"), lit("and"), when(col("id").mod(2).equalTo(0), "CAKE"))
                    .as("note"));

    UserDefinedFunction initials =
        udf((UDF1<String, String>) text -> text.replaceAll("\\B\\w| ", ""), DataTypes.StringType);
    spark
        .udf()
        .register(
            "scaled",
            (UDF3<Double, Double, Double, Double>)
                (value, least, most) ->
                    most.equals(least) ? null : (value - least) / (most - least),
            DataTypes.DoubleType);

    Dataset<Row> features =
        baskets
            .withColumn("prices", transform(col("lines"), line -> line.getField("price")))
            .withColumn("items", array_sort(array_distinct(col("lines.item"))))
            .withColumn("total", aggregate(col("prices"), lit(0.0), Column::plus))
            .withColumn("dear", size(filter(col("prices"), price -> price.gt(25))))
            .withColumn("steps", zip_with(slice(col("prices"), 2, 9), col("prices"), Column::minus))
            .withColumn("words", split(lower(col("note")), " "))
            .withColumn(
                "flags",
                map_filter(
                    map_from_arrays(col("items"), transform(col("items"), (item, at) -> at)),
                    (item, at) -> at.lt(2)))
            .withColumn("bucket", width_bucket(col("total"), lit(0), lit(200), lit(4)))
            .withColumn("log", round(ln(col("total").plus(1)), 9))
            .withColumn(
                "first",
                callUDF(
                    "scaled",
                    element_at(col("prices"), 1),
                    array_min(col("prices")),
                    array_max(col("prices"))))
            .withColumn("initials", initials.apply(col("note")))
            .drop("lines")
            .transform(FeaturesJob::withRank);
    report.addAll(features.orderBy("id").toJSON().collectAsList());

    Dataset<Row> items =
        features.select(col("id"), posexplode(col("items")).as(new String[] {"place", "item"}));
    Dataset<Row> pairs =
        items
            .as("a")
            .join(
                items.as("b"),
                col("a.id").equalTo(col("b.id")).and(col("a.place").lt(col("b.place"))))
            .groupBy(col("a.item").as("one"), col("b.item").as("other"))
            .agg(sort_array(collect_list("a.id")).as("baskets"));
    report.addAll(
        pairs.where(size(col("baskets")).gt(3)).orderBy("one", "other").toJSON().collectAsList());

    Dataset<Row>[] parts = features.select("id", "total").randomSplit(new double[] {0.8, 0.2}, 7);
    report.add(parts[0].count() + parts[1].count() + " " + parts[0].intersect(parts[1]).count());
    report.addAll(
        features
            .select("id", "total", "dear")
            .summary("count", "min", "max")
            .toJSON()
            .collectAsList());
    return report;
  }

  private static Dataset<Row> withRank(Dataset<Row> rows) {
    return rows.withColumn(
        "rank", dense_rank().over(Window.partitionBy("bucket").orderBy(desc("total"))));
  }
}
