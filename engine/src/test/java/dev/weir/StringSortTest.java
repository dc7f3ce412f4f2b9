package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sorts of keys that share prefixes or vary in few bits, against DuckDB. */
class StringSortTest extends EngineFixture {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          digits after a long prefix | concat('https://example.com/catalogue/', id % 7, '/item-', id * 7919 % 501)
          prefixes of every length   | concat(repeat('x', CAST(13 + id % 31 AS INT)), id * 7919 % 13)
          one is the start of others | repeat('x', CAST(14 + id * 7919 % 30 AS INT))
          a few unlike the rest      | if(id % 499 = 498, nullif(repeat('é', CAST(id % 9 AS INT)), 'é'), concat(repeat('é', 14), id % 40))
          long and all equal         | repeat('x', 21)
          longer than one skip       | concat(repeat('x', CAST(220 + id % 11 AS INT)), id % 13)
          few bits of both signs     | (id * 7919 % 5 - 2) * 1099511627776 + id % 3
          the greatest word          | if(id % 3 = 0, 9223372036854775807 - id % 2, id * id * id)
          """)
  void rowsComeInOrder(String shape, String key) throws SQLException {
    try (DuckDb duck = new DuckDb()) {
      for (String order : List.of("ASC NULLS LAST", "DESC NULLS FIRST")) {
        String query =
            "SELECT id FROM (SELECT id, %s AS k FROM range(1500) t(id)) t ORDER BY k %s, id DESC"
                .formatted(key, order);
        List<String> expected = duck.rows(query).stream().map(Row::toString).toList();
        for (int blockRows : new int[] {60, 2000}) {
          weir.conf().set("testing.table.rows", blockRows);
          assertThat(rows(query)).as("%s: %s", shape, order).isEqualTo(expected);
        }
      }
    }
  }
}
