package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.output.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements are compared with Spark's by SparkCatalogTest. This has what Spark cannot settle. */
class WarehouseTest extends OutputFixture {
  private Weir.Builder engine() {
    return Weir.builder().memory("64m").threads(2).config("warehouse", path("warehouse"));
  }

  @BeforeEach
  void openWarehouse() {
    weir.close();
    weir = engine().open();
  }

  /** Runs SQL in which @ is the test's folder, and returns its sorted rows. */
  private String sql(Weir session, String text) {
    return texts(session.sql(text.replace("@", folder.toString()))).toString();
  }

  private static List<String> texts(DataFrame rows) {
    return rows.collectAsList().stream()
        .map(row -> IntStream.range(0, row.size()).mapToObj(row::get).toList().toString())
        .sorted()
        .toList();
  }

  private String sql(String text) {
    return sql(weir, text);
  }

  private List<String> folders(String name) throws IOException {
    return InputFile.names(folder.resolve(name));
  }

  @Test
  void whatOneEngineMakesAnotherSees() {
    sql(
        "CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 1 AS i; CREATE TABLE gone AS SELECT 2 AS i; CREATE TEMP VIEW mine AS TABLE s.t; CREATE VIEW v AS SELECT i + 1 AS j FROM s.t");
    PreparedQuery direct = weir.prepare("SELECT sum(i) FROM s.t");
    PreparedQuery byView = weir.prepare("SELECT sum(i) FROM mine");
    sql("CACHE TABLE kept AS TABLE mine");
    assertThat(List.of(direct.run().getLong(0, 0), byView.run().getLong(0, 0))).containsOnly(1L);
    try (Weir other = engine().open()) {
      assertThat(sql(other, "SHOW TABLES")).isEqualTo("[[default, v, false]]");
      assertThat(other.prepare("INSERT INTO s.t VALUES (?)").update(5)).isOne();
      assertThat(sql("TABLE v")).isEqualTo("[[2], [6]]");
      assertThat(List.of(direct.run().getLong(0, 0), byView.run().getLong(0, 0))).containsOnly(6L);
      assertThat(sql("TABLE kept")).isEqualTo("[[1]]");
      assertThat(sql("REFRESH TABLE s.t; TABLE kept")).isEqualTo("[[1], [5]]");
      assertThat(weir.catalog().isCached("kept")).isTrue();
      sql(other, "CREATE OR REPLACE TABLE s.t USING json AS SELECT 'x' AS name");
    }
    assertThat(sql("TABLE mine")).isEqualTo("[[x]]");
    assertFails(
        ErrorCode.UNKNOWN_COLUMN, () -> sql("TABLE v"), "The view `default.v` cannot be read");
  }

  @Test
  void withNoWarehouseNothingIsWritten() throws IOException {
    try (Weir plain = Weir.builder().memory("32m").open()) {
      sql(
          plain,
          "CREATE SCHEMA s; USE s; CREATE TABLE t USING parquet AS SELECT 1 AS i; CREATE VIEW v AS TABLE t; CREATE TABLE default.n AS SELECT 1 AS i; USE default");
      sql(
          plain,
          "MERGE INTO s.t USING default.n ON s.t.i = default.n.i WHEN MATCHED THEN UPDATE SET i = t.i + n.i; DROP TABLE n");
      plain.range(2).write().saveAsTable("t");
      assertThat(sql(plain.newSession(), "SELECT s.v.i, t.id FROM s.v, t"))
          .isEqualTo("[[2, 0], [2, 1]]");
      assertThat(sql(plain, "SHOW TABLES IN s")).isEqualTo("[[s, t, false], [s, v, false]]");
      assertFails(
          ErrorCode.UNSUPPORTED,
          () -> sql(plain, "CREATE TABLE p (i INT) PARTITIONED BY (d DATE)"),
          "warehouse");
      assertThat(files()).isEmpty();
      assertThat(
              sql(
                  plain,
                  "CREATE TABLE s.e USING csv LOCATION '@/e' AS SELECT 7 AS i; DROP SCHEMA s CASCADE; SHOW TABLES"))
          .isEqualTo("[[default, t, false]]");
      assertThat(files()).hasSize(1);
    }
  }

