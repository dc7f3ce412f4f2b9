package dev.weir.expressions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.expressions.eval.Projection;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.lambda.PerRow;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.function.numbers.Bands;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.time.Zone;
import dev.weir.memory.Budget;
import dev.weir.types.ArrayType;
import dev.weir.types.CalendarInterval;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Values;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds every function to what it says of nulls, errors and volatility. Each name is applied to
 * every mix of types that it takes, and each call that comes of that is run on nulls and edge
 * values.
 */
class FunctionPropertiesTest extends EvaluationFixture {
  private static final int ROWS = 48;
  private static final DataType INTS = new ArrayType(DataTypes.IntegerType);
  private static final DataType PAIR =
      new StructType().add("a", DataTypes.LongType).add("b", DataTypes.DoubleType);

  private static final List<DataType> TYPES =
      List.of(
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          new DecimalType(10, 2),
          new DecimalType(38, 6),
          DataTypes.StringType,
          DataTypes.BinaryType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType,
          DataTypes.createDayTimeIntervalType(),
          DataTypes.createYearMonthIntervalType(),
          DataTypes.CalendarIntervalType,
          INTS,
          new ArrayType(DataTypes.StringType),
          new ArrayType(INTS),
          new ArrayType(PAIR),
          new MapType(DataTypes.StringType, DataTypes.IntegerType),
          PAIR);

  /** For the arguments that must be constants, or that take another path when they are. */
  private static final List<Object> CONSTANTS = List.of("day", "a%b_", 2, -1);

  private final Random random = new Random(16);
  private final Map<List<Object>, Call> calls = new LinkedHashMap<>();

  @Test
  void noNameIsInTwoFamilies() {
    assertThat(Functions.families().values().stream().flatMap(List::stream))
        .doesNotHaveDuplicates();
    assertThat(Functions.descriptors().stream().map(ScalarFunction::sqlName))
        .doesNotHaveDuplicates();
  }

  @Test
  void everyFunctionIsAsItSays() {
    Functions.families().values().forEach(names -> names.forEach(this::applyToManyTypes));
    applyTheStepsThatNoNameReaches();
    var _ =
        Zone.named("America/Los_Angeles")
            .bind(() -> {
              Functions.families()
                  .forEach((family, names) ->
                      names.stream()
                          .filter(_ -> family.contains("date"))
                          .forEach(this::applyToManyTypes));
              applyTheStepsThatNoNameReaches();
              return true;
            });
    Set<ScalarFunction> varied = new HashSet<>();
    List<String> lies = new ArrayList<>();
    for (Call call : calls.values()) {

      try (Budget budget = pool.budget("one call")) {
        workspace = Workspace.of(budget.reservation("one call"), Settings.DEFAULTS);
        check(call, varied)
            .ifPresent(lie -> lies.add(call.sql() + " of " + types(call) + " " + lie));
      }
    }

    assertThat(lies).isEmpty();
    Set<ScalarFunction> reached =
        calls.values().stream().map(Call::function).collect(Collectors.toSet());
    assertThat(reached).containsExactlyInAnyOrderElementsOf(Functions.descriptors());
    assertThat(varied)
        .containsExactlyInAnyOrderElementsOf(
            reached.stream().filter(function -> function.effect() == Effect.VOLATILE).toList());
  }

  private void applyToManyTypes(String name) {
    List<Expression> choices =
        Stream.<Expression>concat(
                TYPES.stream().map(type -> column(0, type)), CONSTANTS.stream().map(Literal::of))
            .toList();
    apply(name, List.of());
    for (Expression first : choices) {
      apply(name, List.of(first));
      choices.forEach(second -> apply(name, List.of(first, second)));
    }
    // Most parameters take a string or an int, so those are drawn more often.
    List<Expression> usual =
        List.of(column(0, DataTypes.StringType), column(0, DataTypes.IntegerType));
    for (int attempt = 0; attempt < 150; attempt++) {
      apply(
          name,
          Stream.generate(() -> any(random.nextInt(3) == 0 ? choices : usual))
              .limit(any(List.of(3, 3, 3, 4, 6)))
              .toList());
    }
  }

