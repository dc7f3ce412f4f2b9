package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.profile.Operator;
import dev.weir.testing.Tpch;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The rewrites that only large joins and aggregations get: their rows are DuckDB's, and their plans
 * do less work. Set weir.seed and weir.rounds to try other queries.
 */
class StarSchemaTest extends EngineFixture {
  @TempDir Path folder;

  private void cacheTables() {
    RandomStarSql.TABLES.forEach((name, query) -> weir.sql("CACHE TABLE " + name + " AS " + query));
  }

  private void writeTables(DuckDb duck) throws SQLException {
    for (Map.Entry<String, String> table : RandomStarSql.TABLES.entrySet()) {
      Path file = folder.resolve(table.getKey() + ".parquet");
      duck.execute("CREATE TABLE " + table.getKey() + " AS " + table.getValue());
      duck.execute("COPY " + table.getKey() + " TO " + Tpch.quote(file));
      weir.read().parquet(file.toString()).createOrReplaceTempView(table.getKey());
    }
  }

  @Tag("sweep")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void randomQueriesAgreeWithDuckDb(boolean cached) throws SQLException {
    RandomStarSql random =
        new RandomStarSql(new Random(Long.getLong("weir.seed", 19) + (cached ? 1 : 0)));
    try (DuckDb duck = new DuckDb()) {
      writeTables(duck);
      if (cached) {
        RandomStarSql.TABLES.keySet().forEach(table -> weir.sql("CACHE TABLE " + table));
      }
      for (int round = 0; round < Integer.getInteger("weir.rounds", 50); round++) {
        String sql = random.query();
        DuckDb.assertAgreeInAnyOrder(weir.sql(sql).collectAsList(), duck.rows(sql), sql);
      }
    }
  }

  private List<Operator> operators(String name, String sql) {
    try (RowIterator rows = weir.sql(sql).toLocalIterator()) {
      return rows.report().profile().operators().stream()
          .filter(operator -> operator.name().endsWith(name))
          .toList();
    }
  }

  private List<Long> rowsOf(String name, String sql) {
    return operators(name, sql).stream().map(operator -> operator.measured().rows()).toList();
  }

  @Test
  void factsAreGroupedByKeysBeforeNamesAreFetched() {
    cacheTables();
    assertThat(
            rowsOf(
                "Join",
                "SELECT item, brand, sum(price) FROM sales JOIN items USING (item_key) GROUP BY 1, 2"))
        .containsExactly(10_050L);
    assertThat(
            rowsOf(
                "Join",
                "SELECT period, sum(CASE WHEN weekday = 'day 1' THEN price END) FROM sales JOIN days USING (day_key) GROUP BY 1"))
        .containsExactly(300L);
  }

  @Test
  void eachGroupingSetIsMadeFromTheNextFinerOne() {
    cacheTables();
    // The total is made from the 13 shops, and those from the pairs.
    assertThat(
            rowsOf(
                "Expand",
                "SELECT sum(price) FROM sales GROUP BY ROLLUP (shop_key, item_key, day_key)"))
        .containsExactly(13L);
  }

  @Test
  void aSharedQueryMakesOnlyTheGroupsThatItsUsesKeep() {
    cacheTables();
    assertThat(
            rowsOf(
                "Aggregate",
                """
                WITH t AS (SELECT 'a' AS tag, shop_key, sum(price) AS total FROM sales GROUP BY 2 UNION ALL SELECT 'b', quantity, sum(price) FROM sales GROUP BY 2)
                SELECT * FROM t x, t y WHERE x.tag = 'a' AND x.shop_key = 1 AND x.total > 0 AND y.tag = 'a' AND y.shop_key = 2
                """))
        .containsOnly(2L, 0L);
  }

  @Test
  void subqueriesOverTheSameRowsShareOneScan() {
    cacheTables();
    assertThat(
            operators(
                "Scan",
                "SELECT (SELECT count(*) %1$s), (SELECT avg(price) %1$s), (SELECT max(id) %1$s)"
                    .formatted("FROM sales WHERE quantity < 9")))
        .filteredOn(scan -> scan.planned().rows() > 1)
        .hasSize(1);
  }

  @Test
  void aChainOfExceptsRemovesRepeatsOnce() {
    cacheTables();
    String days = "SELECT DISTINCT day_key FROM sales WHERE day_key ";
    assertThat(rowsOf("Aggregate", days + "> 0 EXCEPT SELECT 5001L EXCEPT SELECT 5002L"))
        .containsExactly(300L);
  }

  @Test
  void aChainOfOuterJoinsKeepsItsBatchesWhole() {
    String joins =
        IntStream.range(0, 12)
            .mapToObj(bit ->
                " LEFT JOIN (SELECT id k%1$d FROM range(4096) WHERE id & %2$d > 0) ON id = k%1$d"
                    .formatted(bit, 1 << bit))
            .collect(Collectors.joining());
    // Rows would change places if those with no match were given apart.
    assertThat(weir.sql("SELECT id FROM range(4096)" + joins).collectAsList())
        .map(row -> row.getLong(0))
        .hasSize(4096)
        .isSorted();
  }

  @Test
  void anOuterJoinWaitsForTheJoinsThatDropRows() {
    cacheTables();
    String sales = "SELECT id, item FROM sales s LEFT JOIN items i ON s.item_key = i.item_key ";
    assertThat(
            weir.sql(sales + "JOIN days d ON s.day_key = d.day_key WHERE period = 50")
                .explainString())
        .containsSubsequence("LEFT_OUTER", "INNER");
    assertThat(weir.sql(sales + "JOIN shops ON town = brand").explainString())
        .doesNotContain("LEFT_OUTER");
  }

  @Test
  void estimatesFromParquetKnowFrequentValuesAndTheDaysThatHaveFacts() throws SQLException {
    try (DuckDb duck = new DuckDb()) {
      writeTables(duck);
    }
    String sql =
        "SELECT id FROM sales JOIN items USING (item_key) JOIN days USING (day_key) WHERE period = 51 AND kind = '%s'";
    for (String kind : List.of("usual", "kind 10")) {
      assertThat(operators("Join", sql.formatted(kind)))
          .hasSize(2)
          .anySatisfy(join ->
              assertThat(join.planned().rows())
                  .isBetween(
                      weir.sql(sql.formatted(kind)).count() / 2,
                      2 * weir.sql(sql.formatted(kind)).count()));
    }
  }
}
