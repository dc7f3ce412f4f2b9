package dev.weir;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is kept for partitions, and for statements that may come again, fits a small heap. */
@Tag("sweep")
class KeptHeapTest {
  @ParameterizedTest
  @ValueSource(strings = {"2", "64"})
  void manyPartitionsRunOrAreRefused(String threads) throws Exception {
    assertThat(SmallHeapTest.inHeap("256m", Partitions.class, threads))
        .isEqualToIgnoringNewLines("done");
  }

  @ParameterizedTest
  @ValueSource(strings = {"constant", "list", "parameter", "time", "pattern"})
  void keptPlansAreEvicted(String kind) throws Exception {
    assertThat(SmallHeapTest.inHeap("64m", Statements.class, kind))
        .isEqualToIgnoringNewLines("done");
  }

  static final class Partitions {
    public static void main(String[] arguments) {
      int threads = Integer.parseInt(arguments[0]);
      try (Weir weir = Weir.builder().memory("2g").threads(threads).open();
          Weir tenant = weir.newReadOnlySession(Map.of("shuffle.partitions", "100000"))) {
        runOrRefuse(tenant, union(100, "100000, id", 200_000));
        runOrRefuse(tenant, union(20, "id", 200_000));
        runOrRefuse(tenant, union(200, "100000, id", 1));
        String chain = "range(2000)";
        for (int step = 0; step < 80; step++) {
          chain =
              "(SELECT /*+ REPARTITION(100000, id) */ id + spark_partition_id() AS id FROM "
                  + chain
                  + ")";
        }
        runOrRefuse(tenant, "SELECT DISTINCT id FROM " + chain);
        // All that the refused queries had counted is free again.
        long found =
            tenant
                .sql(union(threads == 2 ? 2 : 1, "100000, id", threads == 2 ? 200_000 : 1000))
                .count();
        System.out.println(found > 900 ? "done" : found);
      }
    }

    private static String union(int branches, String hint, int rows) {
      return IntStream.range(0, branches)
          .mapToObj(at ->
              "SELECT spark_partition_id() p FROM (SELECT /*+ REPARTITION(%s) */ * FROM range(%d))"
                  .formatted(hint, rows + at))
          .collect(joining(" UNION ALL ", "SELECT DISTINCT p FROM (", ")"));
    }

    private static void runOrRefuse(Weir tenant, String sql) {
      try {
        assertThat(tenant.sql(sql).count()).isPositive();
      } catch (WeirException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
      }
    }
  }

  static final class Statements {
    private static final String TEXT = "x".repeat(500_000);

    public static void main(String[] arguments) throws SQLException {
      try (Weir weir = Weir.builder().memory("256m").threads(2).open()) {
        List<Connection> pool = new ArrayList<>();
        for (int at = 0; at < 40; at++) {
          pool.add(weir.dataSource().getConnection());
        }
        String list = IntStream.range(10, 10_000).mapToObj(Integer::toString).collect(joining(","));
        switch (arguments[0]) {
          case "constant" -> run(pool, at -> "string(id) = '" + TEXT + at + "' AND id > ?", _ -> 1);
          case "list" -> run(pool, at -> "id > ? AND id IN (" + list + ", -1" + at + ")", _ -> 1);
          case "parameter" -> run(pool, at -> "string(id + " + at + ") = ?", at -> TEXT + at);
          case "time" ->
              run(
                  pool,
                  at -> "timestamp_seconds(id) < ? /* " + TEXT + at + " */",
                  _ -> new Timestamp(0));
          default ->
              run(
                  pool,
                  at -> "string(id) rlike repeat('(a|b)', " + (5000 + at) + ") AND id > ?",
                  _ -> 1);
        }
        for (Connection connection : pool) {
          connection.close();
        }
        System.out.println("done");
      }
    }

    private static void run(
        List<Connection> pool, IntFunction<String> condition, IntFunction<Object> value)
        throws SQLException {
      for (int at = 0; at < 160; at++) {
        try (PreparedStatement statement =
            pool.get(at % pool.size())
                .prepareStatement("SELECT count(*) FROM range(10) WHERE " + condition.apply(at))) {
          statement.setObject(1, value.apply(at));
          try (ResultSet rows = statement.executeQuery()) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getLong(1)).isZero();
          }
        }
      }
    }
  }
}
