package dev.weir.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.DataFrame;
import dev.weir.Row;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.output.Trees;
import dev.weir.types.DataTypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChangingTest extends DeltaFixture {
  /** Runs SQL in which @ is the table. */
  private DataFrame sql(String text) {
    return sql(weir, text);
  }

  private DataFrame sql(Weir engine, String text) {
    return engine.sql(text.replace("@", "delta.`" + table + "`"));
  }

  private String shown(String query) {
    return sql(query).collectAsList().stream().map(Row::toString).sorted().toList().toString();
  }

  /** Makes four files, of ten ids each, in two partitions. */
  private void create(String properties) {
    sql(
        "CREATE TABLE @ (id BIGINT, p INT, v BIGINT) USING delta PARTITIONED BY (p) "
            + (properties.isEmpty() ? "" : "TBLPROPERTIES (" + properties + ")"));
    sql("INSERT INTO @ SELECT id, id DIV 10, 0 FROM range(20)");
    sql("INSERT INTO @ SELECT id, id DIV 10 - 2, 0 FROM range(20, 40)");
  }

  private String lastMetrics(String... names) {
    Map<String, String> metrics =
        sql("DESCRIBE HISTORY @ LIMIT 1").first().getAs("operationMetrics");
    return Stream.of(names).map(metrics::get).toList().toString();
  }

  @Test
  void onlyTheFilesWithChangedRowsAreWrittenAgain() throws IOException {
    create("");
    sql("UPDATE @ SET v = 1 WHERE id % 100 = 25");
    assertThat(lastMetrics("numRemovedFiles", "numAddedFiles", "numOutputRows", "numUpdatedRows"))
        .isEqualTo("[1, 1, 10, 1]");
    sql("DELETE FROM @ WHERE p = 1");
    assertThat(lastMetrics("numRemovedFiles", "numAddedFiles", "numDeletedRows"))
        .isEqualTo("[2, 0, 20]");
    sql(
        "MERGE INTO @ t USING range(5, 25) n ON t.id = n.id WHEN MATCHED AND n.id = 6 THEN DELETE WHEN NOT MATCHED AND n.id = 12 THEN INSERT (id, p) VALUES (n.id, 1)");
    assertThat(lastMetrics("numRemovedFiles", "numAddedFiles", "numInsertedRows"))
        .isEqualTo("[1, 2, 1]");
    sql("DELETE FROM @ WHERE id = 1000");
    assertThat(rows(sql("DESCRIBE HISTORY @").select("version", "operation")).toString())
        .isEqualTo(
            "[[5, MERGE], [4, DELETE], [3, UPDATE], [2, WRITE], [1, WRITE], [0, CREATE TABLE]]");
    assertThat(Kernel.rows(table)).hasSize(20);
    assertThat(sql("SELECT * FROM @ VERSION AS OF 2").count()).isEqualTo(40);
    assertThat(shown("EXPLAIN DELETE FROM @ WHERE id = 3")).contains("version 5");
  }

  @Test
  void aChangeThatFailsLeavesNothing() throws IOException {
    sql(
        "CREATE TABLE @ (id INT NOT NULL, s VARCHAR(2)) USING delta; INSERT INTO @ VALUES (1, 'a'), (2, 'b')");
    String twice = "MERGE INTO @ t USING VALUES (1), (1) n (id) ON t.id = n.id WHEN MATCHED THEN ";
    assertFails(ErrorCode.TOO_MANY_ROWS, "Several rows", () -> sql(twice + "UPDATE SET s = 'c'"));
    assertFails(
        ErrorCode.INVALID_CAST, "NOT NULL", () -> sql("UPDATE @ SET id = NULL WHERE id = 2"));
    assertFails(ErrorCode.INVALID_CAST, "2 characters", () -> sql("UPDATE @ SET s = 'abc'"));
    assertFails(ErrorCode.DIVIDE_BY_ZERO, "", () -> sql("DELETE FROM @ WHERE 1 / (id - 2) < 0"));
    assertFails(
        ErrorCode.ACCESS_DENIED,
        "read-only",
        () ->
            sql(
                weir.newReadOnlySession(Map.of("files.roots", folder.toString())),
                "DELETE FROM @"));
    for (String statement : List.of("VACUUM @", "OPTIMIZE @", "ALTER TABLE @ ADD COLUMN x INT")) {
      assertFails(
          ErrorCode.ACCESS_DENIED,
          "read-only",
          () -> sql(weir.newReadOnlySession(Map.of("files.roots", folder.toString())), statement));
    }
    Weir confined = weir.newSession();
    confined.conf().set("files.roots", Files.createDirectory(folder.resolve("other")).toString());
    for (String statement :
        List.of("DELETE FROM @", "VACUUM @", "OPTIMIZE @", "DESCRIBE HISTORY @")) {
      assertFails(ErrorCode.ACCESS_DENIED, "files.roots", () -> sql(confined, statement));
    }
    assertThat(dataFiles()).hasSize(1);
    sql(twice + "DELETE");
    assertThat(Kernel.rows(table)).containsExactly(List.of(2, "b"));
    assertThat(weir.prepare("UPDATE delta.`" + table + "` SET s = ? WHERE id = ?").update("z", 2))
        .isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "delta.appendOnly, appendOnly, true",
    "delta.enableChangeDataFeed, changeDataFeed, true",
    "delta.enableRowTracking, rowTracking, false"
  })
  void aTableThatCannotBeChangedSafelyIsRefusedByName(
      String property, String feature, boolean optimizes) throws IOException {
    create(property + " = true");
    for (String statement :
        List.of(
            "DELETE FROM @ WHERE id = 1",
            "UPDATE @ SET v = 1",
            "INSERT INTO @ REPLACE WHERE id = 1 VALUES (1, 1, 1)",
            "MERGE INTO @ t USING range(2) n ON t.id = n.id WHEN MATCHED THEN DELETE")) {
      assertFails(ErrorCode.UNSUPPORTED, feature, () -> sql(statement));
    }
    sql(
        "MERGE INTO @ t USING range(41) n ON t.id = n.id WHEN NOT MATCHED THEN INSERT (id, p) VALUES (n.id, 0)");
    if (optimizes) {
      assertThat(sql("OPTIMIZE @").first().getLong(1)).isEqualTo(5);
    } else {
      assertFails(ErrorCode.UNSUPPORTED, feature, () -> sql("OPTIMIZE @"));
    }
    assertThat(Kernel.rows(table)).hasSize(41);
  }

  @Test
  void soIsOneWithAConstraint() throws IOException {
    append("SELECT 1 AS i");
    edit(0, "\"minWriterVersion\":\\d", "\"minWriterVersion\":3");
    edit(0, "\"configuration\":\\{", "\"configuration\":{\"delta.constraints.positive\":\"i > 0\"");
    assertFails(ErrorCode.UNSUPPORTED, "checkConstraints", () -> sql("UPDATE @ SET i = -1"));
  }

  @Test
  void deletionVectorsAreFollowedAndKeptFromVacuum() throws IOException {
    String data = System.getProperty("weir.data");
    assumeTrue(data != null, "Needs -Dweir.data");
    Path source = Path.of(data, "delta", "dv-partitioned-with-checkpoint");
    for (Path path : Trees.list(source)) {
      Files.copy(path, table.resolve(source.relativize(path)));
    }
    List<List<Object>> expected = new ArrayList<>(Kernel.rows(table));
    sql(
        "ALTER TABLE @ SET TBLPROPERTIES (delta.deletedFileRetentionDuration = 'interval 0 hours'); VACUUM @");
    assertSame(Kernel.rows(table), expected);
    Object gone = expected.getLast().getFirst();
    expected.removeIf(row -> row.getFirst().equals(gone));
    sql("DELETE FROM @ WHERE " + read().columns()[0] + " = " + gone);
    assertSame(Kernel.rows(table), expected);
    sql("OPTIMIZE @; VACUUM @");
    assertSame(Kernel.rows(table), expected);
  }

  /** The second statement commits while the first finds its rows. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE @ SET v = overtake(1L) + id - id WHERE p = 0 AND id = 1 | INSERT INTO @ VALUES (1, 1, 7)                  | 41 8
          UPDATE @ SET v = overtake(1L) + id - id WHERE p = 0 AND id = 1 | INSERT INTO @ VALUES (500, 0, 7)                | 41 8
          UPDATE @ SET v = overtake(1L) + id - id WHERE p = 0 AND id = 1 | DELETE FROM @ WHERE id = 25                     | 39 1
          UPDATE @ SET v = overtake(1L) + id - id WHERE p = 0 AND id = 1 | OPTIMIZE @ WHERE p = 1                          | 40 1
          UPDATE @ SET v = overtake(1L) + id - id WHERE p = 0 AND id = 1 | INSERT INTO @ VALUES (1, 0, 7)                  | added rows
          UPDATE @ SET v = overtake(1L) + id - id WHERE p = 0 AND id = 1 | DELETE FROM @ WHERE id = 2                      | removed files
          UPDATE @ SET v = overtake(1L) + id - id WHERE p = 0 AND id = 1 | OPTIMIZE @                                      | removed files
          UPDATE @ SET v = overtake(1L) + id - id WHERE p = 0 AND id = 1 | ALTER TABLE @ ADD COLUMN x INT                  | changed its columns
          DELETE FROM @ WHERE p = 0 AND overtake(id) = 1                 | DELETE FROM @ WHERE p = 0 AND id >= 20          | removed files
          DELETE FROM @ WHERE p = 0 AND overtake(id) IN (SELECT id - 10 FROM @ WHERE p = 1) | DELETE FROM @ WHERE p = 1    | removed files
          MERGE INTO @ t USING (SELECT overtake(id) AS id FROM range(50, 51)) n ON t.id = n.id WHEN NOT MATCHED THEN INSERT (id, p) VALUES (n.id, 0) | INSERT INTO @ VALUES (50, 1, 0) | added rows
          MERGE INTO @ t USING (SELECT overtake(id) AS id FROM range(50, 51)) n ON t.id = n.id AND t.p = 0 WHEN NOT MATCHED THEN INSERT (id, p) VALUES (n.id, 0) | INSERT INTO @ VALUES (50, 1, 3) | 42 3
          INSERT OVERWRITE @ PARTITION (p = 0) SELECT overtake(id), 5 FROM range(1) | INSERT OVERWRITE @ PARTITION (p = 1) VALUES (1, 2) | 2 7
          INSERT OVERWRITE @ PARTITION (p = 0) SELECT overtake(id), 5 FROM range(1) | INSERT INTO @ VALUES (500, 0, 2)     | added rows
          SET partition.overwrite = dynamic; INSERT OVERWRITE @ SELECT overtake(id), 0, 5 FROM range(1) | DELETE FROM @ WHERE p = 1 | 1 5
          SET partition.overwrite = dynamic; INSERT OVERWRITE @ SELECT overtake(id), 0, 5 FROM range(1) | INSERT INTO @ VALUES (500, 0, 2) | added rows
          """)
  void conflictsAreDeltas(String first, String second, String outcome) throws IOException {
    create("");
    AtomicReference<List<List<Object>>> afterSecond = new AtomicReference<>();
    AtomicBoolean waiting = new AtomicBoolean(true);
    weir.udf()
        .register(
            "overtake",
            (Long value) -> {
              if (waiting.getAndSet(false)) {
                CompletableFuture.runAsync(
                        () -> {
                          try (Weir other = Weir.builder().memory("32m").open()) {
                            sql(other, second);
                            afterSecond.set(rows(sql(other, "SELECT * FROM @")));
                          }
                        })
                    .join();
              }
              return value;
            },
            DataTypes.LongType);
    if (Character.isDigit(outcome.charAt(0))) {
      sql(first);
      assertThat(shown("SELECT count(*) || ' ' || sum(v) FROM @")).isEqualTo("[[" + outcome + "]]");
      assertSame(Kernel.rows(table), rows(read()));
    } else {
      assertFails(ErrorCode.WRITE_CONFLICT, outcome, () -> sql(first));
      assertSame(Kernel.rows(table), afterSecond.get());
    }
  }

  @Tag("sweep")
  @Test
  void writersThatRetryLoseNoUpdate() throws Exception {
    create("");
    try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
      List<Callable<Object>> work =
          Stream.of(
                  "UPDATE @ SET v = v + 1 WHERE id = 1",
                  "UPDATE @ SET v = v + 1 WHERE id IN (1, 11)",
                  "OPTIMIZE @")
              .<Callable<Object>>map(statement ->
                  () -> {
                    try (Weir own = Weir.builder().memory("32m").open()) {
                      for (int done = 0; done < 8; ) {
                        try {
                          sql(own, statement);
                          done++;
                        } catch (WeirException e) {
                          assertThat(e.code())
                              .as(e.getMessage())
                              .isEqualTo(ErrorCode.WRITE_CONFLICT);
                        }
                      }
                      return own;
                    }
                  })
              .toList();
      for (Future<Object> done : threads.invokeAll(work)) {
        done.get();
      }
    }
    assertThat(shown("SELECT count(*), sum(v), max(v) FROM @")).isEqualTo("[[40,24,16]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "name"})
  void mergeSchemaAddsColumnsAndFields(String mapping) throws IOException {
    writer("SELECT 1 AS id, array(named_struct('a', 1)) AS s")
        .option("delta.columnMapping.mode", mapping)
        .save(table.toString());
    String wider =
        "SELECT TIMESTAMP_NTZ '2025-01-01 00:00:00' AS t, array(named_struct('b', 'x')) AS S, 2 AS id";
    assertFails(ErrorCode.TYPE_MISMATCH, "mergeSchema", () -> append(wider));
    assertFails(
        ErrorCode.TYPE_MISMATCH,
        "`id`",
        () ->
            writer("SELECT 'x' AS id, 1 AS more")
                .mode("append")
                .option("mergeSchema", true)
                .save(table.toString()));
    writer(wider).mode("append").option("mergeSchema", true).save(table.toString());
    writer("SELECT 3 AS id, true AS `Flag`")
        .mode("overwrite")
        .option("mergeSchema", true)
        .option("replaceWhere", "id > 2")
        .save(table.toString());
    assertThat(read().schema().simpleString())
        .isEqualTo("struct<id:int,s:array<struct<a:int,b:string>>,t:timestamp_ntz,Flag:boolean>");
    assertThat(rows(read().orderBy("id")).toString())
        .isEqualTo(
            "[[1, [[1, null]], null, null], [2, [[null, x]], 2025-01-01T00:00, null], [3, null, null, true]]");
    assertSame(Kernel.rows(table), rows(read()));
    assertThat(Files.readString(commit(1))).contains("timestampNtz");
  }

  @Test
  void replaceWhereTakesOnlyRowsThatMeetIt() throws IOException {
    Consumer<String> replace =
        query ->
            writer(query)
                .mode("overwrite")
                .option("replaceWhere", "id >= 5")
                .save(table.toString());
    replace.accept("SELECT id FROM range(5, 8)");
    append("SELECT id FROM range(7)");
    assertFails(
        ErrorCode.INVALID_CAST,
        "does not meet",
        () -> replace.accept("SELECT id FROM range(4, 8)"));
    assertFails(
        ErrorCode.INVALID_CAST,
        "does not meet",
        () -> replace.accept("SELECT CAST(NULL AS BIGINT) AS id"));
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        "overwrite",
        () ->
            writer("SELECT 9L AS id")
                .mode("append")
                .option("replaceWhere", "id = 9")
                .save(table.toString()));
    assertThat(dataFiles()).hasSize(2);
    replace.accept("SELECT 9 AS id");
    assertThat(shown("SELECT * FROM @")).isEqualTo("[[0], [1], [2], [3], [4], [9]]");
  }

  @Test
  void optimizeChangesNoRowForAStream() throws IOException {
    create("");
    assertThat(rows(sql("OPTIMIZE @ WHERE p = 1").drop("path"))).containsExactly(List.of(2L, 1L));
    assertThat(Files.readString(commit(3)))
        .contains("\"dataChange\":false")
        .doesNotContain("\"dataChange\":true");
    assertThat(rows(sql("OPTIMIZE @ WHERE p = 1").drop("path"))).containsExactly(List.of(0L, 0L));
    assertThat(commit(4)).doesNotExist();
    assertThat(rows(sql("DESCRIBE DETAIL @").select("format", "partitionColumns", "numFiles")))
        .containsExactly(List.of("delta", List.of("p"), 3L));
  }

  @Test
  void vacuumKeepsWhatAnyRecentVersionNeeds() throws IOException {
    create("");
    sql("DELETE FROM @ WHERE p = 1");
    Path stray = Files.writeString(table.resolve("p=0/stray.parquet"), "x");
    Path hidden =
        Files.writeString(Files.createDirectory(table.resolve("_checkpoints")).resolve("0"), "x");
    Path outside =
        Files.writeString(Files.createDirectory(folder.resolve("outside")).resolve("file"), "x");
    Files.createSymbolicLink(table.resolve("link"), outside.getParent());
    for (Path file :
        Stream.concat(dataFiles().stream(), Stream.of(stray, hidden, outside)).toList()) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(30))));
    }
    Path beingWritten = Files.writeString(table.resolve("new.parquet"), "x");
    assertFails(ErrorCode.INVALID_ARGUMENT, "168 hours", () -> sql("VACUUM @ RETAIN 167.5 HOURS"));
    assertThat(shown("VACUUM @ DRY RUN")).contains("stray").doesNotContain("part-");
    assertThat(stray).exists();
    sql("VACUUM @");
    assertThat(stray).doesNotExist();
    assertThat(beingWritten).exists();
    // The checkpoint of this version has forgotten the files that were removed.
    sql(
        "ALTER TABLE @ SET TBLPROPERTIES (delta.deletedFileRetentionDuration = 'interval 0 hours', delta.checkpointInterval = 1)");
    assertThat(sql("VACUUM @ RETAIN 1 HOURS").count()).isZero();
    assertThat(Kernel.rows(table, 2)).hasSize(40);
    assertThat(weir.sql("VACUUM '" + table + "'").count()).isEqualTo(3);
    assertThat(Kernel.rows(table)).hasSize(20);
    assertThat(List.of(hidden, outside)).allMatch(Files::exists);
    assertFails(ErrorCode.FILE_NOT_FOUND, "VACUUM", () -> sql("SELECT * FROM @ VERSION AS OF 2"));
  }

  @Test
  void aWarehouseKeepsDeltaTablesByName() throws IOException {
    try (Weir own =
        Weir.builder()
            .memory("32m")
            .config("warehouse", folder.resolve("warehouse").toString())
            .open()) {
      own.sql(
          "CREATE TABLE t (id INT COMMENT 'the key', c CHAR(3), p STRING) USING delta PARTITIONED BY (p) TBLPROPERTIES (delta.autoOptimize.optimizeWrite = true, delta.checkpointInterval = 5)");
      own.sql(
          "INSERT INTO t PARTITION (p = 'a') VALUES (1, 'x'), (2, 'y'); CREATE TEMP VIEW v AS SELECT * FROM t; UPDATE t SET p = 'b' WHERE c = 'y'");
      assertThat(rows(own.sql("SHOW PARTITIONS t")).toString()).isEqualTo("[[p=a], [p=b]]");
      own.sql("MERGE INTO t USING v ON t.id = v.id WHEN MATCHED THEN UPDATE SET id = v.id + 1");
      own.sql("SELECT 'c' AS p, 9 AS id, 5 AS extra")
          .write()
          .mode("append")
          .option("mergeSchema", true)
          .saveAsTable("t");
      own.sql("SELECT 'b' AS p, 7 AS id")
          .writeTo("t")
          .overwrite(dev.weir.functions.col("p").equalTo("b"));
      assertThat(rows(own.sql("SELECT id, extra FROM t ORDER BY id")).toString())
          .isEqualTo("[[2, null], [7, null], [9, 5]]");
      assertThat(own.sql("SHOW CREATE TABLE t").first().getString(0))
          .contains(
              "id INT COMMENT 'the key'",
              "c CHAR(3)",
              "USING delta",
              "PARTITIONED BY (p)",
              "checkpointInterval",
              "optimizeWrite");
      own.sql(
          "CREATE OR REPLACE TABLE t USING delta AS SELECT max(id) AS most FROM t; ALTER TABLE t RENAME TO u");
      assertThat(rows(own.table("u"))).containsExactly(List.of(9));
      assertThat(own.read().option("versionAsOf", 1).table("u").count()).isEqualTo(2);
      assertThat(own.sql("DESCRIBE HISTORY u").count()).isEqualTo(7);
      own.sql("TRUNCATE TABLE u");
      assertThat(own.table("u").count()).isZero();

      create("");
      assertFails(
          ErrorCode.INVALID_QUERY,
          "other columns",
          () -> own.sql("CREATE TABLE e (id INT) USING delta LOCATION '" + table + "'"));
      assertFails(
          ErrorCode.OUTPUT_EXISTS,
          "already",
          () -> own.sql("CREATE TABLE e USING delta LOCATION '" + table + "' AS SELECT 1 AS i"));
      assertFails(
          ErrorCode.UNSUPPORTED,
          "Delta table",
          () -> own.sql("CREATE TABLE e USING parquet LOCATION '" + table + "'"));
      own.sql(
          "CREATE TABLE e USING delta LOCATION '"
              + table
              + "'; DELETE FROM e WHERE id > 4; DROP TABLE e; DROP TABLE u");
      assertThat(Kernel.rows(table)).hasSize(5);
      assertThat(folder.resolve("warehouse/default.db")).isEmptyDirectory();
    }
  }
}
