package dev.weir.planner.logical;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.types.DataTypes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Knows which rows reach the term that is being resolved, through the CASEs, ANDs and ORs around
 * it. A subquery needs this: it becomes a join, which would otherwise see every row.
 */
public final class Guards {
  enum Kind {
    AND,
    OR,
    CASE,
    CASE_OF,
    COALESCE,
    NOT_NULL_TEST,
    OTHER
  }

  /**
   * A call whose arguments are being resolved.
   *
   * @param earlier those that have been, in a list that its resolver adds to
   */
  public record Branching(Kind kind, int count, List<Expression> earlier) {
    /** Returns whether the call treats false and null alike in its next argument. */
    public boolean seesOnlyTruth(boolean ofCall) {
      return switch (kind) {
        case AND, OR -> ofCall;
        case CASE -> earlier.size() % 2 == 0 && earlier.size() + 1 < count;
        default -> false;
      };
    }
  }

  private final boolean enabled;
  private final Deque<Branching> calls = new ArrayDeque<>();

  /**
   * Makes guards for a clause. Unless they are enabled, they take every row to reach every term.
   */
  public Guards(boolean enabled) {
    this.enabled = enabled;
  }

  public Branching enter(String function, int count, List<Expression> resolved) {
    Kind kind =
        switch (function) {
          case "and" -> Kind.AND;
          case "or" -> Kind.OR;
          case "case", "if" -> Kind.CASE;
          case "case of" -> Kind.CASE_OF;
          case "coalesce", "nvl", "ifnull" -> Kind.COALESCE;
          case "nvl2" -> Kind.NOT_NULL_TEST;
          default -> Kind.OTHER;
        };
    calls.addLast(new Branching(kind, count, resolved));
    return calls.getLast();
  }

  /**
   * Returns whether the term is an operand of the same AND or OR, which will take in its operands.
   */
  public boolean isWithin(String connective) {
    Kind kind = calls.isEmpty() ? Kind.OTHER : calls.getLast().kind();
    return (kind == Kind.AND && connective.equals("and"))
        || (kind == Kind.OR && connective.equals("or"));
  }

  public void leave() {
    calls.removeLast();
  }

  /** Returns a condition that is true for every row that reaches the term. */
  public Expression condition() {
    List<Expression> tests = new ArrayList<>();
    for (Branching call : calls) {
      for (int at = 0; enabled && at < call.earlier().size(); at++) {
        tests.add(passing(call, at));
      }
    }
    // A volatile test would not come out the same again, nor is one of a lambda's parameter a test
    // of
    // the row. Either may guard those that follow it.
    return Expressions.and(
        tests.stream()
            .takeWhile(
                test -> !Expressions.isVolatile(test) && !Expressions.readsLambdaVariable(test))
            .toList());
  }

  /** Returns what an earlier argument must be for a row to go on to the next one. */
  private static Expression passing(Branching call, int at) {
    Expression argument = call.earlier().get(at);
    int next = call.earlier().size();
    return switch (call.kind()) {
      case AND -> is(argument, false, false);
      case OR -> is(argument, true, false);
      case CASE -> at % 2 == 0 ? is(argument, true, next == at + 1) : Literal.TRUE;
      case CASE_OF ->
          at % 2 == 1
              ? is(
                  Functions.call(Builtin.EQUAL, call.earlier().getFirst(), argument),
                  true,
                  next == at + 1)
              : Literal.TRUE;
      case COALESCE -> Functions.call(Builtin.IS_NULL, argument);
      case NOT_NULL_TEST ->
          at == 0
              ? Functions.call(next == 1 ? Builtin.IS_NOT_NULL : Builtin.IS_NULL, argument)
              : Literal.TRUE;
      case OTHER -> Literal.TRUE;
    };
  }

  /** Tests that a condition has a value, or that it has not. */
  private static Expression is(Expression condition, boolean value, boolean has) {
    if (!condition
        .type()
        .equals(DataTypes.BooleanType)) { // Its call will cast it, or refuse it and name the place.
      return Literal.TRUE;
    }
    Expression same = Functions.call(Builtin.NULL_SAFE_EQUAL, condition, Literal.of(value));
    return has ? same : Functions.call(Builtin.NOT, same);
  }
}
