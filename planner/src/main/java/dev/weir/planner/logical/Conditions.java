package dev.weir.planner.logical;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Nulls;
import dev.weir.expressions.function.registry.Functions;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What can be told from the form of a condition. */
public final class Conditions {
  private Conditions() {}

  /**
   * Returns whether a condition is an equality that a join may compute for all its rows, as a key.
   */
  public static boolean mayBeKey(Expression condition) {
    return Expressions.isHarmless(condition) && isEquality(condition);
  }

  /** Returns whether a condition is an equality whose two sides both read columns. */
  public static boolean isEquality(Expression condition) {
    return condition instanceof Call call
        && (call.is(Builtin.EQUAL) || call.is(Builtin.NULL_SAFE_EQUAL))
        && call.arguments().stream().allMatch(Plans::readsColumns);
  }

  /** The two columns of a plain equality. */
  public record Equality(ColumnRef first, ColumnRef second) {}

  public static @Nullable Equality equality(Expression condition) {
    return condition instanceof Call call
            && call.is(Builtin.EQUAL)
            && call.argument(0) instanceof ColumnRef first
            && call.argument(1) instanceof ColumnRef second
            && first.type().equals(second.type())
        ? new Equality(first, second)
        : null;
  }

  /** Returns the equalities, in which null equals null, of two lists of values. */
  public static List<Expression> same(
      List<? extends Expression> left, List<? extends Expression> right) {
    return IntStream.range(0, left.size())
        .mapToObj(at -> Functions.call("<=>", left.get(at), right.get(at)))
        .toList();
  }

  /** Returns the columns that cannot be null in a row for which a condition is true. */
  public static Set<Integer> notNull(Expression condition) {
    Set<Integer> ids = new HashSet<>();
    for (Expression conjunct : Expressions.conjuncts(condition)) {
      if (conjunct instanceof Call call && call.is(Builtin.OR)) {
        Set<Integer> inAll = notNull(call.argument(0));
        for (int at = 1; at < call.arguments().size() && !inAll.isEmpty(); at++) {
          inAll.retainAll(notNull(call.argument(at)));
        }
        ids.addAll(inAll);
      } else {
        addStrict(
            conjunct instanceof Call call && call.is(Builtin.IS_NOT_NULL)
                ? call.argument(0)
                : conjunct,
            ids);
      }
    }
    return ids;
  }

  /** Adds the columns whose being null makes a value null. */
  private static void addStrict(Expression value, Set<Integer> ids) {
    if (value instanceof ColumnRef column) {
      ids.add(column.index());
    } else if (value instanceof Call call && call.nulls() == Nulls.STRICT) {
      for (Expression argument : call.arguments()) {
        addStrict(argument, ids);
      }
    }
  }

  /**
   * Returns a condition that is true just when another has a given value. It has no NOT above an
   * AND or an OR, and none of the parts that only tell null from the other value.
   */
  public static Expression is(Expression condition, boolean wanted) {
    if (condition instanceof Literal literal) {
      return Literal.of(Objects.equals(literal.value(), wanted));
    }
    if (condition instanceof Call call && call.is(Builtin.NOT)) {
      return is(call.argument(0), !wanted);
    }
    if (condition instanceof Call call && (call.is(Builtin.AND) || call.is(Builtin.OR))) {
      List<Expression> parts = call.arguments().stream().map(part -> is(part, wanted)).toList();
      if (call.is(Builtin.AND) == wanted) {
        return parts.contains(Literal.FALSE) ? Literal.FALSE : Expressions.and(parts);
      }
      return parts.contains(Literal.TRUE) ? Literal.TRUE : Expressions.or(parts);
    }
    return wanted ? condition : Functions.call("not", condition);
  }

  public static Expression anyNull(List<? extends Expression> values) {
    return Expressions.or(values.stream().map(value -> Functions.call("isnull", value)).toList());
  }
}
