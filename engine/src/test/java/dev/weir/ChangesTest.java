package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** INSERT, UPDATE, DELETE and MERGE. */
class ChangesTest extends EngineFixture {
  private long change(String sql) {
    try (PreparedQuery change = weir.prepare(sql)) {
      return change.update();
    }
  }

  private static String condition(Random random, String t) {
    int n = random.nextInt(3000);
    return switch (random.nextInt(6)) {
      case 0 -> t + "id = " + n;
      case 1 -> t + "kind = " + n % 40;
      case 2 -> "%sid BETWEEN %d AND %d".formatted(t, n, n + random.nextInt(2000));
      case 3 -> "%sid IN (%d, %d, %<d)".formatted(t, n, n / 2);
      case 4 -> "%skind IS NULL AND %<sid %% 3 = 0".formatted(t);
      default -> "%sname > 'a name that is long %d'".formatted(t, n);
    };
  }

  /** Returns a statement that means the same to DuckDB. */
  private static String statement(Random random) {
    int first = random.nextInt(3000);
    String source =
        "(SELECT n AS id, CAST(nullif((n + %d) %% 40, 7) AS INT) AS kind, concat('a name that is long ', n %% 977) AS name, n %% 100 AS amount FROM range(%1$d, %d) r(n))"
            .formatted(first, first + (random.nextBoolean() ? 3 : 1500));
    return switch (random.nextInt(8)) {
      case 0 -> "DELETE FROM t WHERE " + condition(random, "");
      case 1 ->
          "UPDATE t SET amount = amount + 1, kind = nullif(kind + 1, 9) WHERE "
              + condition(random, "");
      case 2 ->
          "UPDATE t AS x SET name = 'n' || CAST(amount AS STRING) WHERE " + condition(random, "x.");
      case 3 -> "DELETE FROM t WHERE id IN (SELECT id FROM " + source + " s WHERE amount < 30)";
      case 4 ->
          "UPDATE t SET amount = (SELECT count(*) FROM t o WHERE o.kind = t.kind) WHERE "
              + condition(random, "");
      case 5 ->
          "INSERT INTO t SELECT * FROM "
              + source
              + " s WHERE NOT EXISTS (SELECT 1 FROM t WHERE t.id = s.id)";
      case 6 ->
          "MERGE INTO t USING "
              + source
              + " s ON t.id = s.id WHEN MATCHED THEN UPDATE SET name = s.name, amount = t.amount + s.amount WHEN NOT MATCHED THEN INSERT (id, kind, name, amount) VALUES (s.id, s.kind, s.name, s.amount)";
      default ->
          ("MERGE INTO t USING %s s ON t.id = s.id WHEN MATCHED AND %s THEN DELETE WHEN MATCHED AND s.amount > 20 THEN UPDATE SET kind = s.kind"
                  + " WHEN NOT MATCHED AND s.amount < 50 THEN INSERT (id, name) VALUES (s.id, 'low') WHEN NOT MATCHED AND s.kind > 5 THEN INSERT (id, amount) VALUES (s.id, s.amount)"
                  + " WHEN NOT MATCHED BY SOURCE AND %s THEN UPDATE SET amount = 0")
              .formatted(source, condition(random, "t."), condition(random, "t."));
    };
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, false", "true, true"})
  void randomChangesAgreeWithDuckDb(boolean indexed, boolean harsh) throws SQLException {
    if (harsh) {
      weir.conf().set("testing.batch.rows", 7);
      shuffleThroughFiles();
    }
    String columns = "kind INT, name STRING, amount BIGINT)";
    weir.sql(
        "CREATE TABLE t (id BIGINT"
            + (indexed
                ? " PRIMARY KEY, "
                    + columns
                    + "; CREATE INDEX k ON t (kind); CREATE INDEX n ON t (name, amount)"
                : ", " + columns));
    Random random = new Random(harsh ? 3 : indexed ? 1 : 2);
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        java.sql.Statement oracle = duck.createStatement()) {
      oracle.execute("CREATE TABLE t (id BIGINT, " + columns);
      for (int step = 0; step < (harsh ? 15 : 50); step++) {
        String sql = statement(random);
        long count = oracle.executeLargeUpdate(sql);
        if (random.nextBoolean()) {
          assertThat(change(sql)).as(sql).isEqualTo(count);
        } else {
          weir.sql(sql);
        }
        String query =
            "SELECT * FROM t"
                + (step % 3 == 2 ? "" : " WHERE " + condition(random, ""))
                + " ORDER BY id";
        org.junit.jupiter.api.Assertions.assertIterableEquals(
            PreparedTest.rows(ColumnBatch.from(oracle.executeQuery(query))),
            rows(query),
            sql + "; " + query);
      }
    }
  }

