package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** An engine and DuckDB, with the same tables. */
abstract class DuckDbFixture extends EngineFixture {
  final Random random = new Random(Long.getLong("weir.seed", 19));
  private DuckDb duck;

  @BeforeEach
  void openDuckDb() throws SQLException {
    duck = new DuckDb();
  }

  @AfterEach
  void closeDuckDb() throws SQLException {
    duck.close();
  }

  DuckDb duck() {
    return duck;
  }

  static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }

  String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Returns a number below a bound, or now and then null. */
  String cell(int bound) {
    return random.nextInt(7) == 0 ? "NULL" : "" + random.nextInt(bound);
  }

  void table(String name, String columns, int rows, IntFunction<String> row) throws SQLException {
    String query =
        " TABLE %s AS SELECT * FROM (VALUES %s) v(%s)"
            .formatted(name, list(rows, ", ", at -> "(" + row.apply(at) + ")"), columns);
    duck.execute("CREATE" + query);
    weir.sql("CACHE" + query);
  }

  void assertAgree(String sql) throws SQLException {
    assertAgree(sql, sql);
  }

  void assertAgree(String sql, String duckSql) throws SQLException {
    assertThat(sorted(weir.sql(sql)))
        .as(sql)
        .isEqualTo(duck.rows(duckSql).stream().map(Row::toString).sorted().toList());
  }

  /** Runs a query, and returns the most rows that any operator gave. */
  long mostRows(String sql) {
    return mostRows(weir, sql);
  }

  static long mostRows(Weir engine, String sql) {
    try (RowIterator rows = engine.sql(sql).toLocalIterator()) {
      return rows.report().profile().operators().stream()
          .mapToLong(operator -> operator.measured().rows())
          .max()
          .orElseThrow();
    }
  }
}
