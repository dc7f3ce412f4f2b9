package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Tpcds;
import dev.weir.testing.Tpch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The queries of TPC-DS at a small scale, on files and on cached tables, against DuckDB. */
@Tag("sweep")
class TpcdsTest extends EngineFixture {
  @TempDir Path folder;

  @Test
  void everyQueryAgreesWithDuckDb() throws IOException, SQLException {
    Map<String, String> queries = Tpcds.queries(outsideData("tpcds"));
    assertThat(queries).hasSize(103);
    // At this scale it divides by zero, which DuckDB allows and Spark does not.
    queries.remove("90");
    Tpcds.write(folder, 0.05);
    try (DuckDb duck = new DuckDb();
        Weir cached = weir.newSession()) {
      for (String table : Tpcds.TABLES) {
        Path file = Tpch.file(folder, table);
        duck.execute("create view " + table + " as from " + Tpch.quote(file));
        weir.read().parquet(file.toString()).createOrReplaceTempView(table);
        cached.read().parquet(file.toString()).cache().createOrReplaceTempView(table);
      }
      for (Map.Entry<String, String> query : queries.entrySet()) {
        String sql = Tpcds.withoutLimit(query.getValue());
        List<Row> expected = duck.rows(Tpcds.forDuckDb(sql));
        DuckDb.assertAgreeInAnyOrder(
            weir.sql(sql).collectAsList(), expected, query.getKey() + " on files");
        DuckDb.assertAgreeInAnyOrder(
            cached.sql(sql).collectAsList(), expected, query.getKey() + " on caches");
      }
    }
  }
}
