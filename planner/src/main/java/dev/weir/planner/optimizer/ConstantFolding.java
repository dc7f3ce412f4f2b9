package dev.weir.planner.optimizer;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.eval.Constants;
import dev.weir.planner.logical.Rewrite;
import dev.weir.vectors.Storage;

/** Computes once the parts of an expression that are the same for every row. */
record ConstantFolding(Constants constants) implements Rewrite {
  /** A longer result is left to be made off the heap. */
  private static final int LONGEST_FOLDED = 1 << 16;

  @Override
  public Expression apply(Expression expression) {
    if (!(expression instanceof Call original)) {
      return expression;
    }
    Call call = Expressions.mapArguments(original, this::apply);
    if (call.is(Builtin.AND) || call.is(Builtin.OR)) {
      Literal deciding = call.is(Builtin.AND) ? Literal.FALSE : Literal.TRUE;
      if (call.arguments().contains(deciding)) {
        return deciding;
      }
      return call.is(Builtin.AND)
          ? Expressions.and(call.arguments())
          : Expressions.or(call.arguments());
    }
    Call narrowed = NarrowComparisons.rewrite(call);
    if (narrowed != null) {
      return narrowed;
    }
    if (call.effect() == Effect.VOLATILE
        || !call.arguments().stream().allMatch(ConstantFolding::isSettled)
        || isLong(call)) {
      return call;
    }
    return constants.fold(call);
  }

  private static boolean isSettled(Expression argument) {
    return argument instanceof Literal
        || (argument instanceof Call lambda
            && lambda.is(Builtin.LAMBDA)
            && Expressions.isConstant(lambda));
  }

  /** Only a function that takes a count can make a long string from short arguments. */
  private static boolean isLong(Call call) {
    long length = 1;
    long count = 1;
    for (Expression argument : call.arguments()) {
      switch (argument instanceof Literal constant ? constant.value() : null) {
        case String text -> length += text.length();
        case Integer number -> count = Math.max(count, number);
        case null, default -> {}
      }
    }
    boolean bytes = Storage.of(call.type()) == Storage.VIEW;
    return bytes && call.effect() == Effect.MAY_FAIL && length * count > LONGEST_FOLDED;
  }
}