  @Test
  void aFailedStatementChangesNothing() {
    weir.sql(
        "CREATE TABLE t (id INT PRIMARY KEY, v INT NOT NULL, code VARCHAR(2)); CREATE INDEX i ON t (v); INSERT INTO t SELECT id, id, 'a' FROM range(3000)");
    List<String> before = rows("SELECT * FROM t");
    assertFails(
        ErrorCode.DUPLICATE_KEY,
        "2 rows with the key [7]",
        () -> weir.sql("INSERT INTO t VALUES (-1, 1, 'a'), (7, 1, 'a')"));
    assertFails(
        ErrorCode.DUPLICATE_KEY,
        "[-1]",
        () -> change("INSERT INTO t VALUES (-1, 1, 'a'), (-1, 2, 'b')"));
    assertFails(
        ErrorCode.DUPLICATE_KEY,
        "[2999]",
        () -> weir.sql("INSERT INTO t SELECT id, 0, '' FROM range(9000, 2998, -1)"));
    assertFails(
        ErrorCode.DUPLICATE_KEY,
        "[0]",
        () -> weir.sql("INSERT OVERWRITE t VALUES (0, 0, ''), (0, 1, '')"));
    assertFails(ErrorCode.DUPLICATE_KEY, "[5]", () -> weir.sql("UPDATE t SET id = 5 WHERE id = 6"));
    assertFails(
        ErrorCode.INVALID_CAST,
        "`id` is NOT NULL",
        () -> weir.sql("INSERT INTO t VALUES (NULL, 1, 'a')"));
    assertFails(
        ErrorCode.INVALID_CAST,
        "`v` is NOT NULL",
        () -> weir.sql("UPDATE t SET v = nullif(v, 2999)"));
    assertFails(
        ErrorCode.INVALID_CAST,
        "holds 2 characters",
        () -> change("UPDATE t SET code = 'abc' WHERE id = 1"));
    assertFails(
        ErrorCode.DIVIDE_BY_ZERO,
        "zero",
        () -> weir.sql("DELETE FROM t WHERE 1 / (id - 2999) < 1"));
    assertThat(rows("SELECT * FROM t")).isEqualTo(before);
    assertThat(rows("SELECT id FROM t WHERE v <= 1")).containsExactly("[0]", "[1]");
    assertThat(change("UPDATE t SET id = id + 1")).as("keys may trade places").isEqualTo(3000);
    assertThat(rows("SELECT v FROM t WHERE id = 1")).containsExactly("[0]");
  }

