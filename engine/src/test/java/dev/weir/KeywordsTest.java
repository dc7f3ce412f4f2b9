package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** An OR of many searches of one string. */
class KeywordsTest extends DuckDbFixture {
  private String text(int least, int most) {
    return list(
        least + random.nextInt(most - least + 1), "", _ -> pick("a", "b", "c", "d", "é", "語"));
  }

  @Test
  void otherOperandsMayStandAmongTheSearches() throws SQLException {
    table(
        "t",
        "id, s, u",
        300,
        at -> at + ", '" + text(0, 14) + "', " + pick("NULL", "'" + text(0, 9) + "'"));
    for (int round = 0; round < 10; round++) {
      String any =
          list(
              20 + 3 * round,
              " OR ",
              _ ->
                  pick("s", "s", "u")
                      + pick(" LIKE '%", " LIKE '%", " LIKE '%", " LIKE '")
                      + text(3, 5)
                      + "%'");
      assertAgree("SELECT id, " + any + " FROM t");
      assertAgree("SELECT id FROM t WHERE " + any + " OR 60 % (id + 1) = 0");
    }
  }

  @Test
  void escapedPatternsArePlainSearches() throws SQLException {
    table(
        "t", "s", 200, _ -> "'" + list(random.nextInt(4), "", _ -> pick("a", "%", "_", "!")) + "'");
    for (int round = 0; round < 60; round++) {
      String pattern = list(random.nextInt(4), "", _ -> pick("a", "%", "%", "_", "!%", "!_", "!!"));
      assertAgree("SELECT s, s LIKE '" + pattern + "' ESCAPE '!' FROM t");
    }
    assertAgree("SELECT s FROM t WHERE s LIKE '%a!_%' ESCAPE '!'");
    assertThat(weir.lastQuery().orElseThrow().plan()).contains("contains(");
    assertThatThrownBy(() -> weir.sql("SELECT s LIKE 'a!' ESCAPE '!' FROM t").collectAsList())
        .hasMessageContaining("escape must be followed by");
  }

  @Test
  void answersAgree() throws SQLException {
    table("t", "id, s", 300, at -> at + ", " + (at % 9 == 0 ? "NULL" : "'" + text(0, 14) + "'"));
    for (int round = 0; round < 20; round++) {
      int least = 1 + round % 5;
      String any = list(8 + round, " OR ", _ -> "s LIKE '%" + text(least, least + 3) + "%'");
      assertAgree("SELECT id, " + any + " FROM t");
      assertAgree("SELECT id FROM t WHERE " + any);
    }
  }
}
