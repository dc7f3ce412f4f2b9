package dev.weir.planner.logical;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import java.util.List;
import java.util.Set;

/** Tells which side of a join an expression reads. */
public record Sides(Set<Integer> rightIds) {
  /** Returns whether an expression reads no column of the other side. A constant is on both. */
  public boolean isOn(Expression value, boolean isLeft) {
    return isLeft ? !Plans.readsAny(value, rightIds) : Plans.readsOnly(value, rightIds);
  }

  public boolean readsBoth(Expression value) {
    return !isOn(value, true) && !isOn(value, false);
  }

  /**
   * Returns whether one value reads just the left side and the other just the right, either way
   * round.
   */
  public boolean areOpposite(Expression first, Expression second) {
    return !readsBoth(first)
        && !readsBoth(second)
        && Plans.readsColumns(first)
        && Plans.readsColumns(second)
        && isOn(first, true) != isOn(second, true);
  }

  /** Returns those of some conditions that can be tested on any row of one side alone. */
  public List<Expression> filters(List<Expression> conditions, boolean isLeft) {
    return conditions.stream()
        .filter(test -> Expressions.isHarmless(test) && isOn(test, isLeft))
        .toList();
  }

  public static List<Expression> disjuncts(Expression condition) {
    return condition instanceof Call call && call.is(Builtin.OR)
        ? call.arguments()
        : List.of(condition);
  }

  /** Returns a condition that is false wherever another is null. */
  public static Expression isTrue(Expression condition) {
    return condition.nullable()
        ? Functions.call(Builtin.NULL_SAFE_EQUAL, condition, Literal.TRUE)
        : condition;
  }
}
