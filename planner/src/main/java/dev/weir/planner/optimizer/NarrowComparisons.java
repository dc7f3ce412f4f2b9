package dev.weir.planner.optimizer;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.types.DataType;
import dev.weir.vectors.Storage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares a narrow integer with constants in its own type, where coercion has widened it to
 * theirs. A scan can then test the column in place, and skip data by its bounds.
 */
final class NarrowComparisons {
  private NarrowComparisons() {}

  /**
   * Returns the call without its cast, or null if it is no such comparison or a constant does not
   * fit.
   */
  static @Nullable Call rewrite(Call call) {
    if (!(call.function() instanceof Builtin operator
        && (operator.isComparison() || operator == Builtin.IN)
        && call.argument(0) instanceof Call cast
        && cast.is(Builtin.CAST)
        && cast.effect() == Effect.PURE
        && cast.argument(0).type().kind() != DataType.Kind.BIGINT
        && cast.type().kind().isIntegral()
        && cast.argument(0).type().kind().isIntegral())) {
      return null;
    }
    DataType narrow = cast.argument(0).type();
    int unusedBits = Long.SIZE - Byte.SIZE * Storage.of(narrow).width();
    List<Expression> arguments = new ArrayList<>(cast.arguments());
    for (Expression other : call.arguments().subList(1, call.arguments().size())) {
      if (!(other instanceof Literal(Number number, DataType _))
          || number.longValue() << unusedBits >> unusedBits != number.longValue()) {
        return null;
      }
      arguments.add(new Literal(narrowed(number, narrow), narrow));
    }
    return call.withArguments(arguments);
  }

  private static Object narrowed(Number number, DataType type) {
    return switch (type.kind()) {
      case TINYINT -> number.byteValue();
      case SMALLINT -> number.shortValue();
      default -> number.intValue();
    };
  }
}
