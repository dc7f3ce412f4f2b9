package dev.weir.expressions.function;

import dev.weir.expressions.Expression;
import dev.weir.expressions.ScalarFunction;
import java.util.List;

/**
 * What a session gives to the resolution of a function, which may be written in terms of others.
 */
public interface FunctionContext {
  /** Applies a scalar function, casting its arguments as Spark does in ANSI mode. */
  Expression resolve(String name, List<Expression> arguments);

  /** Returns the descriptor of a function that is not defined in terms of others. */
  ScalarFunction descriptor(String name);
}
