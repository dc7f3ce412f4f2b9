package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MovingPercentilesTest extends EngineFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachFrameHasThePercentilesOfItsOwnRows(boolean harsh) {
    if (harsh) {
      beHarsh();
    }
    weir.sql(
        "CACHE TABLE t AS SELECT id, id % 3 AS k, if(hash(id) % 5 = 0, NULL, hash(id, 1) % 40) AS v, 1 + pmod(hash(id, 2), 3) AS f FROM range("
            + (harsh ? 60 : 600)
            + ")");
    String[] calls = {
      "median(v)",
      "percentile(v, 0.9)",
      "percentile_cont(0.3) WITHIN GROUP (ORDER BY v DESC)",
      "percentile_disc(0.25) WITHIN GROUP (ORDER BY v)",
      "percentile_approx(v, 0.7)",
      "mode(v)",
      "mode() WITHIN GROUP (ORDER BY v DESC)"
    };
    Map<String, String> frames =
        Map.of(
            "ROWS BETWEEN 7 PRECEDING AND 2 FOLLOWING",
            "BETWEEN a.id - 21 AND a.id + 6",
            "ROWS UNBOUNDED PRECEDING",
            "<= a.id",
            "ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING",
            ">= a.id + 6",
            "RANGE BETWEEN 9 PRECEDING AND 4 PRECEDING",
            "BETWEEN a.id - 9 AND a.id - 4");
    frames.forEach((frame, range) ->
        assertThat(
                rows(
                    "SELECT "
                        + String.join(" OVER w, ", calls)
                        + " OVER w FROM t WINDOW w AS (PARTITION BY k ORDER BY id "
                        + frame
                        + ") ORDER BY id"))
            .as(frame)
            .isEqualTo(
                rows(
                    "SELECT "
                        + String.join(", ", calls)
                        + " FROM (SELECT id, k FROM t) a LEFT JOIN t b ON a.k = b.k AND b.id "
                        + range
                        + " GROUP BY a.id ORDER BY a.id")));
    assertThat(rows("SELECT k, percentile(v, 0.37, f) FROM t GROUP BY k ORDER BY k"))
        .isEqualTo(
            rows(
                "SELECT k, percentile(v, 0.37) FROM t LATERAL VIEW explode(sequence(1, f)) GROUP BY k ORDER BY k"));
  }
}
