package dev.weir.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.DataFrame;
import dev.weir.Row;
import dev.weir.Weir;
import dev.weir.testing.SkewCases;
import dev.weir.testing.Tpch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.SparkSession;

/** The submitted application's session, and the engines and tables that its checks share. */
final class Application {
  static final SparkSession SPARK = SparkSession.builder().getOrCreate();
  static final boolean SHORT = setting("form").equals("short");
  static final double SCALE = SHORT ? 0.1 : 1;
  static final long SKEWED_ROWS = SHORT ? 400_000 : 5_000_000;

  private Application() {}

  static String setting(String name) {
    return SPARK.conf().get("spark.check." + name);
  }

  /** Returns a path that nothing else has, in a folder that the script removes. */
  static Path scratch(String name) {
    return Path.of(setting("files"), name);
  }

  /** With little data, tasks are small too, so that there are as many stages and tasks. */
  static Weir onCluster() {
    Weir.Builder settings = Weir.builder().memory("256m");
    return WeirSpark.open(SPARK, SHORT ? settings.config("testing.task.rows", 16_384) : settings);
  }

  static Weir embedded() {
    return Weir.builder().memory("512m").open();
  }

  /**
   * Opens Weir to be timed on the cluster or, with the cores and memory of both executors, here.
   */
  static Weir timed(String engine) {
    return engine.equals("embedded")
        ? Weir.builder().memory("3g").threads(2).open()
        : WeirSpark.open(SPARK);
  }

  static Path tpch(double scale) throws IOException, SQLException {
    Path folder = Path.of(setting("data"), "tpch-" + scale);
    Tpch.write(folder, scale);
    return folder;
  }

  static void addTpch(Weir weir, Path folder) {
    for (String table : Tpch.TABLES) {
      weir.read().parquet(Tpch.file(folder, table).toString()).createOrReplaceTempView(table);
    }
  }

  /** Writes the skewed tables with one engine, for it and another to read. */
  static void addSkewed(Weir writer, Weir other, String draw) {
    for (String table : List.of("fact", "dim")) {
      String path = scratch(table + "-" + draw).toString();
      writer
          .sql(table.equals("dim") ? SkewCases.dim(SKEWED_ROWS) : SkewCases.fact(draw, SKEWED_ROWS))
          .write()
          .mode("ignore")
          .option("maxRecordsPerFile", SKEWED_ROWS / 10)
          .parquet(path);
      writer.read().parquet(path).createOrReplaceTempView(table);
      other.read().parquet(path).createOrReplaceTempView(table);
    }
  }

  static List<String> rows(DataFrame rows) {
    return rows.collectAsList().stream().map(Row::toString).toList();
  }

  static void await(String what, BooleanSupplier happened) {
    long end = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (!happened.getAsBoolean() && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
    assertThat(happened.getAsBoolean()).as(what).isTrue();
  }

  /** The driver is listed among them. */
  static void awaitBothExecutors() {
    await("two executors", () -> SPARK.sparkContext().getExecutorMemoryStatus().size() == 3);
  }
}
