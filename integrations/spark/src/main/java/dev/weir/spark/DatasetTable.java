package dev.weir.spark;

import dev.weir.runtime.cluster.ForeignTable;
import dev.weir.types.StructType;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.functions;

/** A Dataset, of which a query asks Spark for only the columns that it reads. */
final class DatasetTable implements ForeignTable {
  /** Spark says that rows whose size it does not know are larger than any. */
  private static final long MOST_ROWS = 1L << 32;

  /** Some of its columns. */
  record Scan(RDD<InternalRow> rows, StructType schema) implements Serializable {}

  private final Dataset<Row> byPosition;
  private final StructType schema;
  private final long rows;

  DatasetTable(Dataset<Row> dataset) {
    schema = SparkTypes.toWeir(dataset.schema());
    // Names may repeat.
    byPosition =
        dataset.toDF(
            IntStream.range(0, schema.size()).mapToObj(at -> "c" + at).toArray(String[]::new));
    Statistics known = dataset.queryExecution().optimizedPlan().stats();
    double estimate =
        known.rowCount().isDefined()
            ? known.rowCount().get().doubleValue()
            : known.sizeInBytes().doubleValue() / Math.max(1, dataset.schema().defaultSize());
    rows = Math.clamp((long) estimate, 1, MOST_ROWS);
  }

  Scan select(List<Integer> columns) {
    return new Scan(
        byPosition
            .select(columns.stream().map(at -> functions.col("c" + at)).toArray(Column[]::new))
            .queryExecution()
            .toRdd(),
        new StructType(columns.stream().map(schema::field).toList()));
  }

  @Override
  public String name() {
    return "Spark Dataset";
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public long estimatedRows() {
    return rows;
  }
}
