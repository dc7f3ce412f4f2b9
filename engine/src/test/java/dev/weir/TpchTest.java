package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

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
        check(weir.sql(sql).collectAsList(), expected, "query " + number + " on files");
        check(cached.sql(sql).collectAsList(), expected, "query " + number + " on caches");
      }
    }
  }

  private static void check(List<Row> rows, List<Row> expected, String what) {
    assertThat(rows).as(what).hasSameSizeAs(expected);
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < expected.get(row).size(); column++) {
        Object value = rows.get(row).get(column);
        // DuckDB divides decimals as doubles.
        if (expected.get(row).get(column) instanceof Double wanted) {
          assertThat(((Number) value).doubleValue()).as(what).isCloseTo(wanted, within(1e-6));
        } else {
          assertThat(String.valueOf(value))
              .as(what)
              .isEqualTo(String.valueOf(expected.get(row).get(column)));
        }
      }
    }
  }
}
