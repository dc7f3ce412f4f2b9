package dev.weir.planner.optimizer;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Casts;
import dev.weir.types.DataType;
import dev.weir.vectors.Storage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares an integer with constants in its own type, where coercion has widened it to theirs: a
 * wider integer or a decimal. A scan can then test the column in place, skip data by its bounds and
 * use an index.
 */
final class NarrowComparisons {
  private NarrowComparisons() {}

  /**
   * Returns the call without its casts, or null if it is no such comparison or a constant does not
   * fit.
   */
  static @Nullable Call rewrite(Call call) {
    if (!(call.function() instanceof Builtin operator
        && (operator.isComparison() || operator == Builtin.IN))) {
      return null;
    }
    Expression integer = Casts.widenedInteger(call.argument(0));
    if (integer == null) {
      return null;
    }
    DataType narrow = integer.type();
    List<Expression> arguments = new ArrayList<>(List.of(integer));
    for (Expression other : call.arguments().subList(1, call.arguments().size())) {
      BigInteger whole =
          other instanceof Literal(Number number, DataType _) ? whole(number, operator) : null;
      if (whole == null || whole.bitLength() >= Byte.SIZE * Storage.of(narrow).width()) {
        return null;
      }
      arguments.add(new Literal(narrowed(whole, narrow), narrow));
    }
    return call.withArguments(arguments);
  }

  /**
   * Returns the whole number that an operator treats as it does a constant, if there is one: for an
   * integer, {@code < 2.5} is {@code < 3} and {@code > 2.5} is {@code > 2}.
   */
  private static @Nullable BigInteger whole(Number constant, Builtin operator) {
    if (!(constant instanceof BigDecimal decimal)) {
      return BigInteger.valueOf(constant.longValue());
    }
    BigInteger floor = decimal.setScale(0, RoundingMode.FLOOR).toBigInteger();
    BigInteger ceiling = decimal.setScale(0, RoundingMode.CEILING).toBigInteger();
    return switch (operator) {
      case LESS, GREATER_OR_EQUAL -> ceiling;
      case GREATER, LESS_OR_EQUAL -> floor;
      default -> floor.equals(ceiling) ? floor : null;
    };
  }

  private static Object narrowed(Number number, DataType type) {
    return switch (type.kind()) {
      case TINYINT -> number.byteValue();
      case SMALLINT -> number.shortValue();
      case INT -> number.intValue();
      default -> number.longValue();
    };
  }
}
