package dev.weir.planner.optimizer;

import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.Plans;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/** Finds the outer joins whose padded rows a filter above would drop anyway. */
final class OuterJoins {
  private OuterJoins() {}

  /** Returns the type of join that gives the same rows once the conditions are applied. */
  static JoinType narrow(JoinType type, List<Expression> conditions, Set<Integer> rightIds) {
    if (!Plans.padsLeft(type) && !Plans.padsRight(type)) {
      return type;
    }
    boolean padsLeft =
        Plans.padsLeft(type) && !rejectNulls(conditions, id -> !rightIds.contains(id));
    boolean padsRight = Plans.padsRight(type) && !rejectNulls(conditions, rightIds::contains);
    if (padsLeft) {
      return padsRight ? JoinType.FULL_OUTER : JoinType.RIGHT_OUTER;
    }
    return padsRight ? JoinType.LEFT_OUTER : JoinType.INNER;
  }

  private static boolean rejectNulls(List<Expression> conditions, IntPredicate padded) {
    return conditions.stream()
        .map(condition ->
            condition instanceof Call call && call.is("isnotnull") ? call.argument(0) : condition)
        .anyMatch(value -> isNull(value, padded));
  }

  /** Returns true only if a value is surely null when the padded columns are. */
  private static boolean isNull(Expression value, IntPredicate padded) {
    if (value instanceof Call call
        && call.nulls() == Call.Nulls.IF_ANY_ARGUMENT
        && !call.is("and")
        && !call.is("or")) {
      for (Expression argument : call.arguments()) {
        if (isNull(argument, padded)) {
          return true;
        }
      }
    }
    return value instanceof ColumnRef column && padded.test(column.index());
  }
}
