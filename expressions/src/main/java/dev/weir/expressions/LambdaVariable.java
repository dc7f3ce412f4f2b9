package dev.weir.expressions;

import dev.weir.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A parameter of an enclosing {@link Builtin#LAMBDA}. Its name plays no part in equality.
 *
 * @param level tells nested lambdas apart; the nearest of that level is its own
 * @param position which of that lambda's parameters it is
 */
public record LambdaVariable(int level, int position, String sql, DataType type)
    implements Expression {
  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LambdaVariable that
        && level == that.level
        && position == that.position
        && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return 31 * level + position;
  }
}
