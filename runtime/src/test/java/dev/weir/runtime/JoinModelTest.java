package dev.weir.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Settings;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Operation.Join.Strategy;
import dev.weir.planner.physical.Query;
import dev.weir.tables.LiteralTable;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every type of join, with either side built and on every path, against nested loops. */
class JoinModelTest {
  private static final StructType SIDE =
      new StructType()
          .add("number", DataTypes.IntegerType)
          .add("text", DataTypes.StringType)
          .add("value", DataTypes.IntegerType);

  @ParameterizedTest
  @EnumSource(JoinType.class)
  void agreesWithNestedLoops(JoinType type) {
    Random random = new Random(type.name().hashCode());
    try (Engine engine = Engine.open(Settings.DEFAULTS.with("memory", "32m"))) {
      for (int round = 0; round < 120; round++) {
        List<Object[]> left = rows(random);
        List<Object[]> right = rows(random);
        List<JoinKey> keys =
            IntStream.range(0, 2)
                .filter(_ -> random.nextInt(4) > 0)
                .mapToObj(column -> new JoinKey(column, column, random.nextInt(4) == 0))
                .toList();
        boolean residual = random.nextBoolean();
        Strategy strategy = List.of(Strategy.values()).get(random.nextInt(3));
        Settings settings =
            engine
                .resources()
                .settings()
                .with("broadcast.threshold", random.nextBoolean() ? "-1" : "10m")
                .with("shuffle.mode", random.nextInt(8) == 0 ? "files" : "auto")
                .with("testing.batch.rows", random.nextBoolean() ? "3" : "1024")
                .with("testing.table.rows", random.nextBoolean() ? "4" : "100000")
                .with("testing.hash.constant", Boolean.toString(random.nextInt(4) == 0));
        Query query = query(type, left, right, keys, residual, random.nextBoolean(), strategy);
        assertThat(sorted(Plans.run(engine, query, settings)))
            .as("round %d: %s", round, query.root().operation())
            .isEqualTo(model(type, left, right, keys, residual));
      }
    }
  }

  private static List<Object[]> rows(Random random) {
    int range = 1 + random.nextInt(12);
    Supplier<Integer> draw = () -> random.nextInt(10) == 0 ? null : random.nextInt(range);
    return Stream.generate(
            () -> {
              Integer text = draw.get();
              return new Object[] {
                draw.get(), text == null ? null : "abcdefg".repeat(text % 4), draw.get()
              };
            })
        .limit(random.nextInt(8) == 0 ? 0 : random.nextInt(60))
        .toList();
  }

  private static Query query(
      JoinType type,
      List<Object[]> left,
      List<Object[]> right,
      List<JoinKey> keys,
      boolean residual,
      boolean buildLeft,
      Strategy strategy) {
    StructType output =
        switch (type) {
          case LEFT_SEMI, LEFT_ANTI -> SIDE;
          case EXISTENCE -> SIDE.add("exists", DataTypes.BooleanType, false);
          default ->
              new StructType(
                  Stream.of(SIDE, SIDE).flatMap(side -> side.fields().stream()).toList());
        };
    Expression less =
        Functions.call(
            "<",
            new ColumnRef(2, "value", DataTypes.IntegerType, true),
            new ColumnRef(5, "value", DataTypes.IntegerType, true));
    List<Integer> columns = IntStream.range(0, output.size()).boxed().toList();
    return new Query(
        Plans.node(
            2,
            new Operation.Join(
                type, keys, residual ? less : null, List.of(), columns, buildLeft, strategy),
            output,
            Plans.scan(0, SIDE),
            Plans.scan(1, SIDE)),
        List.of(new LiteralTable("left", SIDE, left), new LiteralTable("right", SIDE, right)));
  }

  private static List<String> sorted(List<Object[]> rows) {
    return rows.stream().map(Arrays::toString).sorted().toList();
  }

  private static List<String> model(
      JoinType type,
      List<Object[]> left,
      List<Object[]> right,
      List<JoinKey> keys,
      boolean residual) {
    List<Object[]> rows = new ArrayList<>();
    for (Object[] row : left) {
      List<Object[]> partners =
          right.stream().filter(other -> matches(row, other, keys, residual)).toList();
      switch (type) {
        case LEFT_SEMI, LEFT_ANTI -> {
          if (partners.isEmpty() == (type == JoinType.LEFT_ANTI)) {
            rows.add(row);
          }
        }
        case EXISTENCE -> rows.add(concat(row, new Object[] {!partners.isEmpty()}));
        default -> partners.forEach(other -> rows.add(concat(row, other)));
      }
      if (partners.isEmpty() && (type == JoinType.LEFT_OUTER || type == JoinType.FULL_OUTER)) {
        rows.add(concat(row, new Object[3]));
      }
    }
    if (type == JoinType.RIGHT_OUTER || type == JoinType.FULL_OUTER) {
      right.stream()
          .filter(other -> left.stream().noneMatch(row -> matches(row, other, keys, residual)))
          .forEach(other -> rows.add(concat(new Object[3], other)));
    }
    return sorted(rows);
  }

  private static boolean matches(
      Object[] left, Object[] right, List<JoinKey> keys, boolean residual) {
    return keys.stream()
            .allMatch(key ->
                Objects.equals(left[key.left()], right[key.right()])
                    && (key.nullsMatch() || left[key.left()] != null))
        && (!residual || (left[2] instanceof Integer a && right[2] instanceof Integer b && a < b));
  }

  private static Object[] concat(Object[] left, Object[] right) {
    return Stream.of(left, right).flatMap(Arrays::stream).toArray();
  }
}
