package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.tables.live.LiveTable;
import dev.weir.tables.live.LiveVersion;
import dev.weir.tables.live.TableView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes and lookups from Java, with the memory that they take and give back. */
class LiveTableTest extends EngineFixture {
  private static final String COLUMNS = "id BIGINT, name STRING, n INT";

  private static List<String> found(ColumnBatch batch) {
    return PreparedTest.rows(batch);
  }

  @Test
  void theLastChangeToAKeyWins() {
    try (MemoryTable table = weir.createTable("t", COLUMNS, "id")) {
      table.createIndex("by_name", "name");
      RowLookup lookup = table.lookup();
      ChangeBatch changes = table.newChanges();
      Map<Long, String> model = new TreeMap<>();
      Random random = new Random(1);
      for (int round = 0; round < 300; round++) {
        changes.clear();
        for (int left = random.nextInt(round % 50 == 0 ? 3000 : 100); left >= 0; left--) {
          long id = random.nextInt(2000);
          if (random.nextInt(round % 50 == 0 ? 2000 : 4) == 0) {
            changes.delete().add(id).endRow();
            model.remove(id);
          } else {
            changes.upsert().add(id).add("a name of round " + round).add(left).endRow();
            model.put(id, "[%d,a name of round %d,%d]".formatted(id, round, left));
          }
        }
        table.apply(changes.position("offset " + round));
        long id = random.nextInt(2000);
        assertThat(found(lookup.find(id))).isEqualTo(Stream.ofNullable(model.get(id)).toList());
        assertThat(table.size()).isEqualTo(model.size());
      }
      assertThat(rows(table.toDF().orderBy("id"))).isEqualTo(List.copyOf(model.values()));
      assertThat(rows("SELECT * FROM t WHERE name = 'a name of round 298' ORDER BY id"))
          .isEqualTo(model.values().stream().filter(row -> row.contains("round 298")).toList());
      assertThat(table.position()).contains("offset 299");
    }
  }

