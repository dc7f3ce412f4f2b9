package dev.weir.expressions.function.aggregate;

import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.relation.SortKey;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.List;
import java.util.function.Function;

/**
 * What a call of an aggregate or window function says beside its arguments.
 *
 * @param order that of WITHIN GROUP, whose keys are the first arguments
 * @param constants computes an argument that must be a constant
 */
public record Modifiers(
    boolean distinct,
    boolean ignoreNulls,
    List<SortKey> order,
    Function<Expression, Literal> constants) {
  boolean descending() {
    return !order.isEmpty() && order.getFirst().descending();
  }

  /** Computes an argument that must be a constant of a type, and not null. */
  Object constant(Arguments arguments, Expression argument, DataType type) {
    Object value = constants.apply(Casts.cast(argument, type)).value();
    if (value == null) {
      throw arguments.mismatch("needs a constant that is not null");
    }
    return value;
  }

  int integer(Arguments arguments, int position) {
    return (Integer) constant(arguments, arguments.integer(position), DataTypes.IntegerType);
  }
}
