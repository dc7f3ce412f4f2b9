package dev.weir.expressions.function.aggregate;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.aggregate.Aggregator;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.FunctionContext;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.function.nested.ArrayOrder;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The aggregate functions: their type rules, and the operations that each is made of. */
public final class Aggregates {
  private interface Resolver {
    Expression resolve(Arguments arguments, Modifiers modifiers, Aggregator rows);
  }

  private record Entry(int least, int most, Resolver resolver) {}

  private static final Map<String, Entry> DEFINED = new TreeMap<>();

  static {
    define("count", 1, Definition.ANY, Function.COUNT, Arguments::all, _ -> DataTypes.LongType);
    define("sum", 1, 1, Function.SUM, Aggregates::addend, type -> total(type, 10, 0));
    define("avg mean", 1, 1, Function.AVG, Aggregates::averaged, type -> total(type, 4, 4));
    define("try_sum", 1, 1, Aggregates::sumOrNull);
    define("try_avg", 1, 1, Function.TRY_AVG, Aggregates::averaged, type -> total(type, 4, 4));
    define("skewness", 1, 1, Function.SKEWNESS, Aggregates::doubles, type -> type);
    define("kurtosis", 1, 1, Function.KURTOSIS, Aggregates::doubles, type -> type);
    define("mode", 1, 2, OrderedAggregates::mode);
    define("listagg string_agg", 1, Definition.ANY, OrderedAggregates::listagg);
    define("min", 1, 1, Function.MIN, all -> NestedKeys.of(all.all()), type -> type);
    define("max", 1, 1, Function.MAX, all -> NestedKeys.of(all.all()), type -> type);
    define("min_by", 2, 3, best(Function.MIN_BY));
    define("max_by", 2, 3, best(Function.MAX_BY));
    define("bool_and every", 1, 1, Function.MIN, all -> List.of(all.condition(0)), type -> type);
    define("bool_or any some", 1, 1, Function.MAX, all -> List.of(all.condition(0)), type -> type);
    define(
        "count_if",
        1,
        1,
        Function.COUNT,
        all -> List.of(when(all.condition(0), Literal.TRUE)),
        _ -> DataTypes.LongType);
    define("bit_and", 1, 1, Function.BIT_AND, Aggregates::bits, type -> type);
    define("bit_or", 1, 1, Function.BIT_OR, Aggregates::bits, type -> type);
    define("bit_xor", 1, 1, Function.BIT_XOR, Aggregates::bits, type -> type);
    define("var_pop", 1, 1, Function.VAR_POP, Aggregates::doubles, type -> type);
    define("var_samp variance", 1, 1, Function.VAR_SAMP, Aggregates::doubles, type -> type);
    define("stddev_pop", 1, 1, Function.STDDEV_POP, Aggregates::doubles, type -> type);
    define("stddev_samp stddev std", 1, 1, Function.STDDEV_SAMP, Aggregates::doubles, type -> type);
    define("covar_pop", 2, 2, Function.COVAR_POP, Aggregates::doubles, type -> type);
    define("covar_samp", 2, 2, Function.COVAR_SAMP, Aggregates::doubles, type -> type);
    define("corr", 2, 2, Function.CORR, Aggregates::doubles, type -> type);
    define("regr_sxx", 2, 2, regression(Regression::sxx));
    define("regr_syy", 2, 2, regression(Regression::syy));
    define("regr_sxy", 2, 2, regression(Regression::sxy));
    define("regr_slope", 2, 2, regression(Regression::slope));
    define("regr_intercept", 2, 2, regression(Regression::intercept));
    define("regr_r2", 2, 2, regression(Regression::determination));
    define("regr_count", 2, 2, Function.COUNT, Aggregates::doubles, _ -> DataTypes.LongType);
    define("regr_avgy", 2, 2, Function.AVG, all -> paired(all, 0), type -> total(type, 4, 4));
    define("regr_avgx", 2, 2, Function.AVG, all -> paired(all, 1), type -> total(type, 4, 4));
    define(
        "approx_count_distinct",
        1,
        2,
        Function.APPROX_COUNT_DISTINCT,
        Aggregates::hashed,
        _ -> DataTypes.LongType);
    define("first first_value any_value", 1, 2, end(false));
    define("last last_value", 1, 2, end(true));
    define(
        "collect_list array_agg",
        1,
        1,
        (all, modifiers, rows) -> collectList(all, all.repeated(0, 2), modifiers.distinct(), rows));
    define(
        "collect_set",
        1,
        1,
        (all, _, rows) -> collect(all, all.comparable().repeated(0, 2), true, rows));
    define("median", 1, 1, Percentiles::interpolated);
    define("percentile percentile_cont", 2, 3, atEachFraction(Percentiles::interpolated));
    define(
        "percentile_disc",
        2,
        2,
        (all, modifiers, rows) ->
            Casts.cast(Percentiles.nearest(all, modifiers, rows), DataTypes.DoubleType));
    define("percentile_approx approx_percentile", 2, 3, atEachFraction(Percentiles::nearest));
  }

