package dev.weir.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.testing.Tpcds;
import dev.weir.testing.Tpch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The cluster gives one machine's answers to TPC-DS. */
class TpcdsCheck {
  @Test
  void everyQueryAgrees() throws IOException, SQLException {
    Map<String, String> queries = Tpcds.queries(Path.of(Application.setting("queries")));
    assertThat(queries).hasSize(103);
    Path folder = Path.of(Application.setting("data"), "tpcds-1.0");
    Tpcds.write(folder, 1);
    try (Weir cluster = Application.onCluster();
        Weir embedded = Application.embedded()) {
      for (String table : Tpcds.TABLES) {
        for (Weir weir : List.of(cluster, embedded)) {
          weir.read().parquet(Tpch.file(folder, table).toString()).createOrReplaceTempView(table);
        }
      }
      queries.forEach((name, query) -> {
        String sql = Tpcds.withoutLimit(query);
        assertThat(rows(cluster, sql)).as(name).isEqualTo(rows(embedded, sql));
      });
    }
  }

  /** The last digits of a double depend on the order in which it was summed. */
  private static List<String> rows(Weir weir, String sql) {
    return weir.sql(sql).collectAsList().stream()
        .map(row ->
            IntStream.range(0, row.size())
                .mapToObj(row::get)
                .map(value -> value instanceof Double number ? (Object) number.floatValue() : value)
                .toList()
                .toString())
        .sorted()
        .toList();
  }
}
