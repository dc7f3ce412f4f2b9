package dev.weir;

import static dev.weir.functions.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.profile.Profile;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A prepared query gives what the same query gives unprepared, however often and on whatever
 * thread.
 */
class PreparedTest extends EngineFixture {
  private static final String REVENUE =
      "SELECT name, sum(amount), count(*) FROM sales JOIN shops USING (shop) WHERE amount > ? GROUP BY name ORDER BY name";

  @BeforeEach
  void load() {
    weir.sql(
        "CACHE TABLE sales AS SELECT id, nullif(id * 7 % 60, 3) AS shop, id * 13 % 1000 AS amount, decimal(id % 9) AS price, concat('item ', id % 5) AS item FROM range(5000)");
    weir.sql(
        "CACHE TABLE shops AS SELECT nullif(id + 10, 12) AS shop, concat('a long name of ', id % 7) AS name FROM range(60)");
  }

  static List<String> rows(ColumnBatch batch) {
    return IntStream.range(0, batch.size()).mapToObj(row -> batch.getRow(row).toString()).toList();
  }

  private boolean ranOnTheCallersThread() {
    return weir.lastQuery().orElseThrow().profile().stages().isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          true  | SELECT name, sum(amount), avg(price), max(item) FROM sales JOIN shops USING (shop) WHERE amount > ? GROUP BY name
          true  | SELECT id, name FROM (SELECT * FROM sales WHERE id < ?) FULL JOIN shops USING (shop)
          true  | SELECT s.shop, id FROM shops s LEFT JOIN sales ON s.shop = sales.shop AND amount = ?
          true  | SELECT id FROM sales WHERE amount < ? AND shop NOT IN (SELECT shop FROM shops WHERE shop < 30)
          true  | SELECT id FROM sales a WHERE EXISTS (SELECT 1 FROM shops b WHERE a.shop <=> b.shop AND b.shop + a.id < ?)
          true  | SELECT id, amount FROM sales WHERE amount <> ? ORDER BY amount DESC, id LIMIT 7 OFFSET 2000
          true  | SELECT count(DISTINCT shop), count(DISTINCT item), sum(amount) FROM sales WHERE item < concat('item ', ?)
          true  | SELECT item, shop, count(*) FROM sales WHERE id <= ? GROUP BY ROLLUP (item, shop)
          true  | (SELECT id FROM sales WHERE id > ? LIMIT 3) UNION ALL SELECT shop FROM shops UNION ALL SELECT 1
          true  | SELECT count(*) FROM shops a JOIN shops b ON a.shop + ? < b.shop
          false | SELECT price * ? FROM sales WHERE id < 9
          true  | SELECT id FROM sales LIMIT ?
          true  | SELECT id FROM sales ORDER BY amount, id LIMIT 9 OFFSET ?
          true  | SELECT count(*) FROM (SELECT id FROM sales LIMIT ?) JOIN shops ON id = shop
          true  | SELECT id FROM sales WHERE amount IN (7, ?, 26)
          true  | SELECT * FROM VALUES (1, ?), (2, 5)
          true  | SELECT id, rank() OVER (ORDER BY amount) FROM sales WHERE id < ?
          true  | SELECT id, sum(amount) OVER (PARTITION BY item ORDER BY id) FROM sales WHERE id > ? ORDER BY id LIMIT 5
          true  | SELECT id, explode(array(amount, shop)) FROM sales WHERE id < ?
          false | SELECT count(*) FROM sales a, sales b WHERE a.id > ? AND a.id < 400
          """)
  void itGivesTheUnpreparedRows(boolean direct, String sql) {
    for (int batchRows : List.of(1024, 64, 7)) {
      weir.conf().set("testing.batch.rows", batchRows);
      weir.conf().set("testing.kept.buffers", batchRows != 64);
      try (PreparedQuery query = weir.prepare(sql)) {
        QueryCall call = query.newCall();
        for (int value : List.of(3, 130, 0, 130, 26)) {
          DataFrame plain = weir.sql(sql, new Object[] {value});
          List<String> expected = sorted(plain);
          ColumnBatch found = call.set(1, value).run();
          assertThat(ranOnTheCallersThread()).isEqualTo(direct);
          assertThat(rows(found).stream().sorted().toList()).isEqualTo(expected);
          assertThat(found.schema().fields().stream().map(StructField::dataType).toList())
              .isEqualTo(plain.schema().fields().stream().map(StructField::dataType).toList());
        }
      }
    }
  }

  @Test
  void parametersMayChangeTheirTypes() {
    try (PreparedQuery query =
        weir.prepare("SELECT count(*) FROM sales WHERE amount < :most AND item <> :item")) {
      QueryCall call = query.newCall().set("item", "'; --");
      assertThat(
              Stream.of(10, 10L, 9.5, "10", null, 20)
                  .map(most -> call.set("most", most).run().getLong(0, 0)))
          .containsExactly(50L, 50L, 50L, 50L, 0L, 100L);
      assertFails(ErrorCode.INVALID_ARGUMENT, ":most", query.newCall()::run);
    }
    assertFails(ErrorCode.SYNTAX_ERROR, "line 1", () -> weir.prepare("SELEC ?"));
    assertFails(ErrorCode.INVALID_QUERY, "single query", weir.prepare("DROP TABLE sales")::run);
  }

  @Test
  void aDataFrameTakesParametersAndInputs() {
    DataFrame events = weir.input("events", "shop BIGINT, note STRING");
    DataFrame named =
        events
            .join(weir.table("shops"), "shop")
            .filter(col("shop").gt(param("least", DataTypes.LongType)))
            .select("note", "name");
    assertFails(ErrorCode.INVALID_ARGUMENT, "input `events`", named::count);
    try (PreparedQuery query = named.prepare();
        MemoryTable table = weir.createTable("stored", events.schema())) {
      ColumnBatch batch = ColumnBatch.of(events.schema());
      batch.addRow(11L, "x").addRow(20L, "y").addRow(null, "z");
      QueryCall call = query.newCall().set("least", 0).input("events", batch);
      assertThat(rows(call.run())).containsExactly("[x,a long name of 1]", "[y,a long name of 3]");
      table.append(batch);
      batch
          .clear()
          .addColumns(
              LongStream.range(0, 300_000).map(id -> id % 100).toArray(), new String[300_000]);
      assertThat(call.run().size()).isEqualTo(59 * 3000);
      assertThat(rows(call.input("events", table).set("least", 15).run()))
          .containsExactly("[y,a long name of 3]");
      assertFails(
          ErrorCode.TYPE_MISMATCH,
          "of type int",
          call.input("events", ColumnBatch.of("shop INT, note STRING"))::run);
    }
  }

  @Test
  void aBuildIsKeptWhileItsTableIsUnchangedAndNeverStale() {
    AtomicInteger reads = new AtomicInteger();
    weir.udf()
        .register(
            "counted", LongUnaryOperator.class, value -> value + 0L * reads.incrementAndGet());
    try (MemoryTable rates = weir.createTable("rates", "shop BIGINT, rate BIGINT");
        PreparedQuery query =
            weir.prepare(
                "SELECT sum(rate) FROM sales JOIN (SELECT shop, counted(rate) AS rate FROM rates) USING (shop) WHERE id < ?")) {
      for (int version = 1; version <= 3; version++) {
        try (Appender appender = rates.appender()) {
          appender.add(7L).add(10).endRow();
        }
        for (int call = 0; call < 2; call++) {
          assertThat(query.run(60).getLong(0, 0)).isEqualTo(10L * version);
        }
        int before = reads.get();
        assertThat(query.run(120).getLong(0, 0)).isEqualTo(20L * version);
        assertThat(reads).hasValue(before);
      }
      assertThat(weir.metrics().sharedTableBytes()).isPositive();
    }
    assertThat(weir.metrics().sharedTableBytes()).isZero();
  }

  @Test
  void itFollowsViewsTablesAndCaches() {
    weir.sql("CREATE TABLE t (n INT); CREATE TEMP VIEW v AS SELECT n FROM t");
    try (PreparedQuery query = weir.prepare("SELECT count(*), sum(n) FROM v")) {
      Map<String, String> steps = new LinkedHashMap<>();
      steps.put("INSERT INTO t VALUES (1)", "[1,1]");
      steps.put("CACHE TABLE v", "[1,1]");
      steps.put("INSERT INTO t VALUES (2)", "[2,3]");
      steps.put("UNCACHE TABLE v", "[2,3]");
      steps.put("CREATE OR REPLACE TABLE t AS SELECT 5 AS n", "[1,5]");
      steps.put("CREATE OR REPLACE TEMP VIEW v AS SELECT 9 AS n", "[1,9]");
      steps.forEach((change, expected) -> {
        query.run();
        weir.sql(change);
        assertThat(rows(query.run())).as(change).containsExactly(expected);
      });
      weir.dropTempView("v");
      assertFails(ErrorCode.UNKNOWN_TABLE, "`v`", query::run);
    }
  }

  @Test
  void theClockRandomNumbersAndFilesAreReadAfresh(@TempDir Path folder) throws Exception {
    for (String sql :
        List.of("SELECT now()", "SELECT rand()", "SELECT count(*) FROM csv.`" + folder + "`")) {
      try (PreparedQuery query = weir.prepare(sql)) {
        Files.writeString(Files.createTempFile(folder, "a", ".csv"), "n\n1\n");
        List<String> first = rows(query.run());
        Thread.sleep(2);
        Files.writeString(Files.createTempFile(folder, "a", ".csv"), "n\n1\n");
        assertThat(rows(query.run())).isNotEqualTo(first);
      }
    }
  }

  @Test
  void aFailedRunLeavesNothingBehindForTheNext() {
    try (PreparedQuery query =
        weir.prepare("SELECT sum(1000 DIV (id - ?)) FROM sales JOIN shops USING (shop)")) {
      List<String> expected = rows(query.run(-1));
      assertFails(ErrorCode.DIVIDE_BY_ZERO, "zero", () -> query.run(3002));
      assertThat(rows(query.run(-1))).isEqualTo(expected);
      weir.cancelAll();
      assertThat(rows(query.run(-1))).isEqualTo(expected);
      assertThat(weir.metrics().failed()).isOne();
    }
  }

  @Test
  void manyThreadsShareOneQuery() {
    List<List<String>> expected =
        IntStream.range(0, 8)
            .mapToObj(at -> rows(weir.sql(REVENUE, new Object[] {100 * at})))
            .toList();
    try (PreparedQuery query = weir.prepare(REVENUE);
        ExecutorService threads = Executors.newFixedThreadPool(8)) {
      IntStream.range(0, 400)
          .mapToObj(run ->
              CompletableFuture.runAsync(
                  () ->
                      assertThat(rows(query.run(100 * (run % 8)))).isEqualTo(expected.get(run % 8)),
                  threads))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  @Test
  void jdbcTakesTheSamePath() throws SQLException {
    weir.sql("CREATE TABLE t AS SELECT * FROM sales");
    List<Profile> seen = new CopyOnWriteArrayList<>();
    weir.engine().resources().addListener(seen::add);
    try (Connection connection = weir.dataSource().getConnection()) {
      for (int most : List.of(10, 20)) {
        try (PreparedStatement statement =
            connection.prepareStatement("SELECT count(*) FROM t WHERE id < ?")) {
          statement.setInt(1, most);
          ResultSet rows = statement.executeQuery();
          assertThat(rows.next()).isTrue();
          assertThat(rows.getLong(1)).isEqualTo(most);
          assertThat(seen.getLast().stages()).isEmpty();
        }
      }
    }
  }

  @Test
  void theClockIsAParameterOfOnePlan() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
    try (Weir timed = Weir.builder().memory("64m").clock(now::get).open()) {
      timed.sql(
          "CREATE TABLE log (at TIMESTAMP, n INT); CREATE TEMP VIEW lately AS SELECT n FROM log WHERE at > now() - INTERVAL 1 MINUTE");
      PreparedQuery add = timed.prepare("INSERT INTO log VALUES (now(), ?)");
      PreparedQuery total = timed.prepare("SELECT sum(n), current_date FROM lately");
      PreparedQuery frame = timed.table("lately").groupBy().count().prepare();
      for (int step = 1; step <= 5; step++) {
        assertThat(add.update(step)).isOne();
        assertThat(timed.lastQuery().orElseThrow().profile().stages()).isEmpty();
        assertThat(rows(total.run()))
            .containsExactly("[" + (step == 1 ? 1 : 2 * step - 1) + ",2030-01-01]");
        assertThat(timed.lastQuery().orElseThrow().profile().stages()).isEmpty();
        assertThat(frame.run().getLong(0, 0)).isEqualTo(Math.min(step, 2));
        now.set(now.get().plusSeconds(40));
      }
      assertThat(timed.sql("SELECT now()").first().get(0)).isEqualTo(now.get());
    }
  }

  @Test
  void aListOrAnArrayIsTheParameterOfIn() {
    try (PreparedQuery in = weir.prepare("SELECT count(*) FROM sales WHERE id IN (?)");
        PreparedQuery notIn = weir.prepare("SELECT count(*) FROM sales WHERE id NOT IN (?)")) {
      List<Object> lists =
          List.of(
              List.of(1, 2, 2, -4),
              new long[] {5, 6, 7},
              List.of(),
              Arrays.asList(3L, null),
              9,
              LongStream.range(2000, 9000).toArray());
      assertThat(lists.stream().map(list -> in.run(list).getLong(0, 0)))
          .containsExactly(2L, 3L, 0L, 1L, 1L, 3000L);
      assertThat(ranOnTheCallersThread()).isTrue();
      assertThat(lists.stream().map(list -> notIn.run(list).getLong(0, 0)))
          .containsExactly(4998L, 4997L, 5000L, 0L, 4999L, 2000L);
    }
    assertThat(
            rows(
                weir.sql(
                    "SELECT count(*) FROM sales WHERE item IN (:items)",
                    Map.of("items", Set.of("item 1", "'); --")))))
        .containsExactly("[1000]");
    assertThat(rows(weir.sql("SELECT array(1, 2) IN (?)", new Object[] {List.of(1, 2)})))
        .containsExactly("[true]");
  }

  @Test
  void pagesOfAnySizeAreRightOnAnyPath() {
    weir.sql("CREATE TABLE big AS SELECT id, id * 7919 % 200000 AS rank FROM range(200000)");
    for (String table :
        List.of("big WHERE id < 3000", "big", "(SELECT id, -id AS rank FROM sales)")) {
      String sql = "SELECT id FROM " + table + " ORDER BY rank LIMIT ? OFFSET ?";
      try (PreparedQuery query = weir.prepare(sql)) {
        for (Object[] page :
            new Object[][] {
              {20, 0}, {20, 20}, {7, 33}, {0, 5}, {3, 2000}, {20, 0}, {1, Integer.MAX_VALUE}
            }) {
          assertThat(rows(query.run(page))).isEqualTo(rows(weir.sql(sql, page)));
        }
        assertFails(ErrorCode.INVALID_ARGUMENT, "at least 0", () -> query.run(-1, 3));
      }
    }
  }

  @Test
  void aConstantThatMeansTodayFollowsTheClock() {
    AtomicReference<Instant> now = new AtomicReference<>();
    try (Weir timed = Weir.builder().memory("64m").clock(now::get).open()) {
      for (String sql :
          List.of(
              "SELECT CAST('10:30' AS TIMESTAMP)",
              "SELECT TIMESTAMP 'T10:30:00'",
              "SELECT try_cast(' 11:30:00+01:00' AS TIMESTAMP)",
              "SELECT to_timestamp('10:30')",
              "VALUES (CAST('10:30' AS TIMESTAMP))",
              "VALUES (CAST('today' AS DATE) + INTERVAL 630 MINUTES)")) {
        now.set(Instant.parse("2030-01-01T10:30:00Z"));
        try (PreparedQuery query = timed.prepare(sql)) {
          for (int day = 0; day < 2; day++) {
            assertThat(query.run().getRow(0).get(0)).as(sql).isEqualTo(now.get());
            now.set(now.get().plusSeconds(86_400));
          }
        }
      }
    }
  }
}
