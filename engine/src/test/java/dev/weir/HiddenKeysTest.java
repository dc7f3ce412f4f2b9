package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins whose keys are inside IS TRUE, coalesce or CASE. */
class HiddenKeysTest extends DuckDbFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "(a.x = b.x) IS TRUE",
        "(a.x = b.x + 1 AND a.k < b.k) = TRUE",
        "coalesce(a.x = b.x, FALSE)",
        "coalesce(a.x = b.x, FALSE) OR (a.k = b.k) IS TRUE",
        "CASE WHEN a.k < 9 THEN a.x = b.x ELSE a.k = b.k END",
        "CASE WHEN a.k < 5 THEN FALSE WHEN b.k > 9 THEN a.x = b.x WHEN a.k = b.k THEN TRUE END",
        "CASE WHEN a.x = b.x THEN TRUE ELSE FALSE END"
      })
  void theyAreNoNestedLoops(String condition) throws SQLException {
    table("a", "k, x", 100, _ -> cell(20) + ", " + cell(20));
    table("b", "k, x", 100, _ -> cell(20) + ", " + cell(20));
    for (String type : List.of("INNER", "LEFT", "FULL", "ANTI")) {
      assertAgree("SELECT * FROM a " + type + " JOIN b ON " + condition);
      assertThat(weir.lastQuery().orElseThrow().plan())
          .doesNotContain("NestedLoop", "CartesianProduct");
    }
  }

  @Test
  void aNullStillKeepsARowFromWhatFollows() throws SQLException {
    table("a", "k, x", 2, at -> at == 0 ? "NULL, 0" : "1, 1");
    for (String rest : List.of("", " OR x = 7")) {
      String condition = "(k > 0) IS TRUE AND 1 / x > 0" + rest;
      assertThat(weir.sql("SELECT * FROM a WHERE " + condition).collectAsList()).hasSize(1);
      assertThat(weir.sql("SELECT * FROM a WHERE (" + condition + ") IS TRUE").collectAsList())
          .hasSize(1);
    }
    assertAgree("SELECT * FROM a LEFT JOIN a b ON (a.k >= b.x) IS TRUE AND 1 / (a.x + b.x) > 0");
  }
}
