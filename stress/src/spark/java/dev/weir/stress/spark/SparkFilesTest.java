package dev.weir.stress.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.DataFrame;
import dev.weir.Weir;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each engine reads the other's files, and gets the values that its own query gives. */
class SparkFilesTest {
  private static final List<String> COLUMNS =
      List.of(
          "h % 3 = 0",
          "cast(h % 128 AS tinyint)",
          "cast(h % 32768 AS smallint)",
          "cast(h % 2147483648 AS int)",
          "h",
          "cast(h / 7e9 AS float)",
          "h / -7e3",
          "cast(elt(1 + cast(pmod(h, 4) AS int), 'NaN', '-0.0', 'Infinity', '1e-300') AS double)",
          "cast(h % 99999 * 0.01 AS decimal(7,2))",
          "cast(h % 999999999999999 * 0.001 AS decimal(18,3))",
          "cast(cast(h AS decimal(19,0)) * 123456789.0123 AS decimal(38,4))",
          "date_add(DATE '1970-01-01', cast(h % 100000 AS int))",
          "date_add(DATE '0001-01-01', cast(pmod(h, 570000) AS int))",
          "timestamp_micros(h % 4000000000000000)",
          "timestamp_micros(-62000000000000000 + pmod(h, 40000000000000000))",
          "cast(timestamp_micros(h % 4000000000000000) AS timestamp_ntz)",
          "elt(1 + cast(pmod(h, 7) AS int), '', ' ', 'a,\"b\"', 'two\\nlines', '\\\\', '#é😀', 'NULL')",
          "concat(repeat('é', cast(pmod(h, 20) AS int)), h)",
          "unhex(hex(h))");

  private static RealSpark real;
  private static SparkSession spark;
  private static Weir weir;
  @TempDir Path folder;

  @BeforeAll
  static void open() {
    real = new RealSpark();
    spark = real.session;
    weir = Weir.builder().memory("512m").open();
  }

  @AfterAll
  static void close() {
    weir.close();
    real.close();
  }

  private static String query(int rows, boolean binary) {
    List<String> items = new ArrayList<>(List.of("id"));
    for (String column : COLUMNS.subList(0, COLUMNS.size() - (binary ? 0 : 1))) {
      items.add(column + " AS c" + items.size());
      items.add("if(h % 7 > 1 AND id % 3000 < 1900, " + column + ", NULL) AS c" + items.size());
    }
    return "SELECT %s FROM (SELECT id, xxhash64(id) AS h FROM range(%d))"
        .formatted(String.join(", ", items), rows);
  }

  private String path() {
    return folder.resolve("out").toString();
  }

  private static void assertSame(
      Dataset<org.apache.spark.sql.Row> read, Dataset<org.apache.spark.sql.Row> own) {
    assertThat(read.schema().catalogString()).isEqualTo(own.schema().catalogString());
    assertRows(read.orderBy("id").collectAsList(), own.orderBy("id").collectAsList());
  }

  private static void assertSame(DataFrame read, DataFrame own) {
    assertThat(read.schema().toString()).isEqualTo(own.schema().toString());
    assertRows(read.orderBy("id").collectAsList(), own.orderBy("id").collectAsList());
  }

  private static <R> void assertRows(List<R> read, List<R> own) {
    assertThat(read.size()).isEqualTo(own.size());
    IntStream.range(0, own.size())
        .forEach(row -> assertThat(read.get(row)).isEqualTo(own.get(row)));
  }

  @ParameterizedTest
  @CsvSource({"snappy, 40000", "zstd, 2000", "gzip, 2000", "lz4_raw, 2000", "none, 2000"})
  void sparkReadsWeirsParquet(String codec, int rows) {
    weir.sql(query(rows, true)).write().option("compression", codec).parquet(path());
    assertSame(spark.read().parquet(path()), spark.sql(query(rows, true)));
  }

