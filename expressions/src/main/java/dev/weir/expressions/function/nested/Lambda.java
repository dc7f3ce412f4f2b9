package dev.weir.expressions.function.nested;

import dev.weir.expressions.Expression;
import java.util.List;

/**
 * A lambda as it was written, whose body can be resolved once the types of its parameters are
 * known.
 */
public interface Lambda {
  /** Returns how many lambdas it stands in. */
  int level();

  /** Returns the names of its parameters, or none if it is a plain value that reads none. */
  List<String> parameters();

  /** Resolves its body, with an expression in place of each parameter. */
  Expression body(List<Expression> values);
}
