package dev.weir.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ColumnBatch;
import dev.weir.Internals;
import dev.weir.PreparedQuery;
import dev.weir.Row;
import dev.weir.Weir;
import dev.weir.errors.WeirException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random queries give DuckDB's rows, under any mix of settings. {@code -Dweir.seeds=N} runs more.
 */
class DifferentialTest {
  private static final int QUERIES = 60;
  private static final int LARGE_QUERIES = 10;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("weir.seeds", 4));
  }

  static IntStream largeSeeds() {
    return IntStream.range(0, Math.ceilDiv(Integer.getInteger("weir.seeds", 4), 8));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void smallTablesUnderHarshSettings(int seed) throws SQLException {
    compareSmallTables(seed, random -> RandomQuery.next(random, false));
  }

  @Test
  @Tag("sweep")
  void rangeDisjunctiveAndAsOfJoinsUnderHarshSettings() throws SQLException {
    compareSmallTables(1_000, RandomUnequalJoin::next);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  @Tag("sweep")
  void moreRangeDisjunctiveAndAsOfJoins(int seed) throws SQLException {
    compareSmallTables(seed, RandomUnequalJoin::next);
  }

  @Test
  @Tag("sweep")
  void lambdasAndNestedValuesUnderHarshSettings() throws SQLException {
    compareSmallTables(2_000, RandomNestedQuery::next);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  @Tag("sweep")
  void moreLambdasAndNestedValues(int seed) throws SQLException {
    compareSmallTables(seed, RandomNestedQuery::next);
  }

  private static void compareSmallTables(int seed, Function<Random, RandomQuery> queries)
      throws SQLException {
    Random random = new Random(seed * 7919L);
    try (Weir weir =
            open(
                seed % 2 == 0 ? "16m" : seed % 4 == 1 ? "256m" : "16g",
                seed % 2 == 0 ? 1 + seed % 3 : seed % 4 == 1 ? 16 : 64);
        Connection duck = duck()) {
      load(weir, duck, random, "");
      for (int round = 0; round < QUERIES; round++) {
        set(weir, random, "testing.batch.rows", "2", "3", "64", "1024");
        set(weir, random, "testing.table.rows", "1", "7", "1000000", "1000000");
        set(weir, random, "testing.hash.constant", "true", "false", "false");
        set(weir, random, "shuffle.mode", "files", "auto", "auto", "auto");
        set(weir, random, "broadcast.threshold", "-1", "2k", "10m");
        set(weir, random, "broadcast.limit", "1k", "4m");
        set(weir, random, "testing.expression.bytes", "1", "5000", "4m");
        set(weir, random, "adaptive", "true", "true", "false");
        set(weir, random, "adaptive.skew", "true", "true", "false");
        compare(queries.apply(random), weir, duck, 2);
      }
    }
  }

  static IntStream clusterSeeds() {
    return IntStream.range(0, Integer.getInteger("weir.seeds", 4) / 4);
  }

  @ParameterizedTest
  @MethodSource("clusterSeeds")
  @Tag("sweep")
  void onACluster(int seed, @TempDir Path folder) throws SQLException {
    compareOnACluster(seed, folder, random -> RandomQuery.next(random, false));
  }

  @ParameterizedTest
  @MethodSource("clusterSeeds")
  @Tag("sweep")
  void rangeDisjunctiveAndAsOfJoinsOnACluster(int seed, @TempDir Path folder) throws SQLException {
    compareOnACluster(seed, folder, RandomUnequalJoin::next);
  }

  @ParameterizedTest
  @MethodSource("clusterSeeds")
  @Tag("sweep")
  void lambdasAndNestedValuesOnACluster(int seed, @TempDir Path folder) throws SQLException {
    compareOnACluster(seed, folder, RandomNestedQuery::next);
  }

  private static void compareOnACluster(
      int seed, Path folder, Function<Random, RandomQuery> queries) throws SQLException {
    Random random = new Random(seed * 104_729L);
    try (InProcessCluster cluster = new InProcessCluster(1 + seed % 3);
        Weir weir = cluster.open(16);
        Connection duck = duck()) {
      load(weir, duck, random, "");
      // One table may stay on the coordinator.
      for (String name : seed % 4 == 3 ? List.of("a") : List.of("a", "b")) {
        String path = folder.resolve(name).toString();
        weir.table(name).write().option("maxRecordsPerFile", 30).parquet(path);
        weir.read().parquet(path).createOrReplaceTempView(name);
      }
      for (int round = 0; round < QUERIES; round++) {
        set(weir, random, "testing.task.rows", "4", "16", "100");
        set(weir, random, "testing.batch.rows", "3", "64", "1024");
        set(weir, random, "testing.table.rows", "7", "1000000", "1000000");
        set(weir, random, "broadcast.threshold", "-1", "2k", "10m");
        set(weir, random, "adaptive", "true", "true", "false");
        set(weir, random, "adaptive.skew", "true", "true", "false");
        compare(queries.apply(random), weir, duck, 0);
      }
      assertThat(cluster.launched).hasSizeGreaterThan(QUERIES);
    }
  }

  @ParameterizedTest
  @MethodSource("largeSeeds")
  @Tag("sweep")
  void tablesLargerThanMemory(int seed) throws SQLException {
    compareLargeTables(seed, "16m", 2 + seed % 2);
  }

  @ParameterizedTest
  @MethodSource("largeSeeds")
  @Tag("sweep")
  void manyThreadsThatComeAndGo(int seed) throws SQLException {
    compareLargeTables(seed + 1000, "128m", 16);
    compareLargeTables(seed + 2000, "16g", 64);
  }

  private static void compareLargeTables(int seed, String memory, int threads) throws SQLException {
    Random random = new Random(~seed * 7919L);
    try (Weir weir = open(memory, threads);
        Connection duck = duck()) {
      load(weir, duck, random, "_rows");
      String columns = String.join(", ", RandomTable.columns(false));
      for (String name : List.of("a", "b")) {
        String copies =
            "%s AS SELECT CAST(t.id * 700 + r.id AS INT) AS id, %s FROM %1$s_rows t CROSS JOIN range(700) "
                .formatted(name, columns);
        weir.sql("CACHE TABLE " + copies + "r");
        execute(duck, "CREATE TABLE " + copies + "r(id)");
      }
      assertThat(Internals.bytesOnDisk(weir) > 0 || !memory.equals("16m")).isTrue();
      for (int round = 0; round < LARGE_QUERIES; round++) {
        set(weir, random, "broadcast.threshold", "-1", "10m");
        weir.conf().set("testing.brief.drivers", round % 2 == 1);
        compare(RandomQuery.next(random, true), weir, duck, round % 4 == 0 ? 1 : 0);
      }
    }
  }

  private static Weir open(String memory, int threads) {
    return Weir.builder().memory(memory).threads(threads).config("testing.cores", threads).open();
  }

  private static Connection duck() throws SQLException {
    Connection duck = DriverManager.getConnection("jdbc:duckdb:");
    execute(duck, "SET autoinstall_known_extensions = false");
    execute(duck, "CREATE MACRO sort_array(l) AS list_sort(l)");
    execute(duck, "CREATE MACRO collect_list(x) AS coalesce(list(x) FILTER (x IS NOT NULL), [])");
    return duck;
  }

  private static void execute(Connection duck, String sql) throws SQLException {
    try (Statement statement = duck.createStatement()) {
      statement.execute(sql);
    }
  }

  private static void load(Weir weir, Connection duck, Random random, String suffix)
      throws SQLException {
    for (String name : List.of("a" + suffix, "b" + suffix)) {
      List<Row> rows = RandomTable.rows(random.nextInt(100, 200), random);
      RandomTable.load(name, rows, weir);
      RandomTable.load(name, rows, duck);
      if (random.nextBoolean()) {
        weir.sql("CACHE TABLE " + name);
      }
    }
  }

  private static void set(Weir weir, Random random, String key, String... choices) {
    weir.conf().set(key, choices[random.nextInt(choices.length)]);
  }

  /** A row's exact columns as text, and its averages. */
  private record Line(String exact, List<Double> averages) {
    static Line of(List<Object> values, int approximate) {
      int split = values.size() - approximate;
      return new Line(
          values.subList(0, split).stream()
              .map(DifferentialTest::text)
              .collect(Collectors.joining("|")),
          values.subList(split, values.size()).stream()
              .map(value -> value == null ? null : (Double) ((Number) value).doubleValue())
              .toList());
    }

    boolean matches(Line other) {
      return exact.equals(other.exact)
          && IntStream.range(0, averages.size())
              .allMatch(at -> isClose(averages.get(at), other.averages.get(at)));
    }

    /** The average of a decimal has only four more places than its argument. */
    private static boolean isClose(Double left, Double right) {
      return Objects.equals(left, right)
          || (left != null
              && right != null
              && Math.abs(left - right) <= 5.1e-5 + 1e-12 * Math.abs(right));
    }
  }

  private static void compare(RandomQuery query, Weir weir, Connection duck, int preparedRuns)
      throws SQLException {
    List<Line> expected = new ArrayList<>();
    try (Statement statement = duck.createStatement();
        ResultSet rows = statement.executeQuery(query.duckSql())) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        List<Object> values = new ArrayList<>();
        for (int column = 1; column <= columns; column++) {
          values.add(
              switch (rows.getObject(column)) {
                case Blob _ -> rows.getBytes(column);
                case Timestamp _ -> rows.getObject(column, LocalDateTime.class);
                case OffsetDateTime time -> time.toInstant();
                case null, default -> members(rows.getObject(column));
              });
        }
        expected.add(Line.of(values, query.approximate()));
      }
    }
    try (PreparedQuery prepared = weir.prepare(query.sql())) {
      compare(query, weir.sql(query.sql()).collectAsList(), expected);
      // The second run reuses the first one's buffers and tables.
      for (int run = 0; run < preparedRuns; run++) {
        ColumnBatch batch = prepared.run();
        compare(query, IntStream.range(0, batch.size()).mapToObj(batch::getRow).toList(), expected);
      }
    } catch (WeirException e) {
      throw new AssertionError(query.sql(), e);
    }
  }

  /** Returns one of JDBC's arrays or structs as a list, and a map as one of its entries. */
  private static Object members(Object value) throws SQLException {
    Object[] members =
        switch (value) {
          case java.sql.Array array -> (Object[]) array.getArray();
          case java.sql.Struct struct -> struct.getAttributes();
          case Map<?, ?> map ->
              map.entrySet().stream()
                  .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                  .toArray();
          case null, default -> null;
        };
    List<Object> all = new ArrayList<>();
    for (int at = 0; members != null && at < members.length; at++) {
      all.add(members(members[at]));
    }
    return members == null ? value : all;
  }

  private static void compare(RandomQuery query, List<Row> rows, List<Line> expected) {
    List<Line> actual = new ArrayList<>();
    for (Row row : rows) {
      actual.add(
          Line.of(
              IntStream.range(0, row.size()).<Object>mapToObj(row::get).toList(),
              query.approximate()));
    }
    if (!query.ordered()) {
      expected.sort(Comparator.comparing(Line::exact));
      actual.sort(Comparator.comparing(Line::exact));
    }
    assertThat(actual.size()).as("rows of %s", query.sql()).isEqualTo(expected.size());
    for (int at = 0; at < expected.size(); at++) {
      if (!actual.get(at).matches(expected.get(at))) {
        throw new AssertionError(
            "Row %d of %s is %s, not %s"
                .formatted(at, query.sql(), actual.get(at), expected.get(at)));
      }
    }
  }

  /**
   * Numbers by value, since the engines' sums have other types, and -0.0 as the 0.0 that it equals.
   */
  static String text(Object value) {
    return switch (value) {
      case null -> "null";
      case String text -> "'" + text + "'";
      case Float number -> Double.toString(number + 0.0);
      case Double number -> Double.toString(number + 0.0);
      case BigDecimal number -> number.stripTrailingZeros().toPlainString();
      case byte[] bytes -> "x" + HexFormat.of().formatHex(bytes);
      case List<?> members -> members.stream().map(DifferentialTest::text).toList().toString();
      case Row struct -> text(IntStream.range(0, struct.size()).mapToObj(struct::get).toList());
      case Map<?, ?> map ->
          text(
              map.entrySet().stream()
                  .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                  .toList());
      default -> value.toString();
    };
  }
}