  @Test
  void sparkPrunesByWeirsPageIndexAndLosesNoRow() {
    String query =
        "SELECT id, if(id % 90000 < 50000, format_string('%06d', id), NULL) AS s, id / 8e0 AS d, id DIV 1000 AS coded FROM range(300000)";
    weir.sql(query).write().sortBy("id").parquet(path());
    for (String filter :
        List.of(
            "id = 32768",
            "id > 262143",
            "s < '040000'",
            "s IS NULL AND coded = 60",
            "d = 20000",
            "coded IN (0, 131, 299)")) {
      assertSame(spark.read().parquet(path()).filter(filter), spark.sql(query).filter(filter));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "spark.sql.parquet.compression.codec, snappy",
    "spark.sql.parquet.compression.codec, lz4",
    "spark.sql.parquet.outputTimestampType, TIMESTAMP_MICROS",
    "spark.sql.parquet.writeLegacyFormat, true",
    "parquet.writer.version, v2",
    "parquet.page.row.count.limit, 100"
  })
  void weirReadsSparksParquet(String setting, String value) {
    spark.conf().set(setting, value);
    spark.sql(query(5000, true)).write().parquet(path());
    spark.conf().unset(setting);
    assertSame(weir.read().parquet(path()), weir.sql(query(5000, true)));
    String filter = "id BETWEEN 1899 AND 2100 AND c10 IS NULL OR c9 > 9200000000000000000";
    assertSame(
        weir.read().parquet(path()).filter(filter), weir.sql(query(5000, true)).filter(filter));
  }