  private void applyTheStepsThatNoNameReaches() {
    Expression number = column(0, DataTypes.IntegerType);
    Expression time = column(0, DataTypes.TimestampType);
    Expression pair = column(0, PAIR);
    Expression map = column(0, new MapType(DataTypes.StringType, DataTypes.IntegerType));
    Expression text = column(0, DataTypes.StringType);
    addCalls(call("sequence", time, column(1, DataTypes.TimestampType), Period.ofYears(1)));
    // These come with the formats, if those are on the path.
    if (Functions.families().containsKey("JSON")) {
      Stream.of(
              call("json fields", text, text),
              call(Builtin.JSON_PATHS.sqlName(), text, "$.a", "$"),
              call("from_json", text, new Literal(null, PAIR)),
              call("from_csv", text, new Literal(null, PAIR)))
          .forEach(this::addCalls);
    }
    Expression overflowing = call("+", number, number);
    Stream.of(
            call("at most one", number),
            Call.of(
                PerRow.FUNCTION,
                List.of(number, Literal.of(0), new Literal(null, DataTypes.LongType)),
                DataTypes.IntegerType),
            call("longest run", column(0, INTS)),
            call("percentile frequency", column(0, DataTypes.LongType)),
            call("field of", pair, "b"),
            call("item of", column(0, INTS), number),
            call(
                "item of",
                column(0, new MapType(DataTypes.StringType, DataTypes.IntegerType)),
                column(0, DataTypes.StringType)),
            call("sort by position", column(0, new ArrayType(PAIR))),
            call("lost column", "x", number),
            call("required rule", call("=", number, 1), "x"),
            call("with field", pair, number, "c"),
            call("without field", pair, "a"),
            call("aligned entries", map, map),
            call(
                "fields by name",
                pair,
                new Literal(
                    null,
                    new StructType().add("b", DataTypes.LongType).add("c", DataTypes.LongType)),
                true),
            call("extract", "yearofweek", time),
            call("extract", "second", time),
            call("timestampdiff", "month", time, time),
            call("make_interval", number),
            call("to_number", text, "S9,999.99"),
            call("try_to_number", text, "9"),
            call("aes_encrypt", text, "1234567890abcdef"),
            call("randstr", 20),
            call("extract", "minute", column(0, DataTypes.createDayTimeIntervalType())),
            call("assert_true", column(0, DataTypes.BooleanType)),
            call("mask", text),
            call("window starts", time, "1 hour", "25 minutes"),
            call("time_bucket", Period.ofMonths(2), time),
            call("time_bucket", Duration.ofHours(30), time),
            call("regexp_replace", text, text, text),
            call("instr", text, text, number, number),
            call("extract", "year", column(0, DataTypes.CalendarIntervalType)),
            call("extract", "day", column(0, DataTypes.CalendarIntervalType)),
            call("extract", "hour", column(0, DataTypes.CalendarIntervalType)),
            call("in", number, 1, 2),
            call("in", column(0, DataTypes.StringType), "a", "b"),
            call("like", column(0, DataTypes.StringType), "%a"),
            call("slice", column(0, INTS), number, number),
            call("between", call("rand"), number, 2),
            Bands.of(column(0, DataTypes.DoubleType), 0, 9, 4),
            Control.orNull(overflowing),
            Control.fails(overflowing))
        .forEach(this::addCalls);
    for (DataType from : TYPES) {
      for (DataType to : TYPES) {
        attempt(() -> Casts.cast(column(0, from), to, false));
        attempt(() -> Casts.cast(column(0, from), to, true));
      }
    }
  }

  private void apply(String name, List<Expression> arguments) {
    attempt(() -> Functions.call(name, arguments));
  }

  private void attempt(Supplier<Expression> resolution) {
    try {
      addCalls(resolution.get());
    } catch (WeirException refused) {
      assertThat(refused.code().category()).isEqualTo(ErrorCode.Category.QUERY);
    }
  }

