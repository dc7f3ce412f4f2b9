package dev.weir.s3;

import static dev.weir.s3.Bucket.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.testing.FaultyProxy.Fault;
import dev.weir.testing.FaultyProxy.Request;
import dev.weir.testing.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Delta tables, and a warehouse. */
class S3TablesTest {
  private static final String TOTAL = "SELECT count(*), sum(id) FROM delta.`@t`";

  @RegisterExtension final Bucket bucket = new Bucket();

  private void create() {
    bucket.sql(
        "INSERT OVERWRITE DIRECTORY '@t' USING delta OPTIONS ('delta.checkpointInterval' 2) SELECT * FROM range(4)");
  }

  @Test
  @Tag("sweep")
  void rowsAreChangedThroughCheckpoints() {
    create();
    bucket.sql(
        "INSERT INTO delta.`@t` VALUES (10); DELETE FROM delta.`@t` WHERE id = 1; UPDATE delta.`@t` SET id = 20 WHERE id = 10; MERGE INTO delta.`@t` t USING range(3) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *; OPTIMIZE delta.`@t`; VACUUM delta.`@t`");
    assertThat(bucket.keys("t/_delta_log/")).anyMatch(key -> key.endsWith("checkpoint.parquet"));
    try (Weir other = bucket.builder().open()) {
      assertThat(bucket.sql(other, TOTAL)).isEqualTo("[5,26]");
      assertThat(bucket.sql(other, TOTAL + " VERSION AS OF 2")).isEqualTo("[4,15]");
    }
  }

  @Test
  void vacuumDeletesOnlyWhatNoVersionNeeds() {
    bucket.sql(
        "CREATE TABLE t USING delta LOCATION '@t' TBLPROPERTIES ('delta.deletedFileRetentionDuration' = 'interval 0 hours') AS SELECT * FROM range(4); UPDATE t SET id = id + 1");
    List<String> before = bucket.keys("t/part-");
    bucket.sql("VACUUM t");
    assertThat(bucket.keys("t/part-")).hasSizeLessThan(before.size());
    assertThat(bucket.sql(TOTAL)).isEqualTo("[4,10]");
    assertThatThrownBy(() -> bucket.sql(TOTAL + " VERSION AS OF 0"))
        .hasMessageContaining("VACUUM removes");
  }

  @ParameterizedTest
  @EnumSource(names = {"REPLY_LOST", "DROPPED", "THROTTLED"})
  void aCommitIsMadeOnce(Fault fault) {
    create();
    AtomicInteger sent = bucket.spoil(2, fault, S3TablesTest::commits);
    bucket.sql("INSERT INTO delta.`@t` VALUES (10)");
    assertThat(sent).hasValue(3);
    assertThat(bucket.sql(TOTAL)).isEqualTo("[5,16]");
  }

  @Test
  void aCommitWhoseFateIsUnknownKeepsItsFiles() {
    create();
    AtomicBoolean sent = new AtomicBoolean();
    bucket.server.proxy.faults =
        request ->
            commits(request) && !sent.getAndSet(true)
                ? Fault.REPLY_LOST
                : sent.get() && request.key().endsWith(".json") ? Fault.DENIED : Fault.NONE;
    assertThatThrownBy(() -> bucket.sql("INSERT INTO delta.`@t` VALUES (10)"))
        .isInstanceOf(WeirException.class)
        .hasMessageContaining("not known whether");
    bucket.heal();
    assertThat(bucket.sql(TOTAL)).isEqualTo("[5,16]");
  }

