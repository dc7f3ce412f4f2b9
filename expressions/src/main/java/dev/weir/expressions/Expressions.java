package dev.weir.expressions;

import dev.weir.core.Planning;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Walks and rewrites expressions. */
public final class Expressions {
  /** The heap that a column, constant or call takes, in all the versions that planning keeps. */
  static final int PART_BYTES = 160;

  private Expressions() {}

  /**
   * Returns about how much heap an expression takes once its shared parts are written out, as
   * rewriting it or showing it does.
   */
  public static long heapBytes(Expression expression) {
    return switch (expression) {
      case Call call -> call.heapBytes();
      case ColumnRef column -> PART_BYTES + 2L * column.name().length();
      case Literal literal ->
          PART_BYTES
              + switch (literal.value()) {
                case String text -> heapBytes(literal.type(), text.length());
                case byte[] bytes -> heapBytes(literal.type(), bytes.length);
                case NestedValue nested -> heapBytes(literal.type(), Values.bytes(nested).length);
                case null, default -> 0;
              };
      case Parameter _, Variable _, LambdaVariable _ -> PART_BYTES;
    };
  }

  /** Returns the heap to allow for a constant of some length. A nested one's members get boxed. */
  public static long heapBytes(DataType type, long length) {
    return (type.kind().isNested() ? 8 : 2) * length;
  }

  /** Adds the index of every column that an expression reads. */
  public static BitSet addColumns(Expression expression, BitSet into) {
    Planning.step();
    if (expression instanceof ColumnRef column) {
      into.set(column.index());
    } else if (expression instanceof Call call) {
      for (Expression argument : call.arguments()) {
        addColumns(argument, into);
      }
    }
    return into;
  }

  public static BitSet columns(Expression expression) {
    return addColumns(expression, new BitSet());
  }

  /** Returns whether an expression or any part of it passes a test. */
  public static boolean contains(Expression expression, Predicate<Expression> test) {
    Planning.step();
    if (test.test(expression)) {
      return true;
    }
    if (expression instanceof Call call) {
      for (Expression argument : call.arguments()) {
        if (contains(argument, test)) {
          return true;
        }
      }
    }
    return false;
  }

  public static boolean isVolatile(Expression expression) {
    return expression instanceof Call call && call.isVolatile();
  }

  /** Returns whether some row could make an expression raise an error. */
  public static boolean mayFail(Expression expression) {
    return expression instanceof Call call && call.mayFail();
  }

  /** Returns whether an expression can be computed for any row at any time with no harm. */
  public static boolean isHarmless(Expression expression) {
    return !mayFail(expression) && !isVolatile(expression);
  }

  /** Returns whether the value is known before any row is read or parameter given. */
  public static boolean isConstant(Expression expression) {
    return !contains(
            expression,
            part ->
                part instanceof ColumnRef || part instanceof Parameter || part instanceof Variable)
        && !isVolatile(expression)
        && !readsLambdaVariable(expression);
  }

  /** Returns the number of columns, constants and calls in an expression. */
  public static long size(Expression expression) {
    Planning.step();
    long size = 1;
    if (expression instanceof Call call) {
      for (Expression argument : call.arguments()) {
        size += size(argument);
      }
    }
    return size;
  }

  /** Puts another expression of the same type in place of each column. */
  public static Expression replaceColumns(
      Expression expression, Function<ColumnRef, ? extends Expression> replacement) {
    return switch (expression) {
      case ColumnRef column -> replacement.apply(column);
      case Call call -> mapArguments(call, argument -> replaceColumns(argument, replacement));
      case Literal _, Parameter _, Variable _, LambdaVariable _ -> expression;
    };
  }

  /** Puts another expression in place of each variable that no call within this one computes. */
  public static Expression replaceVariables(
      Expression expression, Function<Variable, ? extends Expression> replacement) {
    return switch (expression) {
      case Variable variable -> replacement.apply(variable);
      case Call call -> {
        List<Expression> arguments = new ArrayList<>(call.arguments());
        for (int at = 0; at < arguments.size() - (call.is(Builtin.LET) ? 1 : 0); at++) {
          arguments.set(at, replaceVariables(arguments.get(at), replacement));
        }
        yield call.withArguments(arguments);
      }
      case Literal _, Parameter _, ColumnRef _, LambdaVariable _ -> expression;
    };
  }

  /** Puts another expression in place of each parameter of a lambda that lies around this one. */
  public static Expression replaceLambdaVariables(
      Expression expression, Function<LambdaVariable, ? extends Expression> replacement) {
    return switch (expression) {
      case LambdaVariable variable -> replacement.apply(variable);
      case Call lambda when lambda.is(Builtin.LAMBDA) -> {
        int own = ((LambdaVariable) lambda.argument(1)).level();
        yield mapArguments(
            lambda,
            part ->
                replaceLambdaVariables(
                    part,
                    variable -> variable.level() == own ? variable : replacement.apply(variable)));
      }
      case Call call -> mapArguments(call, part -> replaceLambdaVariables(part, replacement));
      case Literal _, Parameter _, ColumnRef _, Variable _ -> expression;
    };
  }

  /** Returns whether an expression means nothing outside the lambda that it stands in. */
  public static boolean readsLambdaVariable(Expression expression) {
    List<LambdaVariable> free = new ArrayList<>();
    if (contains(expression, LambdaVariable.class::isInstance)) {
      var _ =
          replaceLambdaVariables(
              expression,
              variable -> {
                free.add(variable);
                return variable;
              });
    }
    return !free.isEmpty();
  }

  /** Rewrites each argument, keeping its type. */
  public static Call mapArguments(Call call, UnaryOperator<Expression> rewrite) {
    List<Expression> arguments = new ArrayList<>(call.arguments().size());
    for (Expression argument : call.arguments()) {
      arguments.add(rewrite.apply(argument));
    }
    return call.withArguments(arguments);
  }

  /** Returns the conditions that must all be true for this one to be. */
  public static List<Expression> conjuncts(Expression condition) {
    if (condition instanceof Call call && call.is(Builtin.AND)) {
      return call.arguments();
    }
    return condition.equals(Literal.TRUE) ? List.of() : List.of(condition);
  }

  public static Expression and(List<Expression> conditions) {
    return connect(Builtin.AND, conditions, Literal.TRUE);
  }

  public static Expression or(List<Expression> conditions) {
    return connect(Builtin.OR, conditions, Literal.FALSE);
  }

  public static boolean hasParameter(Expression expression) {
    return contains(expression, Parameter.class::isInstance);
  }

  private static Expression connect(Builtin connective, List<Expression> conditions, Literal none) {
    List<Expression> flat = new ArrayList<>();
    for (Expression condition : conditions) {
      Planning.step();
      if (condition instanceof Call call && call.is(connective)) {
        flat.addAll(call.arguments());
      } else if (!condition.equals(none)) {
        flat.add(condition);
      }
    }
    if (flat.size() <= 1) {
      return flat.isEmpty() ? none : flat.getFirst();
    }
    return Call.of(connective, flat, DataTypes.BooleanType);
  }
}