  /** Adds each call in an expression, on columns of its own in place of all but its constants. */
  private void addCalls(Expression expression) {
    if (expression instanceof Call call) {
      call.arguments().forEach(this::addCalls);
      if (call.is(Builtin.LAMBDA)) {
        return;
      }
      boolean whole = call.is(Builtin.LET) || call.is(Builtin.TRY) || call.is(Builtin.FAILS);
      // Such a call is run on one int.
      if (whole
          && Expressions.contains(
              call,
              part -> part instanceof ColumnRef && !part.type().equals(DataTypes.IntegerType))) {
        return;
      }
      Call alone =
          whole
              ? call
              : call.withArguments(
                  IntStream.range(0, call.arguments().size())
                      .mapToObj(at ->
                          call.argument(at) instanceof Literal
                                  || (call.is(Builtin.IN) && at > 0)
                                  || isLambda(call.argument(at))
                              ? Expressions.replaceColumns(
                                  call.argument(at), read -> new Literal(null, read.type()))
                              : column(at, call.argument(at).type()))
                      .toList());
      // Each call of rand() has another seed.
      Object arguments = call.effect() == Effect.VOLATILE ? List.of() : alone.arguments();
      calls.putIfAbsent(
          List.of(
              call.function(), arguments, call.type(), call.nulls(), call.effect(), call.zone()),
          alone);
    }
  }

  private static List<DataType> types(Call call) {
    return call.arguments().stream().map(Expression::type).toList();
  }

  /** Returns how a call breaks its word, if it does. */
  private Optional<String> check(Call call, Set<ScalarFunction> varied) {
    // A call that was kept whole reads one int.
    boolean onColumns =
        !call.arguments().isEmpty()
            && call.arguments().stream()
                .noneMatch(each -> each instanceof Call && !isLambda(each) && !call.is(Builtin.IN));
    List<DataType> types = onColumns ? types(call) : List.of(DataTypes.IntegerType);
    EvaluationContext context = context();
    Projection projection = new Projection(List.of(call), context);
    VectorBatch batch =
        batch(types, types.stream().<List<?>>map(_ -> Collections.singletonList(null)).toList());
    for (int row = 0; row < ROWS; row++) {
      List<Object> values = new ArrayList<>();
      for (int at = 0; at < types.size(); at++) {
        // The first rows have each mix of nulls.
        boolean isNull = row < 1 << Math.min(4, types.size()) && (row >> at % 4 & 1) == 1;
        values.add(
            at < call.arguments().size() && call.argument(at) instanceof Literal constant
                ? constant.value()
                : isNull ? null : edge(types.get(at)));
        batch.column(at).start(1);
        Values.set(batch.column(at), 0, values.getLast());
      }
      try {
        Object result = values(projection.apply(batch).column(0)).getFirst();
        context.visiblePartition(row + 1);
        if (!Objects.deepEquals(result, values(projection.apply(batch).column(0)).getFirst())) {
          if (!Expressions.isVolatile(call)) {
            return Optional.of("varies for " + values);
          }
          varied.addAll(call.is(Builtin.LET) ? List.of() : List.of(call.function()));
        }
        if (!allows(call.nulls(), values.stream().map(Objects::isNull).toList(), result == null)) {
          return Optional.of("is not " + call.nulls() + ": " + values + " gives " + result);
        }
      } catch (WeirException e) {
        if (!Expressions.mayFail(call)) {
          return Optional.of("fails for " + values + ": " + e.getMessage());
        }
      } catch (RuntimeException e) {
        return Optional.of("breaks for " + values + ": " + e);
      }
    }
    return Optional.empty();
  }

