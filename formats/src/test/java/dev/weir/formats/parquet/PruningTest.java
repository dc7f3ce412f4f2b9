package dev.weir.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.eval.Condition;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.formats.Scans;
import dev.weir.memory.Reservation;
import dev.weir.types.StructField;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchSource;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;

class PruningTest extends ParquetFixture {
  private static final int GROUP = 2048;

  private static Expression column(ParquetTable table, int index) {
    StructField field = table.schema().field(index);
    return new ColumnRef(index, field.name(), field.dataType(), true);
  }

  private List<List<Object>> scan(ParquetTable table, Expression filter) {
    return scans.rows(table.scan(Scans.allColumns(table), List.of(filter)));
  }

  private long passing(ParquetTable table, Expression filter, List<Expression> told) {
    try (Reservation memory = scans.budget.reservation("filter")) {
      Condition condition =
          new Condition(filter, new EvaluationContext(Workspace.of(memory, scans.settings)));
      long[] count = {0};
      scans.drain(
          table.scan(Scans.allColumns(table), told),
          reader ->
              count[0] += reader.batch().size() == 0 ? 0 : condition.select(reader.batch()).size());
      return count[0];
    }
  }

  private ParquetTable sorted() throws SQLException {
    String query =
        """
        SELECT (range - 3000)::INT AS n, printf('é%05d', range) AS s, (range - 3000)::DECIMAL(30,2) AS d,
          DATE '1969-01-01' + range::INT AS day, (range * 2000000000000000::UBIGINT)::UBIGINT AS u,
          if(range % 2000 = 7, 'nan'::DOUBLE, range - 3000.5)::DOUBLE AS f, if(range < 3000, NULL, range) AS gaps
        FROM range(8192)\
        """;
    return open(write("sorted.parquet", query, "ROW_GROUP_SIZE " + GROUP));
  }

  @Test
  void groupsOutsideAFilterAreNotRead() throws SQLException {
    ParquetTable table = sorted();
    Expression n = column(table, 0);
    assertThat(scan(table, Functions.call("=", n, Literal.of(0)))).hasSize(GROUP);
    assertThat(scan(table, Functions.call("<", Literal.of(5_000_000_000L), n))).isEmpty();
    assertThat(scan(table, Functions.call("in", n, Literal.of(-3000), Literal.of(5000))))
        .hasSize(2 * GROUP);
    assertThat(scan(table, Functions.call(">=", column(table, 1), Literal.of("é08000"))))
        .hasSize(GROUP);
    assertThat(scan(table, Functions.call("<", column(table, 2), Literal.of(-2999))))
        .hasSize(GROUP);
    assertThat(scan(table, Functions.call("isnull", column(table, 6)))).hasSize(2 * GROUP);
    assertThat(scan(table, Functions.call("isnotnull", column(table, 6)))).hasSize(3 * GROUP);
  }

  @Test
  void noRowThatPassesIsLost() throws SQLException {
    ParquetTable table = sorted();
    List<List<Object>> rows = scans.rows(table);
    Random random = new Random(3);
    Supplier<Expression> comparison =
        () -> {
          int index = random.nextInt(table.schema().size());
          // At the edges of groups, where a bound that is off by one shows.
          int row = Math.floorMod(GROUP * random.nextInt(4) + random.nextInt(-1, 2), rows.size());
          Literal value =
              new Literal(rows.get(row).get(index), table.schema().field(index).dataType());
          String operator = List.of("=", "!=", "<", "<=", ">", ">=").get(random.nextInt(6));
          return random.nextBoolean()
              ? Functions.call(operator, column(table, index), value)
              : Functions.call(operator, value, column(table, index));
        };
    for (int round = 0; round < 150; round++) {
      List<Expression> two = List.of(comparison.get(), comparison.get());
      Expression filter =
          List.of(two.getFirst(), Expressions.and(two), Expressions.or(two)).get(round % 3);
      assertThat(passing(table, filter, List.of(filter)))
          .as(filter.sql())
          .isEqualTo(passing(table, filter, List.of()));
    }
  }

  @Test
  void anotherWritersPageIndexRulesOutPagesAndNoRowThatPasses() {
    ParquetTable table = open(Scans.data("parquet").resolve("alltypes_tiny_pages.parquet"));
    List<List<Object>> rows = scans.rows(table);
    assertThat(scan(table, Functions.call("=", column(table, 0), Literal.of(4000))).size())
        .isBetween(1, rows.size() / 20);
    Random random = new Random(4);
    for (int round = 0; round < 25; round++) {
      List<Expression> filters = new ArrayList<>();
      List<Object> row = rows.get(random.nextInt(rows.size()));
      for (int index : List.of(0, random.nextInt(row.size()))) {
        Literal value = new Literal(row.get(index), table.schema().field(index).dataType());
        filters.add(
            Functions.call(
                List.of("=", "<", ">=").get(random.nextInt(3)), column(table, index), value));
      }
      Expression filter = round % 2 == 0 ? Expressions.and(filters) : Expressions.or(filters);
      assertThat(passing(table, filter, List.of(filter)))
          .as(filter.sql())
          .isEqualTo(passing(table, filter, List.of()));
    }
  }

  @Test
  void theBoundsInAPagesHeaderRuleItOutUnread() throws Exception {
    Path file =
        new HandMade(Type.INT64, CompressionCodec.UNCOMPRESSED)
            .data(2, HandMade.longs(1, 2), 1, 2)
            // Its values are missing, which reading it would show.
            .data(2, new byte[0], 3, 4)
            .data(2, HandMade.longs(5, 6), 5, 6)
            .write(folder.resolve("pages.parquet"));
    ParquetTable table = open(file);
    assertThat(scan(table, Functions.call("in", column(table, 0), Literal.of(2L), Literal.of(5L))))
        .hasToString("[[1], [2], [5], [6]]");
  }

  @Test
  void nanIsAboveBoundsThatLeaveItOut() throws Exception {
    Path file =
        new HandMade(Type.DOUBLE, CompressionCodec.UNCOMPRESSED)
            .data(2, Encoding.PLAIN, HandMade.doubles(6, Double.NaN), 16)
            .bounds(HandMade.doubles(6), HandMade.doubles(6))
            .write(folder.resolve("nan.parquet"));
    ParquetTable table = open(file);
    for (Expression filter :
        List.of(
            Functions.call(">", column(table, 0), Literal.of(8.0)),
            Functions.call("=", column(table, 0), Literal.of(6.0)))) {
      assertThat(passing(table, filter, List.of(filter))).isEqualTo(1);
    }
  }

  @Test
  void aPrunerThatNeedsNullsGetsOnlyTheGroupsThatHaveSome() throws SQLException {
    ParquetTable table = sorted();
    for (int column : new int[] {0, 6}) {
      BatchSource scan = table.scan(Scans.allColumns(table), List.of());
      scan.pruneUnlessNull(column, (_, _) -> false);
      assertThat(scans.rows(scan)).hasSize(column == 0 ? 0 : 2 * GROUP);
    }
  }
}
