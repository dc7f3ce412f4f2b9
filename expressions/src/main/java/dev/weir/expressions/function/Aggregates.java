package dev.weir.expressions.function;

import dev.weir.expressions.Expression;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The type rules of aggregate functions. */
final class Aggregates {
  static final Map<String, Function> NAMES =
      Map.of(
          "count", Function.COUNT,
          "sum", Function.SUM,
          "avg", Function.AVG,
          "mean", Function.AVG,
          "min", Function.MIN,
          "max", Function.MAX);

  private Aggregates() {}

  static Aggregation resolve(Arguments arguments, boolean distinct) {
    Function function = Objects.requireNonNull(NAMES.get(arguments.function()));
    int most = function == Function.COUNT ? ScalarFunction.ANY : 1;
    Functions.checkCount(arguments.function(), arguments.size(), 1, most);
    return switch (function) {
      case COUNT -> new Aggregation(function, arguments.all(), distinct, DataTypes.LongType);
      case MIN, MAX -> new Aggregation(function, arguments.all(), false, arguments.type(0));
      case SUM, AVG -> total(function, arguments.number(0), distinct);
      default -> throw new IllegalArgumentException(function + " has no name.");
    };
  }

  private static Aggregation total(Function function, Expression number, boolean distinct) {
    boolean sum = function == Function.SUM;
    Expression input =
        number.type().kind().isFloating() ? Casts.cast(number, DataTypes.DoubleType) : number;
    DataType type =
        sum && input.type().kind().isIntegral() ? DataTypes.LongType : DataTypes.DoubleType;
    if (input.type() instanceof DecimalType(int precision, int scale)) {
      type =
          sum
              ? Coercion.bounded(precision + 10, scale)
              : Coercion.bounded(precision + 4, scale + 4);
    }
    return new Aggregation(function, List.of(input), distinct, type);
  }
}
