package dev.weir.s3;

import static dev.weir.s3.Bucket.codeOf;
import static dev.weir.s3.Bucket.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.testing.FaultyProxy.Fault;
import dev.weir.testing.S3Server;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class S3ReadTest {
  private static final String ROWS =
      "SELECT id, id % 7 AS k, md5(CAST(id AS STRING)) AS text, array(id, id + 1) AS pair FROM range(200000)";

  @RegisterExtension final Bucket bucket = new Bucket();

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "json", "arrow", "delta"})
  @Tag("sweep")
  void eachFormatComesBackAsItWent(String format) {
    DataFrame made =
        bucket.weir.sql(
            "SELECT id, concat('a b+', id % 3, '%/é') AS k, md5(CAST(id AS STRING)) AS text FROM range(30000)");
    made.write().format(format).partitionBy("k").save(bucket.uri("my data+1/t"));
    DataFrame read =
        bucket.weir.read().format(format).load(bucket.uri("my data+1/t").replace("s3:", "s3a:"));
    assertThat(rows(read.select("id", "k", "text").orderBy("id")))
        .isEqualTo(rows(made.orderBy("id")));
  }

  @Test
  @Tag("sweep")
  void moreKeysThanAPageAreListedAndOnlyOnePartitionIsRead() {
    for (int at = 0; at < 1100; at++) {
      bucket.put("t/day=" + at / 100 + "/a b+" + at + "%20.csv", "n\n" + at + "\n");
    }
    bucket.put("t/day=0/", "");
    bucket.put("t/_SUCCESS", "");
    bucket.put("t2/other.csv", "n\n5\n");
    bucket.weir.read().schema("n INT, day INT").csv(bucket.uri("t")).createOrReplaceTempView("t");
    AtomicInteger reads =
        bucket.spoil(
            0,
            Fault.NONE,
            request -> request.key().endsWith(".csv") && !request.key().contains("day=3/"));
    assertThat(bucket.sql("SELECT count(*), min(n) FROM t WHERE day = 3")).isEqualTo("[100,300]");
    assertThat(reads).hasValue(0);
    assertThat(bucket.sql("SELECT count(*), sum(n) FROM t")).isEqualTo("[1100,604450]");
    assertThat(bucket.sql("SELECT sum(n) FROM csv.`@t/day=10/*109?%20.csv`")).isEqualTo("[10945]");
  }

  @Test
  void aQueryFetchesOnlyItsColumns() throws IOException {
    bucket.weir.sql(ROWS).coalesce(1).write().parquet(bucket.uri("t"));
    long size = 0;
    for (String key : bucket.keys("t/")) {
      size += bucket.server.get(bucket.name, key).length;
    }
    long before = bucket.server.proxy.bytes.get();
    assertThat(bucket.sql("SELECT sum(k) FROM parquet.`@t`")).isEqualTo("[599994]");
    assertThat(bucket.server.proxy.bytes.get() - before).isLessThan(size / 10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "json"})
  @Tag("sweep")
  void faultsThatPassChangeNoRow(String format) {
    bucket
        .weir
        .sql(ROWS)
        .write()
        .format(format)
        .option("maxRecordsPerFile", 50000)
        .save(bucket.uri("t"));
    String summary = "SELECT count(*), sum(id * k), sum(hash(text)), sum(pair[1]) FROM ";
    AtomicInteger count = new AtomicInteger();
    List<Fault> cycle =
        List.of(
            Fault.THROTTLED,
            Fault.NONE,
            Fault.CUT,
            Fault.NONE,
            Fault.DROPPED,
            Fault.NONE,
            Fault.NONE,
            Fault.NONE,
            Fault.NONE);
    bucket.server.proxy.delay = Duration.ofMillis(2);
    bucket.server.proxy.faults = _ -> cycle.get(count.getAndIncrement() % cycle.size());
    assertThat(bucket.sql(summary + format + ".`@t`"))
        .isEqualTo(bucket.sql(summary + "(" + ROWS + ")"));
    assertThat(count).hasValueGreaterThan(cycle.size());
  }

  @Test
  @Tag("sweep")
  void aLongCsvIsFetchedAheadAndAtMostTwice() {
    StringBuilder text = new StringBuilder("id,note\n");
    for (int at = 0; at < 300_000; at++) {
      text.append(at)
          .append(",\"a line,\n7,and \"\"another\"\" of some length ")
          .append("-".repeat(at % 80))
          .append("\"\n");
    }
    bucket.put("a.csv", text.toString());
    DataFrame table =
        bucket.weir.read().csv(bucket.uri("a.csv")).selectExpr("count(note)", "sum(id)");
    long before = bucket.server.proxy.bytes.get();
    bucket.server.proxy.delay = Duration.ofMillis(20);
    assertThat(rows(table)).isEqualTo("[300000,44999850000]");
    assertThat(bucket.server.proxy.bytes.get() - before).isLessThan(text.length() * 9L / 4);
  }

  @Test
  void faultsThatLastEndInAnError() {
    bucket.weir.range(100000).write().parquet(bucket.uri("t"));
    DataFrame table = bucket.weir.read().parquet(bucket.uri("t")).selectExpr("sum(id)");
    AtomicInteger tried = bucket.spoil(1000, Fault.THROTTLED, _ -> true);
    assertThatThrownBy(table::collectAsList)
        .isInstanceOf(WeirException.class)
        .hasMessageContainingAll(bucket.uri("t"), "503 SlowDown", Retries.ATTEMPTS + " attempts");
    assertThat(tried).hasValueLessThan(4 * Retries.ATTEMPTS);
    bucket.spoil(1000, Fault.CUT, _ -> true);
    assertThat(codeOf(table::collectAsList)).isEqualTo(ErrorCode.IO_FAILED);
    bucket.heal();
    assertThat(rows(table)).isEqualTo("[4999950000]");
  }

  @Test
  void anObjectThatIsReplacedIsNotRead() {
    bucket.put("a.csv", "n\n1\n");
    DataFrame table = bucket.weir.read().csv(bucket.uri("a.csv"));
    bucket.put("a.csv", "n\n2\n");
    assertThatThrownBy(table::collectAsList)
        .isInstanceOf(WeirException.class)
        .hasMessageContaining("has changed");
    assertThat(bucket.sql("SELECT * FROM csv.`@a.csv`")).isEqualTo("[2]");
  }

  @Tag("sweep")
  @Test
  void aTableLargerThanMemoryIsReadWithinIt() {
    bucket
        .weir
        .sql("SELECT id, sha2(CAST(id AS STRING), 512) AS text FROM range(500000)")
        .write()
        .option("maxRecordsPerFile", 20000)
        .parquet(bucket.uri("t"));
    try (Weir small = bucket.builder().memory("32m").open()) {
      assertThat(bucket.sql(small, "SELECT sum(length(text)) FROM parquet.`@t`"))
          .isEqualTo("[64000000]");
      assertThat(bucket.sql(small, "SELECT count(text) FROM (SELECT * FROM parquet.`@t` LIMIT 3)"))
          .isEqualTo("[3]");
    }
  }

  @Test
  void whatIsMissingIsNamed() {
    assertThat(codeOf(() -> bucket.sql("SELECT * FROM csv.`@none`")))
        .isEqualTo(ErrorCode.FILE_NOT_FOUND);
    assertThatThrownBy(() -> bucket.sql("SELECT * FROM csv.`s3://no-bucket/a.csv`"))
        .hasMessageContainingAll("s3://no-bucket/a.csv", "no such bucket");
  }

  @Test
  void aPolicyForOnePrefixIsEnough() {
    bucket.put("ours/t/a.csv", "n\n1\n");
    bucket.spoil(
        1000,
        Fault.DENIED,
        request ->
            request.has("list-type")
                ? !request.target().getQuery().contains("prefix=ours/")
                : request.method().matches("GET|HEAD")
                    && !bucket.keys("ours/").contains(request.key()));
    bucket.sql("INSERT OVERWRITE DIRECTORY '@ours/u' USING parquet SELECT * FROM csv.`@ours/t`");
    assertThat(bucket.sql("SELECT * FROM parquet.`@ours/u`")).isEqualTo("[1]");
  }

  @Test
  void rootsBindUris() {
    bucket.put("ours/a.csv", "n\n1\n");
    bucket.put("ours2/a.csv", "n\n2\n");
    try (Weir confined = bucket.builder().config("files.roots", bucket.uri("ours")).open()) {
      assertThat(bucket.sql(confined, "SELECT * FROM csv.`@ours/a.csv`")).isEqualTo("[1]");
      AtomicInteger asked = bucket.spoil(0, Fault.NONE, _ -> true);
      for (String other :
          List.of(
              "@ours2/a.csv",
              "@ours/../ours2/a.csv",
              "@*/a.csv",
              "s3://other/ours/a.csv",
              "/ours/a.csv")) {
        assertThat(codeOf(() -> bucket.sql(confined, "SELECT * FROM csv.`" + other + "`")))
            .as(other)
            .isEqualTo(ErrorCode.ACCESS_DENIED);
      }
      assertThat(
              codeOf(() ->
                  bucket.sql(
                      confined, "INSERT OVERWRITE DIRECTORY '@ours2/t' USING csv SELECT 1 AS n")))
          .isEqualTo(ErrorCode.ACCESS_DENIED);
      assertThat(asked).hasValue(0);
    }
  }

  @Test
  void noCredentialIsShown(@TempDir Path folder) throws IOException {
    bucket.put("a.csv", "n\n1\n");
    StringWriter shown = new StringWriter();
    try (Weir logged =
        bucket
            .builder()
            .config(Settings.EVENT_LOG.key(), folder.resolve("log").toString())
            .open()) {
      for (String statement :
          List.of(
              "SET",
              "SET s3.secret.key",
              "SET spark.hadoop.fs.s3a.access.key",
              "EXPLAIN ANALYZE SELECT * FROM csv.`@a.csv`")) {
        shown.write(bucket.sql(logged, statement));
      }
      shown.write(logged.conf().getAll() + " " + logged.lastQuery().orElseThrow().toJson());
      bucket.spoil(100, Fault.DENIED, request -> request.method().equals("GET"));
      catchThrowable(() -> bucket.sql(logged, "SELECT * FROM csv.`@a.csv`"))
          .printStackTrace(new PrintWriter(shown));
      catchThrowable(() ->
              logged
                  .read()
                  .csv("s3a://" + S3Server.ACCESS_KEY + ":" + S3Server.SECRET_KEY + "@b/a.csv"))
          .printStackTrace(new PrintWriter(shown));
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        shown.write(Files.readString(file));
      }
    }
    assertThat(shown.toString())
        .contains("403 SignatureDoesNotMatch")
        .doesNotContain(S3Server.ACCESS_KEY, S3Server.SECRET_KEY);
  }

  @Test
  void aGlobLooksIntoFoldersThatHaveMarkers() {
    for (String marker : List.of("t/", "t/k=1/", "t/k=1_$folder$", "t/k=3/")) {
      bucket.put(marker, "");
    }
    bucket.put("t/k=1/a.csv", "n\n1\n");
    bucket.put("t/k=2/a.csv", "n\n2\n");
    for (String path : List.of("t", "t/*", "t/*/*.csv", "t/k={1,2}", "t/**/a.csv")) {
      assertThat(bucket.sql("SELECT sum(n) FROM csv.`@" + path + "`")).as(path).isEqualTo("[3]");
    }
    bucket.sql(
        "CREATE TABLE t (n INT, k INT) USING csv OPTIONS (header true) PARTITIONED BY (k) LOCATION '@t'");
    assertThat(bucket.sql("SELECT n FROM t WHERE k = 1")).isEqualTo("[1]");
  }

  @Test
  void aNameOfBothAnObjectAndAFolderFailsOnlyWhatReadsIt() {
    for (String key :
        List.of("t/a.csv", "t/b.csv", "t/b.csv/c.csv", "u/a.csv", "u/_old", "u/_old/a.csv")) {
      bucket.put(key, "n\n1\n");
    }
    assertThat(bucket.sql("SELECT * FROM csv.`@t/a*`")).isEqualTo("[1]");
    assertThat(bucket.sql("SELECT * FROM csv.`@u`")).isEqualTo("[1]");
    for (String path : List.of("t", "t/*", "t/b*/c.csv", "t/**/c.csv")) {
      assertThatThrownBy(() -> bucket.sql("SELECT * FROM csv.`@" + path + "`"))
          .as(path)
          .hasMessageContainingAll("t/b.csv", "both an object and a folder");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3.region", "s3.access.key", "s3.secret.key", "s3.session.token"})
  void aBlankSettingIsRefused(String key) {
    assertThat(codeOf(() -> bucket.builder().config(key, " ")))
        .isEqualTo(ErrorCode.INVALID_SETTING);
  }
}