  private Aggregates() {}

  private static void define(String names, int least, int most, Resolver resolver) {
    Stream.of(names.split(" ", -1))
        .forEach(name -> DEFINED.put(name, new Entry(least, most, resolver)));
  }

  private interface Inputs {
    List<Expression> of(Arguments arguments);
  }

  /** Defines one that is a single operation, whose type follows from that of its first input. */
  private static void define(
      String names,
      int least,
      int most,
      Function function,
      Inputs inputs,
      UnaryOperator<DataType> type) {
    boolean countsRepeats =
        switch (function) {
          case MIN, MAX, MIN_BY, MAX_BY, BIT_AND, BIT_OR, APPROX_COUNT_DISTINCT -> false;
          default -> true;
        };
    define(
        names,
        least,
        most,
        (arguments, modifiers, rows) -> {
          List<Expression> values = inputs.of(arguments);
          return rows.aggregate(
              new Aggregation(
                  function,
                  values,
                  countsRepeats && modifiers.distinct(),
                  type.apply(values.getFirst().type())));
        });
  }

  public static Set<String> names() {
    return Collections.unmodifiableSet(DEFINED.keySet());
  }

  public static Optional<String> argumentCounts(String name) {
    return Optional.ofNullable(DEFINED.get(name))
        .map(entry -> Arguments.counts(entry.least(), entry.most()));
  }

  /** Applies one of the functions that {@link #names} lists. */
  public static Expression resolve(
      FunctionContext context,
      String name,
      List<Expression> arguments,
      Modifiers modifiers,
      Aggregator rows) {
    Entry definition = Objects.requireNonNull(DEFINED.get(name));
    Arguments.checkCount(name, arguments.size(), definition.least(), definition.most());
    Arguments all = new Arguments(context, name, arguments);
    return IntervalAggregates.resolve(
            all, (other, numbers) -> resolve(context, other, numbers, modifiers, rows))
        .orElseGet(() -> definition.resolver().resolve(all, modifiers, rows));
  }

  /** Returns a value for the rows that meet a condition, and for the others null. */
  public static Expression when(Expression condition, Expression value) {
    return condition.equals(Literal.TRUE)
        ? value
        : Call.of(
            Builtin.CASE, List.of(condition, value, new Literal(null, value.type())), value.type());
  }

  /** Returns the same call on only the rows that meet a condition. */
  public static Aggregation where(Aggregation call, Expression condition) {
    return call.withArguments(
        call.arguments().stream().map(value -> when(condition, value)).toList());
  }

  /**
   * Returns what an operator must be given for a call. A count looks only at whether its arguments
   * are null, so it takes one value at most.
   *
   * @param bind says whether a value can really be null
   */
  public static List<Expression> operands(Aggregation call, UnaryOperator<Expression> bind) {
    if (call.function() != Function.COUNT) {
      return call.arguments();
    }
    List<Expression> tested =
        call.arguments().stream()
            .filter(value ->
                !Expressions.isHarmless(value)
                    || (value.nullable() && bind.apply(value).nullable()))
            .toList();
    // A count never reads a column that has no nulls, so a call that can fail is tested.
    if (tested.size() <= 1 && tested.stream().noneMatch(Expressions::mayFail)) {
      return tested;
    }
    return List.of(
        when(
            Expressions.and(
                tested.stream()
                    .<Expression>map(value ->
                        Call.of(Builtin.IS_NOT_NULL, List.of(value), DataTypes.BooleanType))
                    .toList()),
            Literal.TRUE));
  }

  private static Resolver best(Function function) {
    return (arguments, modifiers, rows) ->
        arguments.size() == 3
            ? OrderedAggregates.best(arguments, modifiers, function == Function.MAX_BY, rows)
            : rows.aggregate(
                new Aggregation(
                    function,
                    List.of(arguments.get(0), NestedKeys.of(arguments.get(1))),
                    false,
                    arguments.type(0)));
  }

  /** A sum of integers is made as a decimal, which has room for any. */
  private static Expression sumOrNull(Arguments arguments, Modifiers modifiers, Aggregator rows) {
    List<Expression> values = addend(arguments);
    DataType type = total(values.getFirst().type(), 10, 0);
    return Casts.cast(
        rows.aggregate(
            new Aggregation(
                Function.TRY_SUM,
                values,
                modifiers.distinct(),
                type.kind().isIntegral() ? new DecimalType(DecimalType.MAX_PRECISION, 0) : type)),
        type,
        true);
  }

