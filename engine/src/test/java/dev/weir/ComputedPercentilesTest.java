package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Percentiles of values that have no known bounds, or whose rows cannot be made twice, against
 * sorted arrays.
 */
class ComputedPercentilesTest extends EngineFixture {
  private static final int ROWS = 60_000;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id % 2 AS k, hash(id) / 7D AS v FROM range(@)",
        "SELECT id % 2 AS k, 1e15 + id * 31 % 1009 AS v FROM range(@)",
        "SELECT a.id % 2 AS k, -sqrt(a.id * b.id) AS v FROM range(@) a JOIN range(@) b USING (id)",
        "SELECT id % 2 AS k, double(reverse(string(id))) AS v FROM range(@)"
      })
  void mediansAreThoseOfSortedArrays(String source) {
    weir.conf().set("shuffle.mode", "files");
    weir.sql("CREATE TEMP VIEW t AS " + source.replace("@", "" + ROWS));
    List<Row> all = weir.table("t").collectAsList();
    DataFrame medians = weir.sql("SELECT k, median(v), median(-v), count(*) FROM t GROUP BY k");
    assertThat(medians.collectAsList())
        .hasSize(2)
        .allSatisfy(group -> {
          double[] values =
              all.stream()
                  .filter(row -> row.get(0).equals(group.get(0)))
                  .mapToDouble(row -> row.getDouble(1))
                  .sorted()
                  .toArray();
          double median = values[ROWS / 4 - 1] / 2 + values[ROWS / 4] / 2;
          assertThat(group).isEqualTo(RowFactory.create(group.get(0), median, -median, ROWS / 2L));
        });
    assertThat(ran(medians)).contains("band of");
  }

  @Test
  void manyValuesOfSmallGroupsAreRankedApart() {
    String query = "SELECT nullif(id % 50, 7), @ FROM range(2000) GROUP BY 1 ORDER BY 1";
    List<String> calls =
        IntStream.rangeClosed(1, 7)
            .mapToObj(at -> "median(nullif(id % " + (25 * at) + ", 3))")
            .toList();
    List<Row> together = weir.sql(query.replace("@", String.join(", ", calls))).collectAsList();
    for (int at = 0; at < calls.size(); at++) {
      int column = at + 1;
      assertThat(together.stream().map(row -> RowFactory.create(row.get(0), row.get(column))))
          .isEqualTo(weir.sql(query.replace("@", calls.get(at))).collectAsList());
    }
  }

  @Test
  void distinctCallsBelowAPercentileStayDistinct() {
    assertThat(
            rows(
                "SELECT median(n) FROM (SELECT count(DISTINCT id % 2) AS n FROM range(300000) GROUP BY id % 100000)"))
        .containsExactly("[1.0]");
  }

  @Test
  void aVolatileValueIsDrawnOnce() {
    assertThat(
            rows(
                "SELECT percentile(v, 0) = min(v), percentile(v, 1) = max(v) FROM (SELECT rand() AS v FROM range("
                    + ROWS
                    + "))"))
        .containsExactly("[true,true]");
  }

  @Test
  void rowsThatAreHeldSpill() {
    weir.close();
    weir = Weir.builder().memory("32m").threads(2).open();
    assertThat(rows("SELECT median(v) FROM (SELECT id + 0D * rand() AS v FROM range(5000001))"))
        .containsExactly("[2500000.0]");
    assertThat(weir.lastQuery().orElseThrow().bytesWritten()).isPositive();
  }
}
