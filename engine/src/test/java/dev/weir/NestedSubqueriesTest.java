package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Subqueries that read columns from several levels out. */
class NestedSubqueriesTest extends DuckDbFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void answersAgree(boolean harsh) throws SQLException {
    table("t", "a, b, c", 24, _ -> list(3, ", ", _ -> cell(5)));
    if (harsh) {
      beHarsh();
    }
    for (int round = 0; round < Integer.getInteger("weir.rounds", 60) / (harsh ? 6 : 1); round++) {
      assertAgree("SELECT * FROM t t0 WHERE " + test(1, 2 + round % 4 / 3));
    }
  }

  private String column(int level) {
    return "t" + level + "." + pick("a", "b", "c");
  }

  /** Returns a condition on the level above, with subqueries from a level down to another. */
  private String test(int level, int deepest) {
    List<String> tests = new ArrayList<>();
    for (int outer = 0; outer < level; outer++) {
      if (random.nextInt(4) > 0) {
        tests.add(
            column(level)
                + pick(" = ", " = ", " = ", " <= ", " IS NOT DISTINCT FROM ")
                + column(outer));
      }
    }
    tests.add(level < deepest ? test(level + 1, deepest) : pick("true", column(level) + " > 0"));
    String from = " FROM t t" + level + " WHERE " + String.join(" AND ", tests);
    String own = column(level);
    String above = column(level - 1);
    return switch (random.nextInt(8)) {
      case 0 -> "NOT EXISTS (SELECT 1" + from + ")";
      case 1 -> above + " IN (SELECT " + own + from + ")";
      case 2 -> above + " >= (SELECT " + pick("min(", "count(") + own + ")" + from + ")";
      case 3 -> above + " <= (SELECT " + own + from + " ORDER BY 1 DESC LIMIT 1)";
      case 4 ->
          "EXISTS (SELECT 1 FROM (SELECT %s AS v%s ORDER BY 1 DESC LIMIT 2) top WHERE v <= %s)"
              .formatted(own, from, above);
      default -> "EXISTS (SELECT 1" + from + ")";
    };
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WHERE EXISTS (SELECT 1 FROM t b WHERE b.k = a.id AND EXISTS (SELECT 1 FROM t c WHERE c.k = b.id AND c.g = a.g))",
        "WHERE EXISTS (SELECT 1 FROM t b WHERE b.k = a.id AND NOT EXISTS (SELECT 1 FROM t c WHERE c.k = b.id AND c.g = a.g))",
        "WHERE EXISTS (SELECT 1 FROM t b WHERE EXISTS (SELECT 1 FROM t c WHERE c.k = b.id AND c.id = a.k))",
        "WHERE EXISTS (SELECT 1 FROM t b WHERE b.g = a.g AND EXISTS (SELECT 1 FROM t c WHERE c.k = b.id AND c.id = a.k AND c.g <= a.g))",
        "WHERE a.g IN (SELECT b.g FROM t b WHERE b.k = a.id AND b.id IN (SELECT c.k FROM t c WHERE c.g = a.g))",
        "WHERE a.id IN (SELECT b.k FROM t b WHERE 0 = (SELECT count(*) FROM t c WHERE c.k = b.id AND c.id = a.k))",
        "WHERE a.id NOT IN (SELECT b.k FROM t b WHERE NOT EXISTS (SELECT 1 FROM t c WHERE c.k = b.id AND c.id = a.k))",
        "WHERE a.g = 1 OR (a.id, a.g) IN (SELECT b.k, b.g FROM t b WHERE b.id > (SELECT min(c.g) FROM t c WHERE c.k = b.id AND c.id = a.k))",
        "WHERE a.g <= (SELECT max(b.g) FROM t b WHERE b.k = a.id AND 0 < (SELECT count(*) FROM t c WHERE c.k = b.id AND c.g = a.g))",
        "WHERE EXISTS (SELECT 1 FROM (SELECT id FROM t b WHERE b.g = a.g ORDER BY id LIMIT 3) WHERE id < a.id)",
        ", LATERAL (SELECT b.id FROM t b, LATERAL (SELECT c.id FROM t c WHERE c.k = b.id AND c.g = a.g ORDER BY c.id LIMIT 1) WHERE b.k = a.id)"
      })
  void equalitiesStayKeys(String clause) {
    weir.sql("CACHE TABLE t AS SELECT id, id * 7 % 2000 AS k, id % 4 AS g FROM range(2000)");
    assertThat(mostRows("SELECT count(*) FROM t a " + clause)).isLessThan(10_000);
  }

  @Test
  void innerValuesStandForTheOuterOnesUnlessTheyCouldFail() {
    weir.sql("CACHE TABLE t AS SELECT id, id + 1 AS k, 0 AS g FROM range(100)");
    String sql =
        "SELECT count(*) FROM t a WHERE EXISTS (SELECT 1 FROM t b WHERE b.k = a.id AND %s EXISTS (SELECT 1 FROM t c WHERE c.k = b.id AND c.g = a.g))";
    assertThat(weir.sql(sql.formatted("")).collectAsList().getFirst().getLong(0)).isEqualTo(98);
    assertThat(weir.lastQuery().orElseThrow().plan().split("Scan cached", -1)).hasSize(4);
    // Only the row whose k is 100 would divide by zero, and no outer row asks for it.
    assertThat(
            weir.sql(sql.formatted("1 / (b.k - 100 + a.g) < 0 AND"))
                .collectAsList()
                .getFirst()
                .getLong(0))
        .isEqualTo(98);
  }
}
