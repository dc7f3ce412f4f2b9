package dev.weir.expressions.function;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Lane;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the registry.
 *
 * @param least the fewest arguments that it takes
 * @param resolver checks and casts the arguments; it may answer with calls of other functions
 * @param compiler runs the calls that bear this name; null if the resolver never makes one
 */
record ScalarFunction(
    String name, int least, int most, Resolver resolver, @Nullable Compiler compiler) {
  static final int ANY = Integer.MAX_VALUE;

  interface Resolver {
    Expression resolve(Arguments arguments);
  }

  interface Compiler {
    Evaluator compile(Call call, Lane lane);
  }

  /** Defines a function by its operation on one row, which is chosen by the call's types. */
  static ScalarFunction scalar(
      String name, int least, int most, Resolver resolver, Function<Call, Scalar> operation) {
    return new ScalarFunction(
        name,
        least,
        most,
        resolver,
        (call, lane) -> new ScalarEvaluator(call, operation.apply(call), lane));
  }

  /** Defines a function in terms of others. */
  static ScalarFunction rewrite(String name, int least, int most, Resolver resolver) {
    return new ScalarFunction(name, least, most, resolver, null);
  }

  /** Defines another name for a function. */
  static ScalarFunction alias(String name, String original) {
    return rewrite(name, 0, ANY, arguments -> Functions.call(original, arguments.all()));
  }
}
