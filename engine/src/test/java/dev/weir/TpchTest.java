package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Tpch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The 22 queries at scale 0.1, on files and on cached tables, against DuckDB. */
class TpchTest extends EngineFixture {
  @TempDir Path folder;

  @Test
  void everyQueryAgreesWithDuckDb() throws IOException, SQLException {
    Tpch.write(folder, 0.1);
    try (DuckDb duck = new DuckDb();
        Weir cached = weir.newSession()) {
      for (String table : Tpch.TABLES) {
        Path file = Tpch.file(folder, table);
        duck.execute("create view " + table + " as from " + Tpch.quote(file));
        weir.read().parquet(file.toString()).createOrReplaceTempView(table);
        cached.read().parquet(file.toString()).cache().createOrReplaceTempView(table);
      }
      for (int number = 1; number <= Tpch.QUERIES; number++) {
        String sql = Tpch.query(number);
        List<Row> expected = duck.rows(sql);
        assertThat(expected).isNotEmpty();
        DuckDb.assertAgree(
            weir.sql(sql).collectAsList(), expected, "query " + number + " on files");
        DuckDb.assertAgree(
            cached.sql(sql).collectAsList(), expected, "query " + number + " on caches");
      }
    }
  }
}
