package dev.weir;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins whose table is matched so often that its strings turn to codes part of the way through. */
class CodedJoinTest extends DuckDbFixture {
  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "FULL"})
  void theirRowsAreDuckDbs(String type) throws SQLException {
    weir.close();
    weir = Weir.builder().memory("512m").threads(2).open();
    // No sale has the items whose size is not a number.
    for (String table :
        List.of(
            """
            items AS SELECT i AS item, nullif('a name too long to lie in its view ' || (i % 3000), 'a name too long to lie in its view 7') AS name,
              if(i < 100, 'none', CAST(i % 90 AS VARCHAR(9))) AS size FROM range(5000) t(i)\
            """,
            "sales AS SELECT i, 100 + i * 7919 % 6000 AS item FROM range(200000) t(i)")) {
      duck().execute("CREATE TABLE " + table);
      weir.sql("CACHE TABLE " + table);
    }
    String joined =
        "SELECT i, name, size FROM sales %s JOIN items ON sales.item = items.item".formatted(type);
    duck().execute("CREATE TABLE stored AS " + joined);
    weir.sql("CACHE TABLE stored AS " + joined);
    for (String rows : List.of("stored", "(" + joined + ") j")) {
      assertAgree("SELECT name, size, count(*), max(i) FROM " + rows + " GROUP BY ALL");
      assertAgree("SELECT i, upper(name) FROM " + rows + " WHERE name LIKE '%77' OR i % 997 = 0");
      assertAgree("SELECT max(i * CAST(size AS INT)) FROM " + rows + " WHERE i >= 0");
    }
  }
}