  @Test
  void framesAndBatchesChangeItAlike() {
    try (MemoryTable table = weir.createTable("t", "a STRING, b INT, v BIGINT", "b", "a")) {
      table.createIndex("by_v", "v");
      table.append(weir.sql("VALUES ('x', 1, 0L), ('é', 2, 0L)"));
      // Enough rows out of order to be sorted, and each key twice.
      table.upsert(weir.range(300_000).selectExpr("'x'", "int(id * 7919 % 150000)", "id"));
      assertThat(rows("SELECT count(*), min(v) FROM t WHERE a = 'x'"))
          .containsExactly("[150000,150000]");
      assertThat(rows("SELECT a, b FROM t WHERE v <= 150000")).containsExactly("[é,2]", "[x,0]");
      table.delete(weir.range(149_998).selectExpr("int(id + 2)", "'x'"));
      RowLookup lookup = table.lookup("v");
      assertThat(found(lookup.find(2L, "é"))).containsExactly("[0]");
      assertThat(found(lookup.find(2, "x"))).isEmpty();
      assertThat(found(lookup.find(null, "x"))).isEmpty();
      assertFails(ErrorCode.INVALID_ARGUMENT, "1 values for a key of 2", () -> lookup.find(2));
      assertFails(ErrorCode.TYPE_MISMATCH, "not a value of type int", () -> lookup.find("x", 2));
      assertFails(
          ErrorCode.DUPLICATE_KEY,
          "[1, x]",
          () ->
              table.append(
                  (ColumnBatch)
                      ColumnBatch.of(table.schema()).addRow("y", 1, 1L).addRow("x", 1, 1L)));
      assertFails(
          ErrorCode.LIMIT_EXCEEDED,
          "16 KiB",
          () ->
              table.upsert(
                  (ColumnBatch) ColumnBatch.of(table.schema()).addRow("y".repeat(20_000), 1, 1L)));
      assertThat(table.size()).isEqualTo(3);
    }
    weir.sql("CREATE TABLE codes (code CHAR(4) PRIMARY KEY)");
    try (MemoryTable codes = weir.memoryTable("codes")) {
      codes.upsert((ColumnBatch) ColumnBatch.of("code STRING").addRow("ab").addRow("ab "));
    }
    assertThat(rows("SELECT length(code) FROM codes WHERE code = 'ab'")).containsExactly("[4]");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        "no primary key",
        () -> weir.createTable("plain", COLUMNS).lookup());
  }

  @Test
  void nestedValuesCanBeKeys() {
    try (BroadcastTable table =
        weir.createBroadcastTable(
            "t",
            weir.sql("VALUES (array(1D, NULL), 'a'), (array(1D), 'b'), (array(0D), 'c')")
                .toDF("k", "v"),
            "k")) {
      table.asMemoryTable().upsert(weir.sql("VALUES (array(-0.0D), 'd')"));
      assertThat(found(table.asMemoryTable().lookup("v").find(List.of(0.0))))
          .containsExactly("[d]");
      assertThat(rows("SELECT v FROM t JOIN VALUES (array(1D)) s(k) USING (k)"))
          .containsExactly("[b]");
      assertThat(table.size()).isEqualTo(3);
    }
  }

  @Test
  void aReaderKeepsItsOwnVersionAndNoOther() {
    long idle = weir.metrics().memoryUsed();
    try (MemoryTable table = weir.createTable("t", "id BIGINT, v BIGINT", "id")) {
      table.append(weir.range(40_000).selectExpr("id", "xxhash64(id)"));
      long fresh = weir.metrics().memoryUsed() - idle;
      LiveVersion old = live().retain();
      ColumnBatch batch = ColumnBatch.of(table.schema());
      Random random = new Random(2);
      for (int round = 0; round < 1500; round++) {
        batch.clear();
        IntStream.range(0, 100)
            .forEach(_ -> batch.add((long) random.nextInt(40_000)).add(random.nextLong()).endRow());
        table.upsert(batch);
      }
      table.compact();
      long held = weir.metrics().memoryUsed() - idle;
      assertThat(held).isLessThan(4 * fresh);
      assertThat(
              rows(weir.frame(new QueryTree.Stored(old)).selectExpr("count_if(v = xxhash64(id))")))
          .containsExactly("[40000]");
      old.release();
      assertThat(weir.metrics().memoryUsed() - idle).isLessThan(held - 8 * 40_000);
      assertThat(rows("SELECT count(*), count(DISTINCT id) FROM t"))
          .containsExactly("[40000,40000]");
    }
    assertThat(weir.metrics().memoryUsed()).isEqualTo(idle);
  }

  @Test
  void deadRowsAreCompactedInTheBackground() {
    try (MemoryTable table = weir.createTable("t", "id BIGINT, v BIGINT")) {
      table.append(weir.range(500_000).selectExpr("id", "xxhash64(id)"));
      long full = weir.metrics().memoryUsed();
      weir.sql("DELETE FROM t WHERE id % 10 > 0");
      await(() -> weir.metrics().memoryUsed() < full / 4);
      weir.sql(
          "INSERT INTO t SELECT -1 - id, xxhash64(id) FROM range(100000); DELETE FROM t WHERE id < 0 AND id % 20 = 0");
      LiveTable live = live();
      await(() -> {
        LiveVersion version = live.retain();
        version.release();
        return Stream.of(version.segments().all()).allMatch(segment -> segment.deadRows() == 0);
      });
      assertThat(table.toDF().where("id >= 0").select("id").collectAsList())
          .isEqualTo(weir.range(0, 500_000, 10).collectAsList());
    }
  }

  private LiveTable live() {
    return weir.engine().resources().open().stream()
        .filter(LiveTable.class::isInstance)
        .map(LiveTable.class::cast)
        .findAny()
        .orElseThrow();
  }

  private static void await(BooleanSupplier condition) {
    org.junit.jupiter.api.Assertions.assertTimeoutPreemptively(
        Duration.ofMinutes(2),
        () -> {
          while (!condition.getAsBoolean()) {
            Thread.sleep(5);
          }
        });
  }

  @Test
  void rowsSpillAndIndexesDoNot() {
    try (Weir small = Weir.builder().memory("16m").open();
        MemoryTable table = small.createTable("t", "id BIGINT, text STRING", "id")) {
      String text = "concat(md5(string(id)), sha2(string(id), 512), sha2(string(-id), 256))";
      table.append(small.range(100_000).selectExpr("id", text));
      assertThat(small.metrics().bytesOnDisk()).isPositive();
      small.sql("UPDATE t SET text = 'new' WHERE id % 1000 = 0; DELETE FROM t WHERE id % 3 = 1");
      table.compact();
      RowLookup lookup = table.lookup("text");
      assertThat(lookup.find(3000).getString(0, 0)).isEqualTo("new");
      assertThat(lookup.find(5).getString(0, 0))
          .isEqualTo(small.range(5, 6).selectExpr(text).first().getString(0));
      assertFails(
          ErrorCode.OUT_OF_MEMORY,
          "indexes cannot spill",
          () -> table.append(small.range(100_000, 900_000).selectExpr("id", "''")));
      assertThat(rows(table.toDF().selectExpr("count(*)", "count_if(text = " + text + ")")))
          .containsExactly("[66667,66600]");
    }
  }

  @Test
  void retentionGoesByCountAndByTime() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.ofEpochSecond(100_000));
    try (Weir timed = Weir.builder().memory("64m").clock(now::get).open()) {
      timed.sql(
          "CREATE TABLE last (id INT PRIMARY KEY, v INT) TBLPROPERTIES ('retention.rows' = 3); INSERT INTO last SELECT id, 0 FROM range(5000)");
      timed.sql("UPDATE last SET v = 1 WHERE id = 4997; INSERT INTO last VALUES (0, 0)");
      assertThat(rows(timed.table("last"))).containsExactly("[4999,0]", "[4997,1]", "[0,0]");

      timed.sql(
          "CREATE TABLE log (id BIGINT PRIMARY KEY, at TIMESTAMP) TBLPROPERTIES ('retention.column' = 'at', 'retention.age' = '10min')");
      timed.sql(
          "INSERT INTO log SELECT id, timestamp_seconds(nullif(id * 7919 % 100000, 5)) FROM range(100000)");
      MemoryTable log = timed.memoryTable("log");
      await(() -> log.size() == 601);
      log.retainAll();
      now.set(now.get().plusSeconds(100));
      log.keepNewest("at", Duration.ofMinutes(10));
      assertThat(rows(timed.sql("SELECT count(*), count(at), bigint(min(at)) FROM log")))
          .containsExactly("[501,500,99500]");
      log.retain("at", Duration.ofSeconds(200));
      assertThat(log.size()).isEqualTo(101);
      now.set(now.get().plusSeconds(1000));
      await(() -> log.size() == 1);

      assertFails(ErrorCode.TYPE_MISMATCH, "of type bigint", () -> log.retain("id", Duration.ZERO));
      assertFails(
          ErrorCode.INVALID_ARGUMENT,
          "go together",
          () -> timed.sql("CREATE TABLE u (d DATE) TBLPROPERTIES ('retention.column' = 'd')"));
      assertFails(
          ErrorCode.INVALID_ARGUMENT,
          "retention.rows",
          () -> timed.sql("CREATE TABLE u (d DATE) TBLPROPERTIES ('retention.row' = 1)"));
    }
  }

  @Test
  void aLookupPadsACharAndTakesANull() {
    weir.sqlScript(
        """
        CREATE TABLE one (code CHAR(5) PRIMARY KEY, n INT);
        CREATE TABLE two (n INT, code CHAR(5), name STRING, PRIMARY KEY (n, code, name));
        CREATE TABLE plain (code VARCHAR(5) PRIMARY KEY);
        INSERT INTO one VALUES ('ab', 1), ('\\U0001F600', 2), ('abcde', 3);
        INSERT INTO two VALUES (1, 'ab', 'x');
        INSERT INTO plain VALUES ('ab')\
        """,
        _ -> {});
    RowLookup one = weir.memoryTable("one").lookup("n");
    for (String code :
        List.of("ab", "ab ", "ab   ", "ab       ", "\uD83D\uDE00", "abcde ", "a", "abcdef")) {
      assertThat(found(one.find(code)))
          .as(code)
          .isEqualTo(rows("SELECT n FROM one WHERE code = '" + code + "'"));
    }
    assertThat(found(one.find("ab"))).containsExactly("[1]");
    RowLookup two = weir.memoryTable("two").lookup("n");
    assertThat(two.find(1, "ab", "x").size()).isOne();
    assertThat(two.find(1, "ab", "x ").size()).isZero();
    RowLookup plain = weir.memoryTable("plain").lookup();
    assertThat(plain.find("ab ").size()).isZero();
    assertThat(plain.find((String) null).size()).isZero();
    assertThat(one.find((String) null).size()).isZero();
  }

  @Test
  void anAgeCanBeInDays() {
    weir.sql(
        "CREATE TABLE t (at DATE) TBLPROPERTIES ('retention.column' = 'at', 'retention.age' = '7d')");
    LiveVersion version = ((TableView) weir.memoryTable("t").held()).retain();
    version.release();
    assertThat(version.retention().age()).isEqualTo(Duration.ofDays(7));
  }

  @Test
  void anAppenderLeavesOutOnlyTheRowsThatItsTableRefuses() {
    weir.sql("CREATE TABLE t (id INT PRIMARY KEY, code CHAR(2))");
    MemoryTable table = weir.memoryTable("t");
    try (Appender rows = table.appender()) {
      IntStream.range(0, 3000)
          .forEach(id -> rows.add(id == 1500 ? 7 : id).add(id == 2999 ? "too long" : "a").endRow());
      assertFails(
          ErrorCode.DUPLICATE_KEY,
          "the key [7]. The appender left out 2 of its 3000 rows",
          rows::flush);
      assertThat(table.size()).isEqualTo(2998);
      rows.add(1500).add("b").endRow();
    }
    assertThat(rows("SELECT id, code FROM t"))
        .hasSize(2999)
        .startsWith("[0,a ]")
        .endsWith("[2998,a ]", "[1500,b ]");
  }

  /** Keys that are dense, over all the longs, repeated, crowded, null at the end, or in order. */
  @Tag("sweep")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "int(id * 7919 % 200003 - 5000)",
        "xxhash64(id)",
        "smallint(id * 7919 % 1000)",
        "if(id = 150000, 1L << 60, id * 7919 % 200003)",
        "nullif(id * 7919 % 200003, 199999)",
        "if(id = 150000, -9223372036854775808, xxhash64(id))",
        "id DIV 3",
        "if(id < 100, -9223372036854775808, id)"
      })
  void manyIntegersAreIndexedHoweverTheyLie(String key) {
    weir.sql(
        "CREATE TABLE t AS SELECT "
            + key
            + " AS k, id FROM range(200000); CREATE INDEX by_k ON t (k); CREATE TEMP VIEW model AS SELECT "
            + key
            + " AS k, id FROM range(200000)");
    checkIndexedIntegers("t");
    String keyed = "CREATE TABLE u (PRIMARY KEY (k)) AS TABLE model";
    if (rows("SELECT count(DISTINCT k) FROM model").equals(List.of("[200000]"))) {
      weir.sql(keyed);
      checkIndexedIntegers("u");
    } else if (!key.startsWith("nullif")) {
      assertFails(ErrorCode.DUPLICATE_KEY, "u", () -> weir.sql(keyed));
    }
  }

  private void checkIndexedIntegers(String table) {
    PreparedQuery find = weir.prepare("SELECT count(*), sum(id) FROM " + table + " WHERE k = ?");
    for (Row row :
        weir.sql(
                "SELECT bigint(k), count(*), sum(id) FROM model WHERE k IS NOT NULL GROUP BY k ORDER BY hash(k) LIMIT 2000")
            .collectAsList()) {
      assertThat(found(find.run(row.getLong(0))))
          .containsExactly("[" + row.getLong(1) + "," + row.getLong(2) + "]");
    }
    // Deleting a row fails unless its index has it in the right place.
    weir.sql("DELETE FROM " + table + " WHERE id % 100 > 0");
    assertThat(rows("SELECT k FROM " + table + " ORDER BY k LIMIT 20"))
        .isEqualTo(rows("SELECT k FROM model WHERE id % 100 = 0 ORDER BY k LIMIT 20"));
  }

  @Test
  void manyRowsOutOfOrderReplaceOneAnotherInAnEmptyTable() {
    try (MemoryTable table = weir.createTable("t", "k BIGINT, v BIGINT", "k")) {
      table.upsert(weir.range(200_000).selectExpr("id * 7919 % 100000", "id"));
      assertThat(rows("SELECT count(*), min(v) FROM t")).containsExactly("[100000,100000]");
    }
  }

  /** A lookup guesses where its key and its row lie, and must find them however wrong that is. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id * 2",
        "id * id * id * 2",
        "if(id % 64 < 3, id * 64, id DIV 64 * 4096 + 4000 + id % 64) * 2"
      })
  void lookupsFindEveryKeyOfAWideTable(String key) {
    String query =
        "SELECT "
            + key
            + " AS k, repeat('x', int(id % 30) + 13) AS s, nullif(id % 7, 0) AS n, id FROM range(20000)";
    weir.sql("CREATE TABLE t (PRIMARY KEY (k)) AS " + query);
    RowLookup lookup = weir.memoryTable("t").lookup();
    for (Row row : weir.sql(query).collectAsList()) {
      assertThat(lookup.find(row.getLong(0)).getLong(0, 3)).isEqualTo(row.getLong(3));
      assertThat(lookup.find(row.getLong(0) + 1).size()).isZero();
    }
  }

  @Test
  void filtersAndJoinsPassOverDeadRows() {
    weir.sql(
        "CREATE TABLE t (PRIMARY KEY (id)) AS SELECT id, id % 1000 AS n, concat('name ', id % 50) AS s, id % 13 AS d FROM range(100000); DELETE FROM t WHERE d = 0 OR id BETWEEN 5000 AND 5900");
    weir.sql(
        "CREATE TABLE close AS SELECT id + 100 AS n FROM range(50); CREATE TABLE apart AS SELECT id * 7 AS n FROM range(50)");
    Map<String, LongPredicate> tests =
        Map.of(
            "WHERE n > 10", id -> id % 1000 > 10,
            "WHERE n < 3 AND s LIKE '%1'", id -> id % 1000 < 3 && id % 10 == 1,
            "WHERE n >= 0", _ -> true,
            "WHERE s = 'name 7' OR n = 8", id -> id % 50 == 7 || id % 1000 == 8,
            // It would divide by zero in a dead row.
            "WHERE 12 DIV d = 1", id -> id % 13 > 6,
            "JOIN close USING (n)", id -> id % 1000 >= 100 && id % 1000 < 150,
            "JOIN apart USING (n)", id -> id % 1000 < 350 && id % 1000 % 7 == 0);
    // With no filter, packed columns are summed whole and their dead rows taken off.
    weir.sql(
        "CREATE TABLE u AS SELECT id, id % 100 - 50 AS a, nullif(id % 300 + 7, 9) AS b, decimal(id * 1000) AS c, id << 40 AS e FROM range(3000); CREATE TEMP VIEW kept AS SELECT * FROM u WHERE id % 13 > 0");
    String sums = "SELECT sum(a), sum(b), avg(b), sum(c), sum(e) FROM ";
    List<String> expected = rows(sums + "kept");
    weir.sql("DELETE FROM u WHERE id % 13 = 0");
    assertThat(rows(sums + "u")).isEqualTo(expected);
    tests.forEach((clause, test) -> {
      LongSummaryStatistics model =
          LongStream.range(0, 100_000)
              .filter(id -> id % 13 != 0 && (id < 5000 || id > 5900))
              .filter(test)
              .summaryStatistics();
      assertThat(rows("SELECT count(*), sum(id) FROM t " + clause))
          .as(clause)
          .containsExactly("[" + model.getCount() + "," + model.getSum() + "]");
    });
  }

  /** A prepared query remembers which rows of the small side have the same string. */
  @Test
  void aPreparedGroupingFollowsItsParameterAndItsTables() {
    weir.sql(
        "CREATE TABLE sales AS SELECT id, id DIV 10 AS shop FROM range(7000); CREATE TABLE shops AS SELECT id AS shop, concat('region ', id % 25) AS region FROM range(700)");
    PreparedQuery query =
        weir.prepare(
            "SELECT region, sum(id) FROM sales JOIN shops USING (shop) WHERE id BETWEEN ? AND ? GROUP BY region");
    Random random = new Random(1);
    for (int call = 0; call < 200; call++) {
      int regions = call < 100 ? 25 : 9;
      if (call == 100) {
        weir.sql("UPDATE shops SET region = concat('region ', shop % 9)");
      }
      long from = random.nextInt(7000);
      long to = Math.min(6999, from + random.nextInt(call % 2 == 0 ? 400 : 5000));
      Map<String, Long> model = new TreeMap<>();
      LongStream.rangeClosed(from, to)
          .forEach(id -> model.merge("region " + id / 10 % regions, id, Long::sum));
      assertThat(found(query.run(from, to)).stream().sorted().toList())
          .isEqualTo(
              model.entrySet().stream()
                  .map(group -> "[" + group.getKey() + "," + group.getValue() + "]")
                  .sorted()
                  .toList());
    }
  }
}
