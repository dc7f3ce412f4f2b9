package dev.weir.expressions.function;

import dev.weir.expressions.Call;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Nulls;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the registry: how a name is resolved and, unless it only stands for other functions,
 * how its calls run.
 *
 * @param least the fewest arguments that it takes
 * @param resolver checks and casts the arguments; it may answer with calls of other functions
 * @param implementation null if the resolver never makes a call of this name
 */
public record Definition(
    String name, int least, int most, Resolver resolver, @Nullable Implementation implementation) {

  public static final int ANY = Integer.MAX_VALUE;

  public interface Resolver {
    Expression resolve(Arguments arguments);
  }

  public interface Compiler {
    Evaluator compile(Call call, CompileContext context);
  }

  public record Implementation(ScalarFunction function, Compiler compiler) {}

  /** Defines a function that makes its own evaluator. */
  public Definition(
      ScalarFunction function, int least, int most, Resolver resolver, Compiler compiler) {
    this(function.sqlName(), least, most, resolver, new Implementation(function, compiler));
  }

  /** Describes a function that is not a {@link Builtin}. */
  public static ScalarFunction function(String name, Nulls nulls, Effect effect) {
    return new ScalarFunction.Library(name, nulls, effect);
  }

  /** Defines a function by its operation on one row, which is chosen by the call's types. */
  public static Definition scalar(
      ScalarFunction function,
      int least,
      int most,
      Resolver resolver,
      Function<Call, Scalar> operation) {
    return new Definition(
        function,
        least,
        most,
        resolver,
        (call, context) -> new ScalarEvaluator(call, operation.apply(call), context));
  }

  /** Defines a function in terms of others, from which it has its properties. */
  public static Definition rewrite(String name, int least, int most, Resolver resolver) {
    return new Definition(name, least, most, resolver, null);
  }

  /** Defines another name for a function. */
  public static Definition alias(String name, String original) {
    return rewrite(name, 0, ANY, arguments -> arguments.apply(original, arguments.all()));
  }

  /** Returns the same definition, refusing maps, which have neither an order nor an equality. */
  public Definition comparing() {
    return new Definition(
        name, least, most, arguments -> resolver.resolve(arguments.comparable()), implementation);
  }
}