  private static List<Expression> addend(Arguments arguments) {
    Expression number = arguments.number(0);
    return List.of(
        number.type().kind().isFloating() ? Casts.cast(number, DataTypes.DoubleType) : number);
  }

  private static List<Expression> averaged(Arguments arguments) {
    return arguments.type(0).kind() == DataType.Kind.TIMESTAMP
        ? List.of(Casts.cast(arguments.get(0), DataTypes.DoubleType))
        : addend(arguments);
  }

  private static DataType total(DataType input, int moreDigits, int moreScale) {
    if (input instanceof DecimalType(int precision, int scale)) {
      return Coercion.bounded(precision + moreDigits, scale + moreScale);
    }
    return moreScale == 0 && input.kind().isIntegral() ? DataTypes.LongType : DataTypes.DoubleType;
  }

  private static List<Expression> bits(Arguments arguments) {
    if (arguments.type(0).kind() == DataType.Kind.VOID) {
      return List.of(arguments.integer(0));
    }
    if (!arguments.type(0).kind().isIntegral()) {
      throw arguments.mismatch("needs an integer");
    }
    return arguments.all();
  }

  private static List<Expression> doubles(Arguments arguments) {
    return IntStream.range(0, arguments.size())
        .mapToObj(at -> Casts.cast(arguments.number(at), DataTypes.DoubleType))
        .toList();
  }

  private static List<Expression> paired(Arguments arguments, int position) {
    Expression value =
        when(
            arguments.apply("isnotnull", arguments.number(1 - position)),
            arguments.number(position));
    return addend(arguments.with(arguments.function(), List.of(value)));
  }

  /** The second argument asks for an accuracy, which is fixed. */
  private static List<Expression> hashed(Arguments arguments) {
    Expression value = arguments.repeated(0, 2);
    return List.of(when(arguments.apply("isnotnull", value), arguments.apply("xxhash64", value)));
  }

  private static Resolver regression(
      java.util.function.Function<Regression, Expression> statistic) {
    return (arguments, modifiers, rows) -> {
      if (modifiers.distinct()) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED, "A regression with DISTINCT is not supported.");
      }
      return statistic.apply(new Regression(arguments.context(), doubles(arguments), rows));
    };
  }

  /**
   * DISTINCT would lose the rows' positions, so where those matter, each value's first row stands
   * for it.
   */
  static Expression collectList(
      Arguments arguments, Expression value, boolean distinct, Aggregator rows) {
    Optional<Expression> first = distinct ? rows.firstOfEach(value) : Optional.empty();
    return collect(arguments, first.orElse(value), distinct && first.isEmpty(), rows);
  }

  static Expression collect(
      Arguments arguments, Expression value, boolean distinct, Aggregator rows) {
    Optional<Expression> ofFrame = rows.collect(distinct ? NestedKeys.of(value) : value, distinct);
    if (ofFrame.isPresent()) {
      return ofFrame.get();
    }
    Optional<Expression> position = distinct ? Optional.empty() : rows.position();
    // Workers gather a group's values in any order, so each takes its row's position along.
    Expression element =
        position
            .map(at ->
                when(arguments.apply("isnotnull", value), arguments.apply("struct", at, value)))
            .orElse(value);
    Expression all =
        rows.aggregate(
            new Aggregation(
                Function.COLLECT,
                List.of(element),
                distinct,
                Member.of(new ArrayType(element.type())).type));
    if (position.isPresent()) {
      all =
          arguments.apply(
              Builtin.FIELD.sqlName(),
              arguments.apply(ArrayOrder.BY_POSITION, all),
              Literal.of("col2"));
    }
    return arguments.apply(
        "coalesce", all, new Literal(NestedValue.of(all.type(), List.of()), all.type()));
  }

  /** Lets a percentile take {@code array(fractions)}, and give an array. */
  private static Resolver atEachFraction(Resolver percentile) {
    return (arguments, modifiers, rows) -> {
      if (!(arguments.get(1) instanceof Call list && list.is(Builtin.ARRAY))
          || list.arguments().isEmpty()) {
        return percentile.resolve(arguments, modifiers, rows);
      }
      List<Expression> results = new ArrayList<>();
      for (Expression fraction : list.arguments()) {
        List<Expression> one = new ArrayList<>(arguments.all());
        one.set(1, fraction);
        results.add(percentile.resolve(arguments.with(arguments.function(), one), modifiers, rows));
      }
      return when(
          arguments.apply("isnotnull", results.getFirst()), arguments.apply("array", results));
    };
  }

  private static Resolver end(boolean last) {
    return (arguments, modifiers, rows) ->
        rows.end(
            arguments.get(0),
            last,
            modifiers.ignoreNulls()
                || (arguments.size() == 2
                    && (Boolean)
                        modifiers.constant(
                            arguments, arguments.condition(1), DataTypes.BooleanType)));
  }
}
