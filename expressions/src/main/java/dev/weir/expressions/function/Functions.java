package dev.weir.expressions.function;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Lane;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The registry. Names are in lower case, and operators go by their symbols. */
public final class Functions {
  private static final Map<String, ScalarFunction> SCALARS = new HashMap<>();

  static {
    for (List<ScalarFunction> family :
        List.of(
            Arithmetic.functions(),
            Rounding.functions(),
            Comparisons.functions(),
            Membership.functions(),
            Conditionals.functions(),
            Casts.functions(),
            Strings.functions(),
            Patterns.functions(),
            RowFunctions.functions(),
            Hashes.functions())) {
      for (ScalarFunction function : family) {
        SCALARS.put(function.name(), function);
      }
    }
  }

  private Functions() {}

  public static Expression call(String name, Expression... arguments) {
    return call(name, List.of(arguments));
  }

  /** Applies a scalar function, casting its arguments as Spark does in ANSI mode. */
  public static Expression call(String name, List<Expression> arguments) {
    ScalarFunction function = SCALARS.get(name);
    if (function == null) {
      LackingFunctions.refuse(name);
      Set<String> names = new TreeSet<>(SCALARS.keySet());
      names.addAll(Aggregates.names());
      names.addAll(Windows.names());
      names.removeIf(known -> !known.matches("\\w+"));
      throw new WeirException(
          ErrorCode.UNKNOWN_FUNCTION,
          "There is no function `" + name + "`." + NearMatch.suggest(name, names));
    }
    checkCount(name, arguments.size(), function.least(), function.most());
    return function.resolver().resolve(new Arguments(name, arguments));
  }

  static void checkCount(String name, int given, int least, int most) {
    if (given < least || given > most) {
      String range = most == ScalarFunction.ANY ? " or more" : most > least ? " to " + most : "";
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "`%s` takes %d%s argument%s, not %d."
              .formatted(name, least, range, most == 1 ? "" : "s", given));
    }
  }

  /** Makes the evaluator of a call that this registry resolved. */
  public static Evaluator compile(Call call, Lane lane) {
    ScalarFunction function = Objects.requireNonNull(SCALARS.get(call.function()));
    return Objects.requireNonNull(function.compiler()).compile(call, lane);
  }
}
