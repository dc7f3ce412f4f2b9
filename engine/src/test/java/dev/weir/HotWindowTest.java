package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows whose hot partitions are cut into ranges, against DuckDB. */
class HotWindowTest extends EngineFixture {
  private static final List<String> CALLS =
      List.of(
          "rank() OVER w + 7 * ntile(13) OVER w * (v * 0 + 1 - tied) + row_number() OVER w * (1 - tied)",
          "round(1000 * percent_rank() OVER w) + 7 * round(1000 * cume_dist() OVER w)",
          "dense_rank() OVER w",
          "dense_rank() OVER w + count(v) OVER w");

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          two hot keys                   | 0   | 500 | if(id % 10 < 5, 40, if(id % 10 < 8, 41, id % 97)) | id * 7919 % 10007
          many ties                      | 1   | 500 | if(id % 10 < 7, NULL, id % 97)                    | nullif(if(id % 3 = 0, 5, id * 7 % 900), 8)
          a hot key that comes late      | 0   | 500 | if(id > 2000, 50, id % 97)                        | id * 7919 % 10007
          an order unlike its first rows | 1   | 500 | if(id % 10 < 7, 0, id % 97)                       | id - id % 2
          one key                        | 1   | 500 | 3                                                 | id * 7919 % 1009
          ranges that are split again    | 1   | 10  | if(id % 10 < 7, 0, id % 97)                       | if(id % 3 = 0, 5, id * 7 % 900)
          """)
  void ranksContinueFromRangeToRange(
      String shape, int tied, int blockRows, String key, String order) throws SQLException {
    weir.conf().set("testing.table.rows", blockRows);
    weir.conf().set("testing.batch.rows", 64);
    try (DuckDb duck = new DuckDb()) {
      for (String call : CALLS) {
        String query =
            """
            SELECT sum(CAST(x AS BIGINT) * (id %% 1009 + 1)), count(x) FROM (SELECT id, %s AS x
            FROM (SELECT id, %d AS tied, %s AS k, %s AS v FROM range(8000) t(id)) t
            WINDOW w AS (PARTITION BY k ORDER BY v DESC NULLS LAST)) t\
            """
                .formatted(call, tied, key, order);
        assertThat(rows(query))
            .as("%s: %s", shape, call)
            .isEqualTo(duck.rows(query).stream().map(Row::toString).toList());
        assertThat(weir.lastQuery().orElseThrow().plan()).contains("hot and shared");
      }
    }
  }
}
