package dev.weir.planner.logical;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A join's condition, as its keys and the rest. */
public record Equalities(List<Key> keys, List<Expression> residual) {
  /** A value of the left side that must equal one of the right. */
  public record Key(Expression left, Expression right, boolean nullsMatch) {
    public Expression of(boolean isLeft) {
      return isLeft ? left : right;
    }
  }

  public static Equalities of(Expression condition, Set<Integer> rightIds) {
    Equalities parts = new Equalities(new ArrayList<>(), new ArrayList<>());
    for (Expression conjunct : Expressions.conjuncts(condition)) {
      boolean key =
          conjunct instanceof Call call
              && (call.is("=") || call.is("<=>"))
              && !Expressions.isVolatile(call)
              && (parts.addKey(call, 0, rightIds) || parts.addKey(call, 1, rightIds));
      if (!key) {
        parts.residual.add(conjunct);
      }
    }
    return parts;
  }

  private boolean addKey(Call equality, int leftArgument, Set<Integer> rightIds) {
    Expression left = equality.argument(leftArgument);
    Expression right = equality.argument(1 - leftArgument);
    return Plans.readsColumns(left)
        && Plans.readsColumns(right)
        && !Plans.readsAny(left, rightIds)
        && Plans.readsOnly(right, rightIds)
        && keys.add(new Key(left, right, equality.is("<=>")));
  }

  public List<Expression> values(boolean isLeft) {
    return keys.stream().map(key -> key.of(isLeft)).toList();
  }
}
