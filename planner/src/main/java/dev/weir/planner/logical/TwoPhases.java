package dev.weir.planner.logical;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** An aggregation's calls as two aggregations, of which the second combines the first's results. */
public final class TwoPhases {
  private static final int MOST_DIGITS = 38;
  private static final int LONG_DIGITS = 18;

  /** What a sum of decimals has more than its values. */
  private static final int SPARE_DIGITS = 10;

  /** A sum of decimals with more digits could overflow in a part where it does not in the whole. */
  private static final int MOST_SUMMED_DIGITS = 28;

  /**
   * An average of decimals with no more digits keeps so many in a quotient that rounding that again
   * changes nothing.
   */
  private static final int MOST_AVERAGED_DIGITS = 9;

  private final LogicalPlan.Aggregate whole;
  private final ColumnIds ids;
  private final boolean padded;
  private final Predicate<Expression> isEarly;
  private final Map<Aggregation, ColumnRef> first = new LinkedHashMap<>();
  private final List<Aggregation> secondCalls = new ArrayList<>();
  private final List<ColumnRef> secondResults = new ArrayList<>();
  private final List<ColumnRef> finished = new ArrayList<>();
  private final List<Expression> finishers = new ArrayList<>();

  /**
   * Splits calls that {@link #canSplit}.
   *
   * @param padded whether an outer join between the phases may give nulls for a row with no group
   */
  public TwoPhases(LogicalPlan.Aggregate whole, boolean padded, ColumnIds ids) {
    this(whole, padded, _ -> true, ids);
  }

  /**
   * Takes too whether the first phase can compute an argument. One that it cannot must be a CASE:
   * the first phase then folds each of its {@link #outcomes}, and the second chooses among them.
   */
  public TwoPhases(
      LogicalPlan.Aggregate whole, boolean padded, Predicate<Expression> isEarly, ColumnIds ids) {
    this.isEarly = isEarly;
    this.whole = whole;
    this.ids = ids;
    this.padded = padded;
    for (int at = 0; at < whole.calls().size(); at++) {
      split(whole.calls().get(at), whole.results().get(at));
    }
  }

  public static boolean canSplit(Aggregation call) {
    return !call.distinct()
        && switch (call.function()) {
          case COUNT, SUM, AVG, MIN, MAX, BIT_AND, BIT_OR, BIT_XOR -> true;
          default -> false;
        };
  }

  /** Returns whether two phases give the very result of one. */
  public static boolean isExact(Aggregation call) {
    boolean rounds =
        call.arguments().stream()
            .anyMatch(value ->
                value.type() instanceof DecimalType decimal
                    && ((call.function() == Function.AVG
                            && decimal.precision() > MOST_AVERAGED_DIGITS)
                        || (call.function() == Function.SUM
                            && decimal.precision() > MOST_SUMMED_DIGITS)));
    return canSplit(call)
        && !rounds
        && call.arguments().stream().noneMatch(Expressions::isVolatile);
  }

  /** Returns the column of the first phase that has each group's number of rows. */
  public ColumnRef rows() {
    return column(
        new Aggregation(Function.COUNT, List.of(Literal.of(1)), false, DataTypes.LongType));
  }

  /** Returns the values among which a CASE chooses. */
  public static List<Expression> outcomes(Call choice) {
    return IntStream.range(0, choice.arguments().size())
        .filter(at -> isOutcome(choice, at))
        .mapToObj(choice::argument)
        .toList();
  }

  /** Returns the conditions by which a CASE chooses. */
  public static List<Expression> tests(Call choice) {
    return IntStream.range(0, choice.arguments().size())
        .filter(at -> !isOutcome(choice, at))
        .mapToObj(choice::argument)
        .toList();
  }

  private static boolean isOutcome(Call choice, int argument) {
    return argument % 2 == 1 || argument == choice.arguments().size() - 1;
  }

  /** Adds a call that the second phase makes as it is. */
  public void addToSecond(Aggregation call, ColumnRef result) {
    secondCalls.add(call);
    secondResults.add(result);
  }