  @Test
  void mergeFollowsSparksRules() {
    weir.sql(
        "CREATE TABLE t (id INT, v STRING, PRIMARY KEY (id)); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    weir.sql(
        "CREATE TEMP VIEW twice AS SELECT * FROM VALUES ('x', 1), ('y', 1), ('z', 4) s(v, id)");
    String merge = "MERGE INTO t USING twice s ON t.id = s.id ";
    assertFails(
        ErrorCode.TOO_MANY_ROWS,
        "Several rows of the source",
        () -> change(merge + "WHEN MATCHED THEN UPDATE SET *"));
    assertFails(
        ErrorCode.TOO_MANY_ROWS,
        "Several rows of the source",
        () -> change(merge + "WHEN MATCHED AND s.v = 'x' THEN DELETE"));
    assertThat(
            change(
                merge + "WHEN NOT MATCHED BY TARGET THEN INSERT (v, t.id) VALUES (upper(v), id)"))
        .isOne();
    assertThat(
            change(
                merge
                    + "WHEN MATCHED THEN DELETE WHEN NOT MATCHED BY SOURCE AND id = 2 THEN UPDATE SET v = v || '!'"))
        .isEqualTo(3);
    assertThat(
            change(
                "WITH n AS (SELECT 'w' AS v, 3 AS id UNION ALL SELECT 'q', 9) MERGE INTO t AS old USING n ON old.id = n.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"))
        .isEqualTo(2);
    assertThat(rows("SELECT * FROM t ORDER BY id")).containsExactly("[2,b!]", "[3,w]", "[9,q]");
    weir.sql(
        "MERGE INTO t USING (SELECT int(rand() * 1e9) + 10 AS id FROM range(1)) s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id, v) VALUES (id, DEFAULT)");
    assertThat(rows("SELECT count(*), count(v) FROM t")).containsExactly("[4,3]");
    assertFails(
        ErrorCode.SYNTAX_ERROR,
        "would never apply",
        () -> weir.sql(merge + "WHEN MATCHED THEN DELETE WHEN MATCHED THEN DELETE"));
    assertFails(
        ErrorCode.SYNTAX_ERROR,
        "takes INSERT",
        () -> weir.sql(merge + "WHEN NOT MATCHED THEN DELETE"));
    assertFails(
        ErrorCode.SYNTAX_ERROR,
        "1 values for 2",
        () -> weir.sql(merge + "WHEN NOT MATCHED THEN INSERT (id, v) VALUES (1)"));
    assertFails(
        ErrorCode.UNKNOWN_COLUMN,
        "s.v",
        () -> weir.sql(merge + "WHEN NOT MATCHED BY SOURCE THEN UPDATE SET v = s.v"));
    assertFails(
        ErrorCode.AMBIGUOUS_COLUMN,
        "`v`",
        () -> weir.sql(merge + "WHEN MATCHED THEN UPDATE SET v = v"));
    assertFails(
        ErrorCode.INVALID_QUERY,
        "same answer",
        () -> weir.sql(merge + "AND rand() < 0.5 WHEN NOT MATCHED THEN INSERT *"));
  }

  @Test
  void updateSetsFieldsAndFitsValues() {
    weir.sql(
        "CREATE TABLE t (id INT, s STRUCT<a: INT, b: STRUCT<c: STRING, d: INT>>, tags ARRAY<STRING>, code CHAR(3))");
    weir.sql(
        "INSERT INTO t VALUES (1, struct(1, struct('x', 2)), array('p'), 'a'), (2, NULL, NULL, NULL)");
    assertThat(
            change(
                "UPDATE t SET t.s.b.d = id * 10, s.a = '7', tags = array('q', 'a tag that is rather long'), code = 'b'"))
        .isEqualTo(2);
    assertThat(
            rows(
                "SELECT s.a, s.b.c, s.b.d, tags[1], length(code) FROM t WHERE code = 'b' ORDER BY id"))
        .containsExactly(
            "[7,x,10,a tag that is rather long,3]", "[7,null,20,a tag that is rather long,3]");
    weir.sql("UPDATE t SET s.b = named_struct('d', 5, 'c', 'y'), tags = DEFAULT WHERE id = 1");
    assertThat(rows("SELECT s.b.c, s.b.d, tags FROM t WHERE id = 1")).containsExactly("[y,5,null]");
    assertFails(
        ErrorCode.INVALID_QUERY, "two values", () -> weir.sql("UPDATE t SET s.a = 1, s = NULL"));
    assertFails(ErrorCode.TYPE_MISMATCH, "only a struct", () -> weir.sql("UPDATE t SET id.x = 1"));
    assertFails(
        ErrorCode.UNKNOWN_COLUMN, "line 1, column 14", () -> weir.sql("UPDATE t SET tag = 1"));
  }