  @Test
  @Tag("sweep")
  void racingWritersAllCommit() {
    create();
    IntStream.range(0, 3)
        .parallel()
        .forEach(_ -> {
          try (Weir other = bucket.builder().open()) {
            for (int at = 0; at < 3; at++) {
              bucket.sql(other, "INSERT INTO delta.`@t` VALUES (1)");
            }
          }
        });
    assertThat(bucket.sql(TOTAL)).isEqualTo("[13,15]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStoreWithNoConditionsIsRefused(boolean saysSo) {
    bucket.server.conditional = false;
    bucket.spoil(
        saysSo ? 100 : 0,
        Fault.UNSUPPORTED,
        request -> request.headers().containsKey("if-none-match"));
    assertThatThrownBy(this::create)
        .isInstanceOf(WeirException.class)
        .hasMessageContaining("conditional writes");
    assertThat(bucket.keys("")).isEmpty();
  }

  @Test
  void aWarehouseOutlivesItsEngine() {
    try (Weir first = bucket.builder().config("warehouse", bucket.uri("house")).open()) {
      bucket.spoil(
          1,
          Fault.REPLY_LOST,
          request -> request.publishes() && request.key().endsWith(".properties"));
      first.sql(
          "CREATE SCHEMA s; CREATE TABLE s.plain (id INT, day INT) USING parquet PARTITIONED BY (day); INSERT INTO s.plain PARTITION (day = 1) VALUES (1), (2); INSERT INTO s.plain VALUES (3, 2); CREATE TABLE s.logged USING delta AS SELECT * FROM s.plain; ALTER TABLE s.plain DROP PARTITION (day = 1); CREATE VIEW s.every AS SELECT * FROM s.plain UNION ALL SELECT * FROM s.logged");
    }
    try (Weir second = bucket.builder().config("warehouse", bucket.uri("house")).open()) {
      assertThat(bucket.sql(second, "SELECT count(*), sum(id) FROM s.every")).isEqualTo("[4,9]");
      second.sql("DROP SCHEMA s CASCADE");
    }
    assertThat(bucket.keys("")).allMatch(key -> key.startsWith("house/_catalog/"));
  }

  @Test
  @Tag("sweep")
  void onlyThePartitionsThatAQueryWantsAreListed() {
    bucket.sql(
        "CREATE TABLE t (id INT, y INT, d STRING) USING parquet PARTITIONED BY (y, d) LOCATION '@t'; INSERT INTO t SELECT id, id % 3, nullif(concat('a b', id % 4), 'a b3') FROM range(24); ALTER TABLE t ADD COLUMNS (note STRING)");
    bucket.sql(
        "CREATE TEMP VIEW model AS SELECT CAST(id AS INT) AS id, CAST(NULL AS STRING) AS note, CAST(id % 3 AS INT) AS y, nullif(concat('a b', id % 4), 'a b3') AS d FROM range(24)");
    AtomicInteger others =
        bucket.spoil(
            0,
            Fault.NONE,
            request ->
                request.target().toString().matches(".*y(=|%3D)[02].*")
                    || (request.has("list-type")
                        && !request.has("delimiter")
                        && request.has("max-keys=1000")
                        && !request.target().getQuery().contains("y=1")));
    assertThat(rows(bucket.weir.table("t").where("y = 1").selectExpr("sum(id)"))).isEqualTo("[92]");
    assertThat(
            bucket.sql(
                "SELECT count(DISTINCT _metadata.file_path) FROM t WHERE y + 1 = 2 AND d > 'a b0'"))
        .isEqualTo("[2]");
    assertThat(others).hasValue(0);
    for (String query :
        List.of(
            "* FROM # WHERE d IS NULL",
            "* FROM # WHERE y = 9",
            "* FROM # WHERE y = 0 OR d = 'a b1'",
            "* FROM # WHERE y = 2 OR id = 0",
            "* FROM # WHERE id > 100 AND 1 / y > 0",
            "* FROM # a LEFT JOIN # b ON a.id = b.id + 1 AND b.y = 1 WHERE a.d = 'a b2'",
            "* FROM # WHERE y = (SELECT max(y) FROM #)")) {
      assertThat(bucket.sql("SELECT " + query.replace("#", "t") + " ORDER BY 1"))
          .as(query)
          .isEqualTo(
              bucket.sql(
                  "SELECT "
                      + query.replace("#", "(SELECT id, note, y, d FROM model)")
                      + " ORDER BY 1"));
    }
    DataFrame stale = bucket.weir.table("t").where("y = 1").cache();
    assertThat(stale.count()).isEqualTo(8);
    bucket.weir.sql("SELECT 100 AS id").write().mode("append").parquet(bucket.uri("t/y=1/d=late"));
    assertThat(
            Bucket.codeOf(() ->
                stale.write().mode("overwrite").partitionBy("y", "d").parquet(bucket.uri("t"))))
        .isEqualTo(ErrorCode.WRITE_CONFLICT);
    bucket.sql("INSERT OVERWRITE t SELECT * FROM t WHERE y = 1");
    assertThat(bucket.sql("SELECT count(*), sum(id) FROM t")).isEqualTo("[9,192]");
  }

  @Tag("sweep")
  @Test
  void theDailyJobLoadsFromABucket(@TempDir Path warehouse) throws Exception {
    bucket.put(
        "monday/orders.csv",
        "order_id,day,shop,amount,status,changed_at\n1,2025-03-03,Oslo,10.00,new,2025-03-03 09:00:00\n");
    List<String> arguments =
        new ArrayList<>(
            List.of("../../examples/DailyJob.java", warehouse.toString(), bucket.uri("monday")));
    bucket.server.settings().forEach((key, value) -> arguments.add(key + "=" + value));
    assertThat(Jvm.output(Jvm.of(arguments.toArray(String[]::new))).replace(" ", ""))
        .contains("|2025-03-03|Oslo|1|10.00|");
  }

  private static boolean commits(Request request) {
    return request.publishes() && request.key().matches(".*_delta_log/\\d+\\.json");
  }
}
