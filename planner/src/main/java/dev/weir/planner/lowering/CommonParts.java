package dev.weir.planner.lowering;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.ScalarFunction;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the calls that a list of expressions would compute more than once for every row. */
final class CommonParts {
  /** Comparing parts takes time in proportion to their size at each level. */
  private static final long LARGEST_SEARCHED = 1_000;

  /** Calls that compute only their first argument for every row. */
  private static final Set<ScalarFunction> CONDITIONAL =
      Set.of(
          Builtin.CASE, Builtin.COALESCE, Builtin.AND, Builtin.OR, Builtin.IN, Builtin.AGGREGATE);

  /** Calls whose argument would raise its error if it were computed outside them. */
  private static final Set<ScalarFunction> CATCHING = Set.of(Builtin.TRY, Builtin.FAILS);

  private final Set<Expression> seen = new HashSet<>();
  private final Set<Expression> repeated = new LinkedHashSet<>();

  private CommonParts() {}

  static List<Expression> of(List<Expression> values) {
    CommonParts parts = new CommonParts();
    for (Expression value : values) {
      if (value instanceof Call
          && Expressions.size(value) <= LARGEST_SEARCHED
          && !Expressions.isVolatile(value)) {
        parts.visit(value);
      }
    }
    return List.copyOf(parts.repeated);
  }

  private void visit(Expression value) {
    // A lambda is computed for each element, and means nothing outside its call.
    if (value instanceof Call call && !call.is(Builtin.LAMBDA) && Plans.readsColumns(call)) {
      if (!seen.add(call)) {
        repeated.add(call);
      } else if (CONDITIONAL.contains(call.function())) {
        visit(call.argument(0));
      } else if (!CATCHING.contains(call.function())) {
        call.arguments().forEach(this::visit);
      }
    }
  }

  /** Puts columns in place of the parts that they hold. */
  static Expression replace(Expression value, Map<Expression, ColumnRef> held) {
    return value instanceof Call && Expressions.size(value) > LARGEST_SEARCHED
        ? value
        : Rewrite.holding(held).apply(value);
  }
}