  @Test
  void whatCannotBeChangedIsRefused() {
    weir.sql(
        "CREATE TABLE t (PRIMARY KEY (id)) AS SELECT id, map(1, 2) AS m FROM range(3); CREATE TEMP VIEW v AS SELECT 1 AS a");
    assertFails(ErrorCode.INVALID_QUERY, "is a view", () -> weir.sql("DELETE FROM v"));
    assertFails(ErrorCode.UNKNOWN_TABLE, "`u`", () -> weir.sql("UPDATE u SET a = 1"));
    assertFails(
        ErrorCode.UNSUPPORTED, "needs a Delta table", () -> weir.sql("DELETE FROM parquet.`x`"));
    assertFails(ErrorCode.UNSUPPORTED, "maps", () -> weir.sql("CREATE INDEX i ON t (m)"));
    assertFails(
        ErrorCode.INVALID_QUERY,
        "one primary key",
        () -> weir.sql("CREATE TABLE u (a INT PRIMARY KEY, b INT PRIMARY KEY)"));
    assertFails(
        ErrorCode.UNKNOWN_COLUMN, "`b`", () -> weir.sql("CREATE TABLE u (a INT, PRIMARY KEY (b))"));
    assertFails(ErrorCode.INVALID_QUERY, "Use update()", () -> weir.prepare("DELETE FROM t").run());
    assertFails(ErrorCode.INVALID_QUERY, "Use run()", () -> change("SELECT 1"));
    try (Weir tenant = weir.newReadOnlySession();
        MemoryTable table = tenant.memoryTable("t")) {
      for (String sql :
          List.of(
              "DELETE FROM t",
              "UPDATE t SET id = 1",
              "CREATE INDEX i ON t (id)",
              "DROP INDEX i ON t")) {
        assertFails(ErrorCode.ACCESS_DENIED, "read-only", () -> tenant.sql(sql));
      }
      assertFails(
          ErrorCode.ACCESS_DENIED, "read-only", () -> tenant.prepare("DELETE FROM t").update());
      assertFails(ErrorCode.ACCESS_DENIED, "read-only", () -> table.keepNewest(0));
      assertThat(table.lookup("id").find(2).size()).isOne();
    }
    assertThat(weir.table("t").count()).isEqualTo(3);
  }

  @Test
  void aPreparedChangeFollowsItsTableAndACacheIsNeverStale() {
    weir.sql(
        "CREATE TABLE t (id INT PRIMARY KEY, k INT); CREATE INDEX i ON t (k); INSERT INTO t VALUES (1, 1), (2, 1)");
    weir.sql("CACHE TABLE total AS SELECT sum(id) FROM t");
    try (PreparedQuery bump = weir.prepare("UPDATE t SET id = id + 10 WHERE k = ?")) {
      assertThat(bump.update(1)).isEqualTo(2);
      assertThat(rows("SELECT * FROM total")).containsExactly("[23]");
      weir.sql("DROP INDEX i ON t");
      assertThat(bump.update(1)).isEqualTo(2);
      weir.sql("CREATE OR REPLACE TABLE t AS SELECT 1 AS k, 5 AS id");
      assertThat(bump.update(1)).isOne();
      assertThat(rows("SELECT * FROM total")).containsExactly("[15]");
      weir.sql("DROP TABLE t");
      assertFails(ErrorCode.UNKNOWN_TABLE, "`t`", () -> bump.update(1));
    }
  }

  @Test
  void aFunctionCannotChangeTheTableThatItsStatementIsChanging() {
    try (MemoryTable table = weir.createTable("t", "id BIGINT", "id")) {
      table.append(weir.range(3));
      weir.udf()
          .register(
              "trim_table",
              LongUnaryOperator.class,
              id -> {
                table.keepNewest(0);
                return id;
              });
      assertFails(
          ErrorCode.UNSUPPORTED, "changing", () -> change("UPDATE t SET id = trim_table(id)"));
      assertThat(table.size()).isEqualTo(3);
    }
  }

  @Test
  void anAggregateCannotStandInAChange() {
    weir.sql("CREATE TABLE totals (id BIGINT, n BIGINT)");
    weir.sql("INSERT INTO totals VALUES (1, 1)");
    String merge = "MERGE INTO totals t USING (SELECT 1 id) s ON t.id = s.id WHEN ";
    for (String change :
        List.of(
            merge + "NOT MATCHED THEN INSERT (n) VALUES (count(*))",
            merge
                + "NOT MATCHED THEN INSERT (n) VALUES (1 + CAST(count(*) FILTER (WHERE s.id > 0) AS INT))",
            merge + "MATCHED AND count(n) > 0 THEN DELETE",
            merge + "MATCHED THEN UPDATE SET n = count(n)",
            "UPDATE totals SET n = COUNT(n)")) {
      assertFails(
          ErrorCode.INVALID_QUERY, "The aggregate `count` cannot stand", () -> weir.sql(change));
    }
    weir.sql("UPDATE totals SET n = (SELECT count(*) + 1 FROM totals)");
    assertThat(rows("SELECT * FROM totals")).containsExactly("[1,2]");
  }
}