  @Test
  void onlyAManagedTablesFilesAreDeleted() throws IOException {
    sql(
        "CREATE SCHEMA s; USE s; CREATE TABLE m PARTITIONED BY (a, b) AS SELECT id, id % 2 AS a, id % 3 AS b FROM range(6)");
    sql(
        "CREATE EXTERNAL TABLE e (id BIGINT) PARTITIONED BY (a INT, b INT) STORED AS PARQUET LOCATION '@/warehouse/s.db/e'; INSERT INTO e TABLE m");
    assertThat(sql("INSERT OVERWRITE e VALUES (9, 0, 0); SELECT count(*), max(id) FROM e"))
        .isEqualTo("[[6, 9]]");
    assertThat(sql("ALTER TABLE m DROP PARTITION (b = 1), PARTITION (a = 0); SHOW PARTITIONS m"))
        .isEqualTo("[[a=1/b=0], [a=1/b=2]]");
    assertThat(sql("ALTER TABLE e DROP PARTITION (b = '01'), PARTITION (a = 0); SHOW PARTITIONS e"))
        .isEqualTo("[[a=1/b=0], [a=1/b=2]]");
    assertFails(
        ErrorCode.INVALID_QUERY,
        () -> sql("INSERT OVERWRITE m PARTITION (a, b = 0) VALUES (1, 1)"),
        "`a` comes before");
    String managed = "@/warehouse/s.db/" + folders("warehouse/s.db").getLast();
    Files.createSymbolicLink(
        folder.resolve("link"), Path.of(managed.replace("@", folder.toString())));
    for (String location :
        List.of(managed, managed + "/a=1", "@/link/x", "@", "@/warehouse/_catalog/x")) {
      assertFails(
          ErrorCode.INVALID_ARGUMENT,
          () -> sql("CREATE TABLE x (i INT) USING parquet LOCATION '" + location + "'"),
          "cannot hold the warehouse");
    }
    sql("USE default; DROP SCHEMA s CASCADE");
    assertThat(folders("warehouse/s.db")).containsExactly("e");
    assertThat(sql("SELECT count(*) FROM parquet.`@/warehouse/s.db/e`")).isEqualTo("[[6]]");
  }

