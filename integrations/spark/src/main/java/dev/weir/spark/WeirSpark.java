package dev.weir.spark;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.integration.Integrations;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Opens Weir on a Spark cluster, and converts between its DataFrames and Spark's.
 *
 * {@snippet :
 * try (Weir weir = WeirSpark.open(spark)) {
 *   weir.read().parquet("orders/").groupBy("customer").count().show();
 * }
 * }
 */
public final class WeirSpark {
  private WeirSpark() {}

  /** Opens an engine whose queries run on a session's cluster. Closing it leaves Spark running. */
  public static Weir open(SparkSession spark) {
    return open(spark, Weir.builder());
  }

  /**
   * Opens such an engine with some settings. Those of a query hold in every task. Those of an
   * engine, such as {@code memory}, are the driver's: executors take theirs from Spark's.
   */
  public static Weir open(SparkSession spark, Weir.Builder settings) {
    return Integrations.open(settings, new SparkCluster(classic(spark)));
  }

  /** Returns a Dataset's rows, which Spark computes in the tasks of each query that reads them. */
  public static DataFrame fromDataset(Weir weir, Dataset<Row> rows) {
    return Integrations.frame(weir, new DatasetTable(rows));
  }

  /**
   * Runs all the stages of a query but its last, and returns a Dataset whose tasks are that one's.
   * No row of it passes through the driver.
   */
  public static Dataset<Row> toDataset(DataFrame rows) {
    return Integrations.leave(
        rows, (jobs, last) -> ((SparkJobs) jobs).toDataset(last, rows.schema()));
  }

  private static org.apache.spark.sql.classic.SparkSession classic(SparkSession spark) {
    if (spark instanceof org.apache.spark.sql.classic.SparkSession classic) {
      return classic;
    }
    throw new WeirException(
        ErrorCode.UNSUPPORTED,
        "A Spark Connect session cannot run Weir's tasks. Start the program with spark-submit.");
  }
}
