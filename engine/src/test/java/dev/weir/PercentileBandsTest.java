package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.profile.Operator;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Percentiles of large groups equal those that sorting every row gives. */
class PercentileBandsTest extends EngineFixture {
  private static final String FRACTIONS = "array(0, 0.0001, 0.25, 0.5, 0.999, 1)";

  @BeforeEach
  void fill() {
    weir.sql(
        """
        CACHE TABLE t AS SELECT nullif(CAST(id % 5 AS INT), 4) AS k, id % 2 = 0 AS even,
          id * 7919 % 100003 - 50000 AS whole, CAST(pmod(hash(id), 1000003) / 7 AS DECIMAL(14, 3)) AS money,
          CASE WHEN id % 5 <> 3 AND id % 7 > 0 THEN hash(id) / 1e6 END AS holes,
          CASE WHEN id = 77 THEN 1e300 ELSE exp(id % 9973 / 500) END AS tailed,
          CASE id % 4 WHEN 0 THEN double('NaN') WHEN 1 THEN 0D ELSE CAST(hash(id) AS FLOAT) END AS odd,
          9007199254740993 + id * 31 % 99991 AS huge
        FROM range(100000)
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"whole", "money", "holes", "tailed", "odd", "huge"})
  @Tag("sweep")
  void bandsChangeNoAnswer(String column) {
    for (String query :
        List.of(
            "SELECT percentile(@, %1$s), percentile_approx(@, %1$s) FROM t".formatted(FRACTIONS),
            "SELECT k, percentile(@, %s), count(*), max(money) FROM t GROUP BY k"
                .formatted(FRACTIONS),
            "SELECT k, even, percentile_cont(0.3) WITHIN GROUP (ORDER BY @ DESC),"
                + " percentile_disc(0) WITHIN GROUP (ORDER BY @ DESC) FROM t GROUP BY k, even",
            "SELECT median(@), median(money), count(DISTINCT k) FROM t WHERE whole > -45000",
            "SELECT median(@) FROM t WHERE whole % 2 + 1 > 5")) {
      String sql = query.replace("@", column);
      weir.conf().set("testing.optimizer", "false");
      List<String> sorted = rows(sql);
      weir.conf().set("testing.optimizer", "true");
      assertThat(rows(sql)).as(sql).containsExactlyInAnyOrderElementsOf(sorted);
    }
  }

  @Test
  void fewRowsAreSorted() {
    String sql = "SELECT k, median(whole), median(holes), count(*) FROM t GROUP BY k";
    try (RowIterator rows = weir.sql(sql).toLocalIterator()) {
      List<Operator> operators = rows.report().profile().operators();
      assertThat(operators)
          .filteredOn(operator -> operator.name().equals("Window"))
          .hasSize(4)
          .allMatch(window -> window.measured().rows() < 10_000);
    }
  }
}
