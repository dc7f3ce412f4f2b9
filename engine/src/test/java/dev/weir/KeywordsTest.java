package dev.weir;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** An OR of many searches of one string. */
class KeywordsTest extends DuckDbFixture {
  private String text(int least, int most) {
    return list(
        least + random.nextInt(most - least + 1), "", _ -> pick("a", "b", "c", "d", "é", "語"));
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
