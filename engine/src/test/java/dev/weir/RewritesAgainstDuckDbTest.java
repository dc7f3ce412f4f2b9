package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random stacks of the operations that the optimiser moves past one another. */
class RewritesAgainstDuckDbTest extends EngineFixture {
  private final Random random = new Random(5);

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String value(String... tables) {
    String column = pick(tables) + pick("a", "b", "c");
    return switch (random.nextInt(10)) {
      case 0 -> "coalesce(" + column + ", 2)";
      case 1 -> "(" + column + " + " + value(tables) + ")";
      case 2 -> "case when " + condition(tables) + " then " + column + " end";
      case 3 -> pick("1", "2", "3");
      default -> column;
    };
  }

  private String condition(String... tables) {
    return switch (random.nextInt(10)) {
      case 0, 1 -> "(" + condition(tables) + pick(" and ", " or ") + condition(tables) + ")";
      case 2 ->
          "("
              + value(tables)
              + pick(" is null)", " is not null)", " in (1, 3))", " not in (0, 1))");
      case 3 -> "(not " + condition(tables) + ")";
      default ->
          "("
              + value(tables)
              + pick(" = ", " <= ", " <> ", " >= ", " is not distinct from ")
              + value(tables)
              + ")";
    };
  }

  private String items(String... tables) {
    return "select %s a, %s b, %s c".formatted(value(tables), value(tables), value(tables));
  }

  private String aggregate() {
    return "cast("
        + pick("count(", "count(distinct ", "sum(", "sum(distinct ", "max(")
        + value("")
        + ") as int)";
  }

  private String query(int depth) {
    if (depth == 0) {
      return "select * from " + pick("t0", "t1", "t2");
    }
    String from = " from (" + query(depth - 1) + ") l";
    return switch (random.nextInt(9)) {
      case 0 -> items("") + from + " where " + condition("");
      case 1 -> "select b a, " + aggregate() + " b, " + aggregate() + " c" + from + " group by l.b";
      case 2 ->
          "select cast(count(*) as int) a, "
              + aggregate()
              + " b, "
              + aggregate()
              + " c"
              + from
              + " where "
              + condition("");
      case 3 -> items("") + from + pick(" union all (", " union (") + query(depth - 1) + ")";
      case 4 ->
          "select *"
              + from
              + " order by c desc nulls last, a nulls first, b nulls last limit 9"
              + pick("", " offset 2");
      case 5 ->
          items("l.") + from + pick(" semi", " anti") + on(depth) + " where " + condition("l.");
      default ->
          items("l.", "r.")
              + from
              + pick(" inner", " left", " right", " full")
              + on(depth)
              + " where "
              + condition("l.", "r.");
    };
  }

  private String on(int depth) {
    return " join ("
        + query(depth - 1)
        + ") r on l.a = r.b"
        + pick("", " and " + condition("l.", "r."));
  }

  @Test
  void rowsAgree() throws SQLException {
    try (Connection duck =
            DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
        Statement statement = duck.createStatement()) {
      for (int table = 0; table < 3; table++) {
        Supplier<String> cell = () -> pick("0", "1", "2", "3", "4", "null");
        String values =
            Stream.generate(() -> "(%s, %s, %s)".formatted(cell.get(), cell.get(), cell.get()))
                .limit(14)
                .collect(Collectors.joining(", "));
        String query =
            " t" + table + " as select * from (values (1, 1, 1), " + values + ") v(a, b, c)";
        statement.execute("create table" + query);
        weir.sql((table == 0 ? "cache table" : "create temp view") + query);
      }
      for (int round = 0; round < 600; round++) {
        String sql = query(1 + round % 3);
        List<Row> expected = new ArrayList<>();
        try (ResultSet rows = statement.executeQuery(sql)) {
          while (rows.next()) {
            expected.add(
                RowFactory.create(rows.getObject(1), rows.getObject(2), rows.getObject(3)));
          }
        }
        weir.conf().set("testing.batch.rows", pick("2", "1024"));
        weir.conf().set("broadcast.threshold", pick("-1", "10m"));
        assertThat(rows(sql).stream().sorted())
            .as(sql)
            .isEqualTo(expected.stream().map(Row::toString).sorted().toList());
      }
    }
  }
}