  @Test
  void aFailureLeavesWhatWasThere() throws IOException {
    sql("CREATE TABLE t (i INT NOT NULL, c CHAR(2)) USING parquet; INSERT INTO t VALUES (1, 'a')");
    assertFails(
        ErrorCode.INVALID_CAST,
        () -> sql("INSERT OVERWRITE t VALUES (2, 'b'), (NULL, 'b')"),
        "NOT NULL");
    assertFails(
        ErrorCode.DIVIDE_BY_ZERO,
        () -> sql("CREATE OR REPLACE TABLE t USING parquet AS SELECT 1 / id AS i FROM range(3)"),
        "zero");
    assertFails(
        ErrorCode.INVALID_QUERY,
        () -> sql("CREATE OR REPLACE TABLE t AS SELECT 1 AS i"),
        "would be in memory");
    assertFails(
        ErrorCode.INVALID_QUERY,
        () -> weir.sql("CREATE VIEW v AS SELECT ? AS i", new Object[] {1}),
        "parameters");
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> weir.createTable("t", "i INT"), "already");
    assertFails(ErrorCode.UNSUPPORTED, () -> sql("DELETE FROM t"), "Delta");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> sql("CREATE TABLE u (i INT) USING csv OPTIONS (hedaer true)"),
        "`header`");
    assertThat(sql("SELECT i, length(c) FROM t WHERE c = 'a'")).isEqualTo("[[1, 2]]");
    assertThat(sql("CREATE OR REPLACE TABLE t USING parquet AS SELECT i + 1 AS i FROM t; TABLE t"))
        .isEqualTo("[[2]]");
    assertThat(folders("warehouse/default.db")).hasSize(1);
  }

  @Test
  void noNameOrValueLeadsOutOfItsFolder() throws IOException {
    for (String name :
        List.of("`..`", "`../x`", "`a/b`", "`a.b`", "`a\\b`", "`a=1`", "x".repeat(129))) {
      for (String statement :
          List.of(
              "CREATE SCHEMA %s",
              "CREATE TABLE %s USING csv AS SELECT 1",
              "CREATE VIEW %s AS SELECT 1",
              "CREATE OR REPLACE VIEW v AS SELECT 1; ALTER VIEW v RENAME TO %s")) {
        assertFails(
            ErrorCode.INVALID_ARGUMENT, () -> sql(statement.formatted(name)), "ASCII letters");
      }
    }
    sql(
        "CREATE TABLE t (i INT) USING parquet PARTITIONED BY (`../k` STRING); INSERT OVERWRITE t PARTITION (`../k` = '../../../x') VALUES (1)");
    assertThat(sql("TABLE t")).isEqualTo("[[1, ../../../x]]");
    assertThat(folders("")).containsExactly("warehouse");
    assertThat(folders("warehouse/default.db")).hasSize(1);
  }

  @Test
  void aTenantHasOnlyWhatItsRootsHold() throws IOException {
    sql(
        "CREATE SCHEMA a; CREATE SCHEMA b; CREATE TABLE a.t AS SELECT 1 AS i; CREATE TABLE b.t AS SELECT 2 AS i; CREATE TABLE t USING csv AS SELECT 3 AS i");
    sql(
        "CREATE TABLE a.e USING json LOCATION '@/e' AS SELECT 4 AS i; CREATE VIEW a.leak AS TABLE b.t; CREATE VIEW a.path AS SELECT * FROM json.`@/e`");
    Weir confined = weir.newSession();
    confined.conf().set("files.roots", path("warehouse/a.db"));
    for (Weir tenant :
        List.of(confined, weir.newReadOnlySession(Map.of("files.roots", path("warehouse/a.db"))))) {
      assertThat(
              sql(tenant, "SHOW SCHEMAS") + sql(tenant, "SHOW TABLES") + sql(tenant, "TABLE a.t"))
          .isEqualTo("[[a], [default]][][[1]]");
      for (String statement :
          List.of(
              "TABLE b.t",
              "TABLE t",
              "TABLE a.leak",
              "USE b",
              "DESCRIBE b.t",
              "SHOW TABLES IN b")) {
        assertFails(ErrorCode.UNKNOWN_TABLE, () -> sql(tenant, statement), "There is no");
      }
      for (String statement :
          List.of(
              "TABLE a.e",
              "TABLE a.path",
              "SHOW CREATE TABLE a.e",
              "INSERT INTO a.e VALUES (1)",
              "CREATE SCHEMA c",
              "CREATE VIEW v AS SELECT 1",
              "CREATE TABLE u USING csv AS SELECT 1",
              "CREATE TABLE a.u (i INT) USING csv LOCATION '@/u'")) {
        assertFails(
            ErrorCode.ACCESS_DENIED,
            () -> sql(tenant, statement),
            tenant.equals(confined) ? "files.roots" : "");
      }
    }
    sql(
        confined,
        "DROP SCHEMA IF EXISTS b CASCADE; DROP TABLE IF EXISTS b.t; CREATE TABLE a.u AS TABLE a.t; INSERT OVERWRITE a.u VALUES (5)");
    Weir reader = weir.newReadOnlySession();
    assertThat(sql(reader, "SELECT * FROM b.t, a.u")).isEqualTo("[[2, 5]]");
    assertThat(
            sql(reader, "DESCRIBE EXTENDED a.t")
                + sql(reader, "DESCRIBE SCHEMA a")
                + sql(reader, "SET warehouse"))
        .doesNotContain(folder.toString());
    for (String statement :
        List.of(
            "TABLE a.e",
            "DROP TABLE a.t",
            "DROP VIEW a.leak",
            "DROP SCHEMA b CASCADE",
            "TRUNCATE TABLE a.t",
            "ALTER TABLE a.t RENAME TO x",
            "ALTER TABLE a.t ADD COLUMN j INT",
            "COMMENT ON TABLE a.t IS 'x'",
            "ALTER VIEW a.leak AS SELECT 1")) {
      assertFails(ErrorCode.ACCESS_DENIED, () -> sql(reader, statement), "read-only");
    }
  }

  @Test
  void aManagedTableIsReadAsItsOptionsWroteItWhateverItsFolderIsCalled() {
    try (Weir other = engine().config("warehouse", path("w [1]*")).open()) {
      for (String format :
          List.of(
              "csv OPTIONS (header true, delimiter ';', compression 'gzip', multiLine true, inferSchema true, quoteAll true)",
              "json OPTIONS (multiLine true)")) {
        assertThat(
                sql(
                    other,
                    "CREATE OR REPLACE TABLE t (i INT, s STRING) USING " + format + "; TABLE t"))
            .isEqualTo("[]");
        assertThat(sql(other, "INSERT INTO t VALUES (1, 'a;\nb'), (2, NULL); TABLE t"))
            .isEqualTo("[[1, a;\nb], [2, null]]");
      }
    }
  }

  @Test
  void aDefinitionReadsBackAsTheSame() {
    sql(
        """
        CREATE TABLE t (`select` VARCHAR(3) NOT NULL COMMENT 'it\\'s \\\\ é', `a b` STRUCT<`x``y`: ARRAY<DECIMAL(5,2)>>, span INTERVAL DAY TO HOUR, id BIGINT, day DATE)
        USING parquet OPTIONS (compression 'zstd') PARTITIONED BY (day) CLUSTERED BY (id) SORTED BY (`select`) INTO 4 BUCKETS
        COMMENT 'two\nlines' LOCATION '@/t' TBLPROPERTIES (owner = 'me')\
        """);
    String definition = weir.sql("SHOW CREATE TABLE t").first().getString(0);
    String description = sql("DESCRIBE EXTENDED t");
    assertThat(description)
        .contains(
            "[Type, EXTERNAL, ]",
            "[Num Buckets, 4, ]",
            "[select, varchar(3), it's \\ é]",
            "[Table Properties, [owner=me], ]");
    try (Weir other = engine().open()) {
      assertThat(sql(other, "DESCRIBE EXTENDED t")).isEqualTo(description);
      assertThat(sql(other, "DROP TABLE t; " + definition + "; DESCRIBE EXTENDED t"))
          .isEqualTo(description);
    }
  }

  @Test
  void dataFramesWriteAndListTables() {
    sql("CREATE SCHEMA s COMMENT 'ours'");
    DataFrame rows = weir.range(4).selectExpr("id % 2 AS p", "id");
    rows.write().partitionBy("p").bucketBy(2, "id").mode("append").saveAsTable("s.t");
    assertThat(weir.table("s.t").columns()).containsExactly("id", "p");
    assertFails(ErrorCode.INVALID_QUERY, () -> rows.write().saveAsTable("s.t"), "already");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> rows.write().format("csv").mode("append").saveAsTable("s.t"),
        "another format");
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> rows.write().mode("overwrite").option("replaceWhere", "p < 2").saveAsTable("s.t"),
        "Delta");
    rows.write().mode("ignore").saveAsTable("s.t");
    weir.catalog().setCurrentDatabase("s");
    weir.sql("SELECT 2 AS p, 7 AS id").write().mode("append").saveAsTable("t");
    weir.sql("SELECT 8 AS p, 2 AS id").write().insertInto("t");
    weir.sql("SELECT 0 AS p, 9 AS id").writeTo("t").overwritePartitions();
    weir.sql("SELECT 3 AS p, 6 AS id").writeTo("t").append();
    assertThat(sql("TABLE t")).isEqualTo("[[1, 1], [3, 1], [6, 3], [7, 2], [8, 2], [9, 0]]");
    assertThat(texts(weir.catalog().listColumns("t")))
        .containsExactly(
            "[id, null, bigint, true, false, true]", "[p, null, bigint, true, true, false]");
    rows.limit(1).writeTo("t").overwrite(functions.lit(true));
    assertThat(weir.table("t").count()).isOne();
    weir.table("t").select("id").write().mode("overwrite").saveAsTable("t");
    assertThat(sql("TABLE t")).isEqualTo("[[0]]");
    assertFails(ErrorCode.UNKNOWN_TABLE, () -> rows.writeTo("u").replace(), "`u`");
    rows.writeTo("u")
        .using("json")
        .option("path", path("u"))
        .tableProperty("comment", "copied")
        .partitionedBy(functions.col("p"))
        .create();
    assertThat(weir.catalog().createTable("w", path("u"), "json").count()).isEqualTo(4);
    assertThat(texts(weir.catalog().listTables().select("name", "description", "tableType")))
        .containsExactly("[t, null, MANAGED]", "[u, copied, EXTERNAL]", "[w, null, EXTERNAL]");
    assertThat(texts(weir.catalog().listDatabases().select("name", "description")))
        .containsExactly("[default, null]", "[s, ours]");
    assertThat(
            List.of(
                weir.catalog().tableExists("s", "u"),
                weir.catalog().tableExists("default.u"),
                weir.catalog().databaseExists("S")))
        .containsExactly(true, false, true);
  }

  private static List<String> listed(ResultSet rows, String... columns) throws SQLException {
    List<String> found = new ArrayList<>();
    while (rows.next()) {
      StringBuilder text = new StringBuilder();
      for (String column : columns) {
        text.append(rows.getString(column)).append(' ');
      }
      found.add(text.toString().strip());
    }
    return found;
  }

  @Test
  void jdbcSeesSchemas() throws SQLException {
    sql(
        "CREATE SCHEMA s; CREATE TABLE s.t (i INT COMMENT 'its key') USING parquet PARTITIONED BY (d DATE) COMMENT 'ours'; CREATE VIEW s.v AS SELECT i FROM s.t; CREATE TABLE t (k INT PRIMARY KEY)");
    try (Connection connection = weir.dataSource().getConnection()) {
      DatabaseMetaData about = connection.getMetaData();
      assertThat(listed(about.getSchemas(), "TABLE_SCHEM")).containsExactly("default", "s");
      assertThat(
              listed(
                  about.getTables(null, null, "%", null),
                  "TABLE_SCHEM",
                  "TABLE_NAME",
                  "TABLE_TYPE",
                  "REMARKS"))
          .containsExactly("default t TABLE null", "s t TABLE ours", "s v VIEW null");
      assertThat(listed(about.getColumns(null, "s", "t", null), "COLUMN_NAME", "REMARKS"))
          .containsExactly("i its key", "d null");
      assertThat(listed(about.getPrimaryKeys(null, "default", "t"), "COLUMN_NAME"))
          .containsExactly("k");
      connection.setSchema("s");
      assertThat(connection.getSchema()).isEqualTo("s");
      java.sql.PreparedStatement insert =
          connection.prepareStatement("INSERT INTO t PARTITION (d = ?) VALUES (?), (2)");
      insert.setString(1, "2025-01-31");
      insert.setInt(2, 1);
      assertThat(insert.executeUpdate()).isEqualTo(2);
      assertThat(
              listed(connection.createStatement().executeQuery("SHOW PARTITIONS t"), "partition"))
          .containsExactly("d=2025-01-31");
    }
  }

  @Test
  void enginesThatChangeItAtOnceLoseNothing() throws Exception {
    try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
      List<Callable<Object>> work =
          IntStream.range(0, 3)
              .<Callable<Object>>mapToObj(writer ->
                  () -> {
                    try (Weir own = engine().open()) {
                      own.range(writer, writer + 1).write().mode("append").saveAsTable("shared");
                      for (int view = 0; view < 36; view++) {
                        own.sql("CREATE VIEW v%d_%d AS SELECT 1".formatted(writer, view));
                      }
                      return own;
                    }
                  })
              .toList();
      for (Future<Object> done : threads.invokeAll(work)) {
        done.get();
      }
    }
    assertThat(weir.sql("SHOW VIEWS").count()).isEqualTo(108);
    assertThat(sql("TABLE shared")).isEqualTo("[[0], [1], [2]]");
    assertThat(folders("warehouse/default.db")).hasSize(1);
  }

  private static final String BEFORE =
      "CREATE SCHEMA s; CREATE TABLE s.t PARTITIONED BY (p) AS SELECT id, id AS p FROM range(2); CREATE VIEW s.v AS SELECT 1 AS i";

  /** Returns every name with its rows. */
  private String contents(Weir session) {
    return session.sql("SHOW SCHEMAS").collectAsList().stream()
        .map(schema ->
            schema.getString(0)
                + session.sql("SHOW TABLES IN " + schema.getString(0)).collectAsList().stream()
                    .map(table ->
                        table.getString(1)
                            + sql(
                                session, "TABLE " + table.getString(0) + "." + table.getString(1)))
                    .toList())
        .toList()
        .toString();
  }

  /** A copy of the warehouse made at a step is what a kill at that step would leave. */
  @Tag("sweep")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE SCHEMA u",
        "CREATE TABLE s.u AS SELECT 5 AS i",
        "CREATE OR REPLACE TABLE s.t USING json AS SELECT 5 AS i",
        "CREATE OR REPLACE VIEW s.v AS SELECT 5",
        "ALTER TABLE s.t RENAME TO u",
        "ALTER TABLE s.t ADD COLUMN j INT",
        "ALTER TABLE s.t DROP PARTITION (p = 1)",
        "INSERT OVERWRITE s.t PARTITION (p = 1) VALUES (5)",
        "DROP TABLE s.t",
        "DROP SCHEMA s CASCADE"
      })
  void aKillOrAFailureAtAnyStepLeavesTheOldOrTheNew(String change) throws IOException {
    sql(BEFORE);
    String before = contents(weir);
    Path first = image("first");
    List<Path> images = new ArrayList<>();
    try (Weir watched =
        engine()
            .threads(1)
            .faults(point -> {
              if (point == Faults.Point.WRITE) {
                images.add(image("image" + images.size()));
              }
            })
            .open()) {
      sql(watched, change);
    }
    String after = contents(weir);
    Set<String> seen = new HashSet<>();
    for (Path image : images) {
      try (Weir next = engine().config("warehouse", image.toString()).open()) {
        seen.add(contents(next));
        if (contents(next).equals(before)) {
          sql(next, change);
        }
        assertThat(contents(next)).isEqualTo(after);
      }
    }
    assertThat(seen).containsExactlyInAnyOrder(before, after);

    for (int step = 1; step <= images.size(); step++) {
      AtomicInteger left = new AtomicInteger(step);
      try (Weir troubled =
          engine()
              .threads(1)
              .config("warehouse", copy(first, "failing" + step).toString())
              .faults(point -> {
                if (point == Faults.Point.WRITE && left.decrementAndGet() == 0) {
                  throw new WeirException(ErrorCode.IO_FAILED, "Injected.");
                }
              })
              .open()) {
        boolean failed =
            catchThrowableOfType(WeirException.class, () -> troubled.sql(change)) != null;
        assertThat(contents(troubled)).as("step %d", step).isEqualTo(failed ? before : after);
      }
    }
  }

  private Path image(String name) {
    return copy(folder.resolve("warehouse"), name);
  }

  private Path copy(Path from, String name) {
    try {
      for (Path path : Trees.list(from)) {
        Files.copy(path, folder.resolve(name).resolve(from.relativize(path)));
      }
      return folder.resolve(name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void theFirstFormatStillOpens() throws IOException {
    copy("warehouse-v1", "warehouse");
    assertThat(sql("SHOW TABLES IN shop"))
        .isEqualTo(
            "[[shop, daily, false], [shop, notes, false], [shop, outside, false], [shop, sales, false]]");
    assertThat(sql("TABLE shop.daily") + sql("TABLE shop.notes"))
        .isEqualTo("[[2025-01-30, 1.50], [2025-01-31, 5.50]][[1, é|]]");
    assertThat(sql("DESCRIBE EXTENDED shop.sales"))
        .contains(
            "[id, bigint, the key]",
            "[code, char(2), null]",
            "[Num Buckets, 2, ]",
            "[Comment, each sale, ]",
            "[team=a]");
    assertThat(sql("SHOW CREATE TABLE shop.outside")).contains("LOCATION '/nowhere/outside'");
    assertThat(
            sql(
                "INSERT INTO shop.sales VALUES (4, 1, 'x', DATE '2025-01-30'); ALTER TABLE shop.sales RENAME TO sold; SELECT count(*) FROM shop.sold"))
        .isEqualTo("[[4]]");
  }

  @Test
  void theFirstFormatsFunctionsAndZonesStillOpen() throws IOException {
    copy("warehouse-v1-zones", "warehouse");
    assertThat(sql("SELECT twice(4), local_hour(timestamp_seconds(0)), hour(timestamp_seconds(0))"))
        .isEqualTo("[[8, 9, 0]]");
    assertThat(sql("SELECT * FROM few()") + sql("TABLE epoch")).isEqualTo("[[0], [1]][[9, 6]]");
    assertThat(sql("DESCRIBE FUNCTION twice")).contains("doubles");
  }

  @Test
  void aStoredFunctionReadsNoTemporaryView() {
    sql(
        "CREATE TABLE t AS SELECT 1 AS n; CREATE TEMP VIEW mine AS SELECT 2 AS n; CREATE FUNCTION total() RETURN (SELECT sum(n) FROM t)");
    for (String body : List.of("RETURN (SELECT n FROM mine)", "RETURNS TABLE RETURN TABLE mine")) {
      assertFails(
          ErrorCode.INVALID_QUERY,
          "temporary view `mine`",
          () -> sql("CREATE FUNCTION f() " + body));
      sql("CREATE OR REPLACE TEMP FUNCTION own() " + body);
    }
    sql(
        "CREATE TEMP VIEW t AS SELECT 5 AS n; CREATE FUNCTION again() RETURN total() + (WITH mine AS (SELECT 0) TABLE mine)");
    assertThat(sql("SELECT total(), again(), n FROM t")).isEqualTo("[[1, 1, 5]]");
  }

  @Test
  void aStoredFunctionFindsTablesInTheSchemaThatItWasMadeIn() {
    sql(
        """
        CREATE SCHEMA s; CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE s.t AS SELECT 2 AS n;
        CREATE FUNCTION one() RETURN (SELECT n FROM t);
        USE s; CREATE TABLE m (PRIMARY KEY (n)) AS SELECT 3 AS n;
        CREATE FUNCTION two(x INT DEFAULT 0) RETURN (SELECT s.t.n + x FROM t);
        CREATE FUNCTION three() RETURNS TABLE RETURN SELECT n, one() FROM m;
        CREATE TEMP FUNCTION own() RETURN (SELECT n FROM t)\
        """);
    assertThat(sql("SELECT one(), two(), own(), n FROM t")).isEqualTo("[[1, 2, 2, 2]]");
    sql("USE default; CREATE VIEW v AS SELECT two((SELECT n FROM t)) AS n");
    assertThat(sql("SELECT one(), two(), own(), n FROM v")).isEqualTo("[[1, 2, 1, 3]]");
    assertThat(sql("SELECT * FROM three()")).isEqualTo("[[3, 1]]");
    try (Weir other = engine().open()) {
      assertThat(sql(other, "SELECT two()")).isEqualTo("[[2]]");
      // The same text means another function in another schema.
      sql("CREATE OR REPLACE FUNCTION same() RETURN (SELECT max(n) FROM t)");
      sql(other, "CREATE TABLE t AS SELECT 7 AS n");
      assertThat(sql(other, "SELECT same()")).isEqualTo("[[7]]");
      sql("USE s; CREATE OR REPLACE FUNCTION same() RETURN (SELECT max(n) FROM t); USE default");
      assertThat(sql(other, "SELECT same()")).isEqualTo("[[2]]");
    }
    sql("DROP TABLE s.t");
    assertFails(ErrorCode.UNKNOWN_TABLE, "no table `s.t`", () -> sql("SELECT two()"));
  }

  @Test
  void aFunctionThatWasStoredWithNoSchemaFindsTablesInTheCallers() throws IOException {
    copy("warehouse-v1-functions", "warehouse");
    sql("CREATE SCHEMA s; CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE s.t AS SELECT 2 AS n");
    assertThat(sql("SELECT total()") + sql("USE s; SELECT total()")).isEqualTo("[[1]][[2]]");
  }

  @Test
  void textThatStartsLikeAByteOrderMarkIsKept() {
    sql(
        "CREATE TABLE t (s STRING) USING csv; INSERT INTO t VALUES ('\uFEFFa'); INSERT INTO t VALUES ('\uFEFF')");
    assertThat(sql("SELECT hex(s) FROM t")).isEqualTo("[[EFBBBF61], [EFBBBF]]");
    weir.sql("SELECT 1 AS `\uFEFFn`").write().csv(path("named"));
    assertThat(weir.read().option("header", true).csv(path("named")).columns())
        .containsExactly("\uFEFFn");
  }

  @Test
  void aDamagedCatalogIsAnErrorAndNotAnEmptyOne() throws IOException {
    sql("CREATE SCHEMA a; CREATE SCHEMA b; CREATE SCHEMA c");
    Path second = folder.resolve("warehouse/_catalog/%018d.properties".formatted(1));
    String text = Files.readString(second);
    Runnable list =
        () -> {
          try (Weir other = engine().open()) {
            sql(other, "SHOW SCHEMAS");
          }
        };
    Files.writeString(second, text.substring(0, text.length() - 3));
    assertFails(ErrorCode.MALFORMED_FILE, list, "checksum");
    Files.writeString(second, text.replace("#weir-catalog 1", "#weir-catalog 2"));
    assertFails(ErrorCode.UNSUPPORTED, list, "a later Weir");
    Files.delete(second);
    assertFails(ErrorCode.MALFORMED_FILE, list, "is gone");
    Trees.delete(folder.resolve("warehouse"));
    assertThat(sql("CREATE SCHEMA d; SHOW SCHEMAS")).isEqualTo("[[d], [default]]");
    list.run();
  }

  @Test
  void functionsLastAndOtherEnginesSeeTheirChanges() {
    sql(
        "CREATE FUNCTION twice(x INT) RETURN x * 2 /*"
            + " ".repeat(30_000)
            + "*/ + 0; CREATE FUNCTION few() RETURNS TABLE RETURN SELECT 7; CREATE TEMP FUNCTION mine() RETURN 1");
    PreparedQuery prepared = weir.prepare("SELECT twice(4)");
    assertThat(prepared.run().getInt(0, 0)).isEqualTo(8);
    try (Weir other = engine().open()) {
      assertThat(sql(other, "SELECT twice(n) FROM few() t(n)")).isEqualTo("[[14]]");
      assertThat(sql(other, "SHOW USER FUNCTIONS")).isEqualTo("[[few], [twice]]");
      assertThat(sql(other, "SHOW TABLES")).isEqualTo("[]");
      assertFails(
          ErrorCode.INVALID_QUERY, "already", () -> sql(other, "CREATE FUNCTION twice() RETURN 1"));
      sql(other, "CREATE OR REPLACE FUNCTION twice(x INT) RETURN x * 20; DROP FUNCTION few");
    }
    assertThat(prepared.run().getInt(0, 0)).isEqualTo(80);
    assertThat(sql("SHOW USER FUNCTIONS")).isEqualTo("[[mine], [twice]]");
  }

  @Test
  void analyzingChecksItsNamesAndRefreshes() {
    sql(
        "CREATE TABLE t PARTITIONED BY (p) AS SELECT 1 AS statistics, 2 AS p; CACHE TABLE kept AS TABLE t");
    int rows = 1;
    try (Weir other = engine().open()) {
      for (String form :
          List.of(
              "TABLE t COMPUTE STATISTICS",
              "TABLE default.t PARTITION (p = 2) COMPUTE STATISTICS NOSCAN",
              "TABLE t COMPUTE STATISTICS FOR COLUMNS statistics, P",
              "TABLE t COMPUTE STATISTICS FOR ALL COLUMNS",
              "TABLES COMPUTE STATISTICS",
              "TABLES IN default COMPUTE STATISTICS NOSCAN")) {
        sql(other, "INSERT INTO t VALUES (1, 2)");
        sql("ANALYZE " + form);
        assertThat(weir.table("kept").count()).as(form).isEqualTo(++rows);
      }
    }
    assertFails(ErrorCode.UNKNOWN_TABLE, "u", () -> sql("ANALYZE TABLE u COMPUTE STATISTICS"));
    assertFails(
        ErrorCode.UNKNOWN_TABLE, "schema `s`", () -> sql("ANALYZE TABLES IN s COMPUTE STATISTICS"));
    assertFails(
        ErrorCode.UNKNOWN_COLUMN,
        "`q`",
        () -> sql("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS q"));
    assertFails(
        ErrorCode.INVALID_QUERY,
        "`q`",
        () -> sql("ANALYZE TABLE t PARTITION (q) COMPUTE STATISTICS"));
  }

  @Test
  void severalInsertsShareAFrom() {
    sql("CREATE TABLE a (n BIGINT); CREATE TABLE b (n BIGINT, p INT) PARTITIONED BY (p)");
    sql(
        "WITH w AS (FROM range(6)) FROM w INSERT INTO a SELECT id WHERE id < 2 INSERT OVERWRITE TABLE b PARTITION (p = 1) SELECT sum(id) GROUP BY id % 2 INSERT INTO a SELECT -id ORDER BY id DESC LIMIT 1");
    assertThat(sql("TABLE a")).isEqualTo("[[-5], [0], [1]]");
    assertThat(sql("TABLE b")).isEqualTo("[[6, 1], [9, 1]]");
  }

  @Test
  void sparksSettingsAreTheWritersDefaults() throws IOException {
    sql(
        "SET spark.sql.files.maxRecordsPerFile = 2; SET spark.sql.parquet.compression.codec = ZSTD");
    DataFrame rows = weir.range(6);
    rows.write().parquet(path("usual"));
    rows.write().option("maxRecordsPerFile", 3).option("compression", "gzip").parquet(path("own"));
    rows.write().csv(path("csv"));
    rows.write().option("singleFile", true).parquet(path("one.parquet"));
    sql("CREATE TABLE t LOCATION '@/table' AS FROM range(6)");
    sql("RESET spark.sql.files.maxRecordsPerFile; RESET spark.sql.parquet.compression.codec");
    rows.write().parquet(path("after"));
    Map<String, String> endings =
        Map.of(
            "usual",
            "zstd.parquet",
            "own",
            "parquet",
            "csv",
            "csv",
            "table",
            "zstd.parquet",
            "after",
            "snappy.parquet");
    Map<String, Integer> counts = Map.of("usual", 3, "own", 2, "csv", 3, "table", 3, "after", 1);
    for (String name : counts.keySet()) {
      assertThat(folders(name).stream().filter(file -> file.endsWith(endings.get(name))))
          .as("%s", folders(name))
          .hasSize(counts.get(name));
    }
    assertFails(
        ErrorCode.INVALID_SETTING,
        "zstd",
        () -> sql("SET spark.sql.parquet.compression.codec = lzo"));
  }

  @Test
  void aCsvTableGivesBackRowsThatAreAllInQuotes() {
    for (String value : List.of("", "sep=;", "a,b", " a", "#", "\"", "1;2")) {
      sql("CREATE OR REPLACE TABLE t (a STRING) USING csv");
      weir.sql("INSERT INTO t VALUES (?), ('')", new Object[] {value});
      assertThat(weir.table("t").collectAsList())
          .extracting(row -> row.get(0))
          .containsExactly(value, "");
    }
    sql(
        "CREATE OR REPLACE TABLE t USING csv OPTIONS (quoteAll true) AS VALUES ('New York', CAST(NULL AS STRING))");
    assertThat(sql("TABLE t")).isEqualTo("[[New York, null]]");
  }

  @Test
  void aTableIsNoSingleFile() {
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> sql("CREATE TABLE t (a INT) USING csv OPTIONS (singleFile true)"),
        "singleFile");
  }

  @Test
  void replaceTableNeedsOne() {
    assertFails(
        ErrorCode.UNKNOWN_TABLE, () -> sql("REPLACE TABLE t USING json AS SELECT 1 AS a"), "`t`");
    assertThat(
            sql(
                "CREATE TABLE t USING csv AS SELECT 1 AS a; REPLACE TABLE t USING json AS SELECT a + 1 AS b FROM t; SELECT b FROM t"))
        .isEqualTo("[[2]]");
  }

  @Test
  void anExternalTableTakesAnotherLocation() {
    sql(
        "CREATE TABLE t USING parquet PARTITIONED BY (k) LOCATION '@/blue' AS SELECT 1 AS a, 1 AS k; CREATE TABLE u USING parquet PARTITIONED BY (k) LOCATION '@/green' AS SELECT 2 AS a, 1 AS k; CREATE TABLE managed USING parquet AS TABLE t; CACHE TABLE kept AS TABLE t");
    assertThat(sql("ALTER TABLE t SET LOCATION '@/green'; TABLE kept")).isEqualTo("[[2, 1]]");
    assertThat(sql("ALTER TABLE t SET LOCATION '@/blue'; TABLE t")).isEqualTo("[[1, 1]]");
    assertFails(
        ErrorCode.UNSUPPORTED, () -> sql("ALTER TABLE managed SET LOCATION '@/green'"), "external");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> sql("ALTER TABLE t SET LOCATION '@/warehouse'"),
        "cannot hold the warehouse");
    try (Weir tenant =
        engine().config("files.roots", path("warehouse") + "," + path("blue")).open()) {
      assertFails(
          ErrorCode.ACCESS_DENIED,
          () -> sql(tenant, "ALTER TABLE t SET LOCATION '@/green'"),
          "files.roots");
    }
  }

  @Test
  void aCsvTableOfOneColumnKeepsAFileOfNulls() {
    for (String compression : List.of("none", "gzip")) {
      sql(
          "CREATE OR REPLACE TABLE t USING csv OPTIONS (compression '"
              + compression
              + "') AS SELECT 1 AS a WHERE false");
      assertThat(sql("INSERT INTO t VALUES (NULL), (NULL); TABLE t")).isEqualTo("[[null], [null]]");
      assertThat(sql("INSERT INTO t VALUES (NULL), (1); SELECT count(*), count(a) FROM t"))
          .isEqualTo("[[4, 1]]");
    }
  }
}