  private static boolean allows(Nulls claim, List<Boolean> nulls, boolean isNull) {
    return switch (claim) {
      case NEVER_NULL -> !isNull;
      case STRICT -> isNull == nulls.contains(true);
      case NULL_IF_FIRST -> isNull == nulls.getFirst();
      case NULL_IF_ALL -> isNull == !nulls.contains(false);
      case NULL_ONLY_IF_ANY -> !isNull || nulls.contains(true);
      case NULL_ONLY_IF_BRANCH ->
          !isNull
              || IntStream.range(0, nulls.size())
                  .anyMatch(at -> (at % 2 == 1 || at == nulls.size() - 1) && nulls.get(at));
      case NULL_ON_ERROR -> isNull || !nulls.contains(true);
      case MAY_BE_NULL -> true;
    };
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Object edge(DataType type) {
    return switch (type.kind()) {
      case VOID -> null;
      case BOOLEAN -> random.nextBoolean();
      case TINYINT -> (byte) any(List.of(0, 1, -1, 127, -128)).intValue();
      case SMALLINT -> (short) any(List.of(0, 1, -1, 32767, -32768)).intValue();
      case INT -> any(List.of(0, 1, -1, 2, 12, 256, Integer.MAX_VALUE, Integer.MIN_VALUE));
      case BIGINT -> any(List.of(0L, 1L, -1L, 3L, Long.MAX_VALUE, Long.MIN_VALUE));
      case FLOAT -> ((Double) edge(DataTypes.DoubleType)).floatValue();
      case DOUBLE ->
          any(
              List.of(
                  0.0,
                  -0.0,
                  1.0,
                  -2.5,
                  3e38,
                  Double.MAX_VALUE,
                  Double.MIN_VALUE,
                  Double.NaN,
                  Double.NEGATIVE_INFINITY));
      case DECIMAL -> {
        DecimalType decimal = (DecimalType) type;
        BigInteger most = BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
        yield new BigDecimal(
            any(List.of(BigInteger.ZERO, BigInteger.ONE, most, most.negate())), decimal.scale());
      }
      case STRING ->
          any(
              List.of(
                  "",
                  " ",
                  "1",
                  "-7.5",
                  "a,b",
                  "é日本",
                  "2024-02-29",
                  "yyyy",
                  "day",
                  "UTC",
                  "%s",
                  "\\",
                  "(",
                  "$9",
                  "longer than twelve bytes"));
      case BINARY -> any(List.of(new byte[0], new byte[] {0}, new byte[] {-1, -61}));
      case DATE ->
          LocalDate.ofEpochDay(any(List.of(0, -1, 19_782, Integer.MAX_VALUE, Integer.MIN_VALUE)));
      case TIMESTAMP ->
          Instant.EPOCH.plus(
              any(
                  List.of(
                      0L, -1L, 1_709_164_800_000_001L, Long.MAX_VALUE, Long.MIN_VALUE + 1_000_000)),
              ChronoUnit.MICROS);
      case TIMESTAMP_NTZ ->
          LocalDateTime.ofInstant((Instant) edge(DataTypes.TimestampType), ZoneOffset.UTC);
      case YEAR_MONTH_INTERVAL -> Values.ofBits(type, (Integer) edge(DataTypes.IntegerType), 0);
      case DAY_TIME_INTERVAL -> Values.ofBits(type, (Long) edge(DataTypes.LongType), 0);
      case CALENDAR_INTERVAL ->
          new CalendarInterval(
              (Integer) edge(DataTypes.IntegerType),
              (Integer) edge(DataTypes.IntegerType),
              (Long) edge(DataTypes.LongType));
      case ARRAY ->
          NestedValue.of(
              type,
              Stream.generate(() -> member(type.memberTypes().getFirst()))
                  .limit(random.nextInt(3))
                  .toList());
      case MAP ->
          NestedValue.of(
              type,
              random.nextBoolean() || type.memberTypes().getFirst().equals(DataTypes.NullType)
                  ? List.of()
                  : Arrays.asList(
                      edge(type.memberTypes().getFirst()), member(type.memberTypes().getLast())));
      case STRUCT -> NestedValue.of(type, type.memberTypes().stream().map(this::member).toList());
    };
  }

  private Object member(DataType type) {
    return random.nextInt(4) == 0 ? null : edge(type);
  }

  private static boolean isLambda(Expression value) {
    return value instanceof Call call && call.is(Builtin.LAMBDA);
  }
}