  private void split(Aggregation call, ColumnRef result) {
    switch (call.function()) {
      case COUNT -> finish(result, count(call.arguments()));
      case SUM -> second(Function.SUM, partialSum(call), result);
      case AVG -> {
        Expression partial = partialSum(call);
        DataType type =
            call.arguments().getFirst().type() instanceof DecimalType(int precision, int scale)
                ? new DecimalType(Math.min(MOST_DIGITS, precision + SPARE_DIGITS), scale)
                : call.type();
        ColumnRef sum = second(Function.SUM, partial, ids.column("sum", type, true));
        finish(
            result,
            Casts.cast(Functions.call("try_divide", sum, count(call.arguments())), call.type()));
      }
      default -> second(call.function(), first(call), result);
    }
  }

  /**
   * A partial sum is wide, so that only the whole can overflow, unless a long has room for billions
   * of its values.
   */
  private Expression partialSum(Aggregation call) {
    DataType argument = call.arguments().getFirst().type();
    DataType type;
    if (argument instanceof DecimalType(int precision, int scale)) {
      type =
          new DecimalType(
              precision + SPARE_DIGITS <= LONG_DIGITS ? precision + SPARE_DIGITS : MOST_DIGITS,
              scale);
    } else if (argument.kind().isFloating()) {
      type = argument;
    } else {
      type =
          argument.equals(DataTypes.LongType)
              ? new DecimalType(MOST_DIGITS, 0)
              : DataTypes.LongType;
    }
    return first(new Aggregation(Function.SUM, call.arguments(), false, type));
  }

  private Expression count(List<Expression> arguments) {
    Expression partial =
        first(new Aggregation(Function.COUNT, arguments, false, DataTypes.LongType));
    if (padded
        && arguments.stream()
            .allMatch(value -> value instanceof Literal literal && literal.value() != null)) {
      partial = Functions.call("coalesce", partial, Literal.of(1L));
    }
    ColumnRef sum = second(Function.SUM, partial, ids.column("count", DataTypes.LongType, true));
    return Functions.call("coalesce", sum, Literal.of(0L));
  }

  private Expression first(Aggregation call) {
    if (call.arguments().stream().allMatch(isEarly)) {
      return column(call);
    }
    Call choice = (Call) call.arguments().getFirst();
    List<Expression> arguments = new ArrayList<>(choice.arguments());
    for (int at = 0; at < arguments.size(); at++) {
      if (isOutcome(choice, at)) {
        arguments.set(
            at,
            arguments.get(at) instanceof Literal constant && constant.value() == null
                ? new Literal(null, call.type())
                : column(call.withArguments(List.of(arguments.get(at)))));
      }
    }
    return Call.of(Builtin.CASE, arguments, call.type());
  }

  private ColumnRef column(Aggregation call) {
    ColumnRef column =
        first.computeIfAbsent(call, _ -> ids.column(name(call), call.type(), call.nullable()));
    return padded ? column.asNullable() : column;
  }

  /**
   * A partial sum goes by its argument's name, so that an overflow of the whole quotes the call as
   * it was written.
   */
  private static String name(Aggregation call) {
    return call.function() == Function.SUM
        ? SqlText.brief(call.arguments().getFirst())
        : SqlText.shorten(call.sql());
  }

  private ColumnRef second(Function function, Expression partial, ColumnRef result) {
    secondCalls.add(new Aggregation(function, List.of(partial), false, result.type()));
    secondResults.add(result);
    return result;
  }

  private void finish(ColumnRef result, Expression value) {
    finished.add(result);
    finishers.add(value);
  }

  public LogicalPlan.Aggregate first(LogicalPlan input, List<ColumnRef> keys) {
    return new LogicalPlan.Aggregate(
        input, keys, List.copyOf(first.values()), List.copyOf(first.keySet()));
  }

  /** Returns a plan with the whole aggregation's columns. */
  public LogicalPlan second(LogicalPlan partials) {
    LogicalPlan combined =
        new LogicalPlan.Aggregate(partials, whole.keys(), secondResults, secondCalls);
    return finished.isEmpty() ? combined : new LogicalPlan.Extend(combined, finished, finishers);
  }
}
