package dev.weir.planner.optimizer;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.Plans;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes a condition with AND and OR where {@code IS TRUE}, {@code coalesce} or {@code CASE} would
 * hide its keys from a join. The result is true for the same rows, but may be null for false.
 */
final class PlainConditions {
  /** Each branch repeats the tests of those before it. */
  private static final int MOST_BRANCHES = 8;

  private PlainConditions() {}

  static Expression of(Expression condition) {
    if (!(condition instanceof Call call)) {
      return condition;
    }
    // Under an OR, a false that became null would let rows reach what follows it.
    if (call.is(Builtin.AND) || (call.is(Builtin.OR) && Expressions.isHarmless(call))) {
      List<Expression> parts = call.arguments().stream().map(PlainConditions::of).toList();
      if (parts.equals(call.arguments())) {
        return call;
      }
      return call.is(Builtin.AND) ? Expressions.and(parts) : Expressions.or(parts);
    }
    if (call.is(Builtin.EQUAL) || call.is(Builtin.NULL_SAFE_EQUAL)) {
      int constant = call.arguments().indexOf(Literal.TRUE);
      // A scan can use the comparison of a struct's field, as it can a column's.
      return constant >= 0
              && call.argument(1 - constant) instanceof Call test
              && !test.is(Builtin.FIELD)
          ? of(test)
          : call;
    }
    if (call.is(Builtin.COALESCE)
        && call.arguments().size() == 2
        && call.argument(1).equals(Literal.FALSE)) {
      return of(call.argument(0));
    }
    return call.is(Builtin.CASE)
            && call.arguments().size() / 2 <= MOST_BRANCHES
            && Expressions.isHarmless(call)
        ? alternatives(call)
        : call;
  }

  /** A CASE stays unless each branch that can be true compares columns, as a join could search. */
  private static Expression alternatives(Call choice) {
    List<Expression> arguments = choice.arguments();
    List<Expression> passed = new ArrayList<>();
    List<Expression> alternatives = new ArrayList<>();
    for (int at = 0; at < arguments.size(); at += 2) {
      boolean isElse = at + 1 == arguments.size();
      Expression test = isElse ? Literal.TRUE : arguments.get(at);
      Expression result = Conditions.is(arguments.get(isElse ? at : at + 1), true);
      if (!result.equals(Literal.FALSE)) {
        List<Expression> own = Expressions.conjuncts(Expressions.and(List.of(test, result)));
        if (own.stream().noneMatch(PlainConditions::comparesColumns)) {
          return choice;
        }
        alternatives.add(Expressions.and(Plans.joined(passed, own)));
      }
      if (!isElse) {
        passed.add(Functions.call("not", Functions.call("<=>", test, Literal.TRUE)));
      }
    }
    return Expressions.or(alternatives);
  }

  private static boolean comparesColumns(Expression condition) {
    return condition instanceof Call call
        && call.function() instanceof Builtin operator
        && operator.isComparison()
        && call.arguments().stream().allMatch(Plans::readsColumns);
  }
}
