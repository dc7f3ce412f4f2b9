package dev.weir.planner.logical;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.registry.Functions;
import java.util.List;

/** An inequality, turned so that its lesser operand is the first. */
public record Inequality(Expression lesser, Expression greater, boolean strict) {
  /**
   * Returns the inequalities that a condition consists of: one, or two if it is an equality, or
   * none.
   */
  public static List<Inequality> of(Expression condition) {
    if (!(condition instanceof Call call) || !(call.function() instanceof Builtin operator)) {
      return List.of();
    }
    return switch (operator) {
      case LESS, LESS_OR_EQUAL ->
          List.of(new Inequality(call.argument(0), call.argument(1), operator == Builtin.LESS));
      case GREATER, GREATER_OR_EQUAL ->
          List.of(new Inequality(call.argument(1), call.argument(0), operator == Builtin.GREATER));
      case EQUAL ->
          List.of(
              new Inequality(call.argument(0), call.argument(1), false),
              new Inequality(call.argument(1), call.argument(0), false));
      case NOT -> opposite(of(call.argument(0)));
      default -> List.of();
    };
  }

  private static List<Inequality> opposite(List<Inequality> found) {
    return found.size() == 1
        ? List.of(
            new Inequality(
                found.getFirst().greater, found.getFirst().lesser, !found.getFirst().strict))
        : List.of();
  }

  public Expression condition() {
    return Functions.call(strict ? Builtin.LESS : Builtin.LESS_OR_EQUAL, lesser, greater);
  }
}
