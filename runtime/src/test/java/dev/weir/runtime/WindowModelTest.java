package dev.weir.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Settings;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.relation.SortKey;
import dev.weir.expressions.window.WindowCall;
import dev.weir.expressions.window.WindowCall.Ranking.Kind;
import dev.weir.expressions.window.WindowFrame;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.tables.LiteralTable;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every window function and frame, in blocks and in pages, against loops over each frame. */
class WindowModelTest {
  private static final int GROUP = 0;
  private static final int ORDER = 1;
  private static final int ID = 2;
  private static final int NUMBER = 3;
  private static final int TEXT = 4;
  private static final int BEFORE = 5;
  private static final int AFTER = 6;

  private static final StructType INPUT =
      new StructType()
          .add("group", DataTypes.IntegerType)
          .add("order", DataTypes.LongType)
          .add("id", DataTypes.IntegerType, false)
          .add("number", DataTypes.LongType)
          .add("text", DataTypes.StringType)
          .add("before", DataTypes.LongType)
          .add("after", DataTypes.LongType);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void agreesWithLoops(int seed) {
    Random random = new Random(seed);
    try (Engine engine = Engine.open(Settings.DEFAULTS.with("memory", "32m"))) {
      for (int round = 0; round < 60; round++) {
        boolean large = round % 20 == 0;
        List<Object[]> rows =
            rows(large ? 3000 : random.nextInt(120), large ? 1 : 1 + random.nextInt(9), random);
        boolean byRows = random.nextBoolean();
        List<SortKey> order = new ArrayList<>(List.of(new SortKey(ORDER, false, true)));
        if (byRows) {
          order.add(new SortKey(ID, false, true));
        }
        List<WindowCall> calls =
            Stream.generate(() -> call(byRows, large ? 1500 : 6, random)).limit(4).toList();
        List<Integer> keys = random.nextInt(4) == 0 ? List.of() : List.of(GROUP);
        Settings settings =
            engine
                .resources()
                .settings()
                .with("shuffle.mode", random.nextInt(4) == 0 ? "files" : "auto")
                .with("testing.batch.rows", random.nextBoolean() ? "3" : "1024")
                .with("testing.table.rows", random.nextBoolean() ? "20" : "100000");
        List<Object[]> result =
            run(engine, settings, rows, new Operation.Window(keys, order, calls, Long.MAX_VALUE));
        assertThat(result).hasSameSizeAs(rows).isSortedAccordingTo(order(keys, order));
        for (List<Object[]> partition : partitions(result, keys)) {
          for (int row = 0; row < partition.size(); row += large ? 1 + random.nextInt(30) : 1) {
            for (int at = 0; at < calls.size(); at++) {
              assertThat(partition.get(row)[INPUT.size() + at])
                  .as("round %d, row %d, %s", round, row, calls.get(at))
                  .isEqualTo(model(calls.get(at), partition, row, order(List.of(), order)));
            }
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ROW_NUMBER", "RANK", "DENSE_RANK"})
  void aRankLimitDropsMostRowsAndNoLeader(Kind kind) {
    List<Object[]> rows = rows(5000, 5, new Random(5));
    List<WindowCall> calls = List.of(new WindowCall.Ranking(kind, 0, ""));
    List<SortKey> order = List.of(new SortKey(NUMBER, true, false));
    try (Engine engine = Engine.open(Settings.DEFAULTS.with("memory", "32m"))) {
      List<Object[]> all =
          run(
              engine,
              engine.resources().settings(),
              rows,
              new Operation.Window(List.of(GROUP), order, calls, Long.MAX_VALUE));
      List<Object[]> few =
          run(
              engine,
              engine.resources().settings(),
              rows,
              new Operation.Window(List.of(GROUP), order, calls, 3));
      assertThat(leaders(few)).isEqualTo(leaders(all));
      assertThat(few).hasSizeLessThan(all.size() / 4);
    }
  }

  private static List<String> leaders(List<Object[]> rows) {
    return rows.stream()
        .filter(row -> (Integer) row[INPUT.size()] <= 3)
        .map(row -> row[GROUP] + " " + row[NUMBER] + " " + row[INPUT.size()])
        .toList();
  }

  private static List<Object[]> rows(int count, int groups, Random random) {
    int spread = 1 + random.nextInt(1 + count);
    List<Object[]> rows = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      Long order = random.nextInt(10) == 0 ? null : (Long) random.nextLong(spread);
      int group = random.nextInt(groups);
      rows.add(
          new Object[] {
            group == 1 ? null : (Object) group,
            order,
            id,
            random.nextInt(3) == 0 ? null : (Object) random.nextLong(100),
            random.nextInt(3) == 0 ? null : (random.nextInt(1000) + "-").repeat(random.nextInt(12)),
            order == null ? null : (Object) (order - 2),
            order == null ? null : (Object) (order + spread / 3)
          });
    }
    return rows;
  }

  private static WindowCall call(boolean byRows, int reach, Random random) {
    int column = random.nextBoolean() ? NUMBER : TEXT;
    DataType type = INPUT.field(column).dataType();
    WindowFrame frame = new WindowFrame(bound(byRows, reach, random), bound(byRows, reach, random));
    return switch (random.nextInt(7)) {
      case 0 ->
          new WindowCall.Ranking(
              List.of(Kind.values()).get(random.nextInt(6)), 1 + random.nextInt(5), "");
      case 1 ->
          new WindowCall.Offset(
              column,
              random.nextInt(-reach, reach),
              column == NUMBER ? ORDER : -1,
              random.nextBoolean(),
              "");
      case 2 ->
          new WindowCall.Nth(
              column, List.of(1, 2, -1).get(random.nextInt(3)), frame, random.nextBoolean(), "");
      case 3 -> aggregate(Function.SUM, NUMBER, DataTypes.LongType, frame);
      case 4 -> aggregate(Function.COUNT, column, DataTypes.LongType, frame);
      default -> aggregate(Function.MAX, column, type, frame);
    };
  }

  private static WindowCall aggregate(
      Function function, int column, DataType type, WindowFrame frame) {
    return new WindowCall.Aggregate(
        new AggregateCall(function, List.of(column), type, ""), frame, "");
  }

  private static WindowFrame.Bound bound(boolean byRows, int reach, Random random) {
    return switch (random.nextInt(4)) {
      case 0 -> new WindowFrame.Unbounded();
      case 1 -> new WindowFrame.Peers();
      default ->
          byRows
              ? new WindowFrame.Rows(random.nextInt(-reach, reach))
              : new WindowFrame.Value(random.nextBoolean() ? BEFORE : AFTER);
    };
  }

  private static List<Object[]> run(
      Engine engine, Settings settings, List<Object[]> rows, Operation.Window window) {
    StructType output = INPUT;
    for (WindowCall call : window.calls()) {
      output =
          output.add(
              "result",
              switch (call) {
                case WindowCall.Ranking ranking ->
                    ranking.kind() == Kind.PERCENT_RANK || ranking.kind() == Kind.CUME_DIST
                        ? DataTypes.DoubleType
                        : DataTypes.IntegerType;
                case WindowCall.Offset offset -> INPUT.field(offset.column()).dataType();
                case WindowCall.Nth nth -> INPUT.field(nth.column()).dataType();
                case WindowCall.Aggregate aggregate -> aggregate.call().type();
                case WindowCall.Collect _, WindowCall.Quantile _ -> throw new AssertionError(call);
              });
    }
    PlanNode root = Plans.node(1, window, output, Plans.scan(0, INPUT));
    return Plans.run(
        engine, new Query(root, List.of(new LiteralTable("rows", INPUT, rows))), settings);
  }

  private static long rank(Object value) {
    return value == null ? Long.MIN_VALUE : ((Number) value).longValue();
  }

  private static Comparator<Object[]> order(List<Integer> keys, List<SortKey> order) {
    return Stream.concat(keys.stream(), order.stream().map(SortKey::column))
        .map(column -> Comparator.<Object[]>comparingLong(row -> rank(row[column])))
        .reduce(Comparator::thenComparing)
        .orElseThrow();
  }

  private static Collection<List<Object[]>> partitions(List<Object[]> rows, List<Integer> keys) {
    return rows.stream()
        .collect(Collectors.groupingBy(row -> keys.isEmpty() ? 0 : rank(row[GROUP])))
        .values();
  }

  private static Object model(
      WindowCall call, List<Object[]> rows, int row, Comparator<Object[]> order) {
    return switch (call) {
      case WindowCall.Ranking ranking -> ranking(ranking, rows, row, order);
      case WindowCall.Offset offset -> {
        int steps = (int) Math.abs(offset.offset());
        List<Object[]> side =
            offset.offset() < 0
                ? rows.subList(0, row).reversed()
                : rows.subList(row + 1, rows.size());
        List<Object> values = values(side, offset.column(), offset.ignoreNulls());
        Object fallback = offset.fallback() < 0 ? null : rows.get(row)[offset.fallback()];
        yield steps == 0
            ? rows.get(row)[offset.column()]
            : steps <= values.size() ? values.get(steps - 1) : fallback;
      }
      case WindowCall.Collect _, WindowCall.Quantile _ -> throw new AssertionError(call);
      case WindowCall.Nth nth -> {
        List<Object> values =
            values(frame(nth.frame(), rows, row, order), nth.column(), nth.ignoreNulls());
        int position = (int) Math.abs(nth.position());
        yield position > values.size()
            ? null
            : (nth.position() < 0 ? values.reversed() : values).get(position - 1);
      }
      case WindowCall.Aggregate(AggregateCall of, WindowFrame frame, String _) -> {
        List<Object> values =
            values(frame(frame, rows, row, order), of.arguments().getFirst(), true);
        yield switch (of.function()) {
          case COUNT -> (Object) (long) values.size();
          case SUM -> values.stream().reduce((a, b) -> (Long) a + (Long) b).orElse(null);
          default ->
              values.stream()
                  .max((a, b) ->
                      a instanceof String text
                          ? text.compareTo((String) b)
                          : Long.compare((Long) a, (Long) b))
                  .orElse(null);
        };
      }
    };
  }

  private static Object ranking(
      WindowCall.Ranking call, List<Object[]> rows, int row, Comparator<Object[]> order) {
    List<Object[]> ahead =
        rows.stream().filter(other -> order.compare(other, rows.get(row)) < 0).toList();
    return switch (call.kind()) {
      case ROW_NUMBER -> row + 1;
      case RANK -> ahead.size() + 1;
      case DENSE_RANK ->
          ahead.stream().collect(Collectors.toCollection(() -> new TreeSet<>(order))).size() + 1;
      case PERCENT_RANK -> (double) ahead.size() / Math.max(1, rows.size() - 1);
      case CUME_DIST ->
          (double) rows.stream().filter(other -> order.compare(other, rows.get(row)) <= 0).count()
              / rows.size();
      case ROWS_SO_FAR ->
          rows.stream().filter(other -> order.compare(other, rows.get(row)) <= 0).count();
      // Distributing rows to the tiles in turn gives the tiles their sizes.
      case NTILE ->
          IntStream.range(0, rows.size()).map(at -> at % call.tiles() + 1).sorted().toArray()[row];
    };
  }

  private static List<Object> values(List<Object[]> rows, int column, boolean ignoreNulls) {
    return rows.stream()
        .map(row -> row[column])
        .filter(value -> value != null || !ignoreNulls)
        .toList();
  }

  private static List<Object[]> frame(
      WindowFrame frame, List<Object[]> rows, int row, Comparator<Object[]> order) {
    return IntStream.range(0, rows.size())
        .filter(other ->
            side(frame.start(), rows, row, other, order) >= 0
                && side(frame.end(), rows, row, other, order) <= 0)
        .mapToObj(rows::get)
        .toList();
  }

  /** Returns on which side of a row's bound another row lies. */
  private static long side(
      WindowFrame.Bound bound,
      List<Object[]> rows,
      int row,
      int other,
      Comparator<Object[]> order) {
    return switch (bound) {
      case WindowFrame.Unbounded _ -> 0;
      case WindowFrame.Rows(long offset) -> other - (row + offset);
      case WindowFrame.Peers _ -> order.compare(rows.get(other), rows.get(row));
      case WindowFrame.Value(int column) ->
          Long.compare(rank(rows.get(other)[ORDER]), rank(rows.get(row)[column]));
    };
  }
}