  @ParameterizedTest
  @CsvSource({
    "INT96, UTC",
    "TIMESTAMP_MICROS, UTC",
    "INT96, America/Los_Angeles",
    "INT96, Europe/Paris"
  })
  void weirReadsTheCalendarOfSpark2(String type, String zone) {
    SparkSession old = spark.newSession();
    old.conf().set("spark.sql.session.timeZone", zone);
    old.conf().set("spark.sql.parquet.outputTimestampType", type);
    old.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
    old.conf().set("spark.sql.parquet.int96RebaseModeInWrite", "LEGACY");
    old.sql(query(3000, true)).write().parquet(path());
    List<String> times =
        List.of("unix_date(c23)", "unix_date(c25)", "unix_micros(c27)", "unix_micros(c29)");
    String[] items = times.toArray(String[]::new);
    assertRows(
        weir.read().parquet(path()).orderBy("id").selectExpr(items).collectAsList().stream()
            .map(Object::toString)
            .toList(),
        old.read().parquet(path()).orderBy("id").selectExpr(items).collectAsList().stream()
            .map(Object::toString)
            .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json"})
  void eachReadsTheOthersText(String format) {
    String query = query(2000, format.equals("json"));
    Map<String, String> nulls = format.equals("csv") ? Map.of("nullValue", "\\N") : Map.of();
    Map<String, String> standard =
        format.equals("csv")
            ? Map.of("header", "true", "multiLine", "true", "escape", "\"")
            : Map.of();
    weir.sql(query).write().format(format).options(nulls).save(path());
    assertSame(
        spark
            .read()
            .schema(spark.sql(query).schema())
            .options(nulls)
            .options(standard)
            .option("mode", "FAILFAST")
            .format(format)
            .load(path()),
        spark.sql(query));

    // Unless told otherwise, Spark drops microseconds and spaces as it writes.
    spark
        .sql(query)
        .write()
        .mode("overwrite")
        .options(standard)
        .option("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX")
        .option("timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS")
        .option("ignoreLeadingWhiteSpace", false)
        .option("ignoreTrailingWhiteSpace", false)
        .format(format)
        .save(path());
    assertSame(
        weir.read().schema(weir.sql(query).schema()).format(format).load(path()), weir.sql(query));
  }

  @Test
  void eachReadsTheOthersIntervals() {
    String query =
        """
        SELECT id, 'a' AS `"type":"x"`, INTERVAL 90 MINUTES * id AS d, map(1Y, named_struct('m', CAST(id AS INTERVAL YEAR))) AS m
        FROM range(3)\
        """;
    weir.sql(query).write().parquet(path());
    assertSame(spark.read().parquet(path()), spark.sql(query));
    spark.sql(query).write().mode("overwrite").parquet(path());
    assertSame(weir.read().parquet(path()), weir.sql(query));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json"})
  void eachReadsTheOthersTimesInAZone(String format) {
    String query =
        "SELECT id, timestamp_seconds(1698530400 + id * 1800) AS t, timestamp_seconds(id * 9999999) AS k FROM range(12)";
    weir.sql("SET TIME ZONE 'Europe/Oslo'");
    spark.sql("SET TIME ZONE 'Europe/Oslo'");
    try {
      weir.sql(query).write().format(format).partitionBy("k").save(path());
      assertSame(
          spark
              .read()
              .schema("id BIGINT, t TIMESTAMP")
              .option("header", true)
              .format(format)
              .load(path()),
          spark.sql(query));
      spark
          .sql(query)
          .write()
          .mode("overwrite")
          .option("header", true)
          .format(format)
          .partitionBy("k")
          .save(path());
      assertRows(
          weir.read()
              .schema("id BIGINT, t TIMESTAMP, k TIMESTAMP")
              .format(format)
              .load(path())
              .orderBy("id")
              .collectAsList(),
          weir.sql(query).collectAsList());
    } finally {
      weir.sql("SET TIME ZONE 'UTC'");
      spark.sql("SET TIME ZONE 'UTC'");
    }
  }

  @Test
  void eachReadsTheOthersFolders() {
    String query =
        "SELECT * FROM VALUES (1, 'NULL'), (2, NULL), (3, 'a/b'), (4, 'x=y'), (5, '50%'), (6, '%2F'), (7, '..'), (8, 'a b+c:d ') t(id, k)";
    weir.sql(query).write().partitionBy("k").parquet(path());
    assertSame(spark.read().parquet(path()), spark.sql(query));
    spark.sql(query).write().mode("overwrite").partitionBy("k").parquet(path());
    assertSame(weir.read().parquet(path()), weir.sql(query));
  }

  @Test
  void eachOverwritesTheOthersFoldersAndSparkReadsAnEmptyString() {
    String query =
        "SELECT %d + n AS id, k FROM VALUES (10, 'Acme Inc.'), (20, 'C++'), (30, 'New York'), (40, 'a|b}'), (50, 'x=y') t(n, k)";
    spark.sql(query.formatted(1)).write().mode("overwrite").partitionBy("k").parquet(path());
    weir.sql(query.formatted(2)).write().mode("overwrite").partitionBy("k").parquet(path());
    assertSame(spark.read().parquet(path()), spark.sql(query.formatted(2)));

    weir.sql(query.formatted(3))
        .write()
        .mode("overwrite")
        .option("partitionOverwriteMode", "static")
        .partitionBy("k")
        .parquet(path());
    spark
        .sql(query.formatted(4))
        .write()
        .mode("overwrite")
        .option("partitionOverwriteMode", "dynamic")
        .partitionBy("k")
        .parquet(path());
    assertSame(weir.read().parquet(path()), weir.sql(query.formatted(4)));

    weir.sql("SELECT 5 AS id, '' AS k").write().mode("append").partitionBy("k").parquet(path());
    assertThat(spark.read().parquet(path()).where("k IS NOT NULL").count()).isEqualTo(6);
  }

  @Test
  void sparkFindsEachKeyInWeirsBucket() {
    String query = "SELECT id, concat('k', id % 50) AS s FROM range(5000)";
    weir.sql(query).write().bucketBy(7, "s", "id").parquet(path());
    spark.sql(
        "CREATE TABLE bucketed (id BIGINT, s STRING) USING parquet CLUSTERED BY (s, id) INTO 7 BUCKETS LOCATION '"
            + path()
            + "'");
    var joined =
        spark.sql(
            "SELECT /*+ MERGE(b) */ id, s FROM bucketed b JOIN (" + query + ") USING (s, id)");
    assertThat(joined.queryExecution().executedPlan().toString()).contains("Bucketed: true");
    assertSame(joined, spark.sql(query));
  }
}
