package dev.weir.planner.optimizer;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Filter;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves each condition as near to the data as it can go. One that can fail never overtakes an
 * earlier condition or a join that drops rows, so it raises no error for a row that the query would
 * not have shown it. An equality between columns is the exception, since a join needs it as a key.
 */
final class FilterPushdown {
  private FilterPushdown() {}

  static LogicalPlan apply(LogicalPlan plan) {
    return push(plan, List.of());
  }

  /** Returns a plan with some conditions applied to its result, in order. */
  private static LogicalPlan push(LogicalPlan plan, List<Expression> conditions) {
    return switch (plan) {
      case Filter filter -> {
        List<Expression> all = new ArrayList<>(Expressions.conjuncts(filter.condition()));
        all.addAll(conditions);
        boolean empty = all.stream().anyMatch(Literal.class::isInstance);
        // Once folded, a constant among the conjuncts is false or null.
        yield empty
            ? new LogicalPlan.Limit(apply(filter.input()), 0, 0)
            : push(filter.input(), all);
      }
      case LogicalPlan.Extend extend -> {
        Set<Integer> added = conditions.isEmpty() ? Set.of() : Plans.ids(extend.columns());
        boolean open = !extend.isVolatile();
        yield through(extend, conditions, condition -> open && !Plans.readsAny(condition, added));
      }
      case LogicalPlan.Aggregate aggregate -> {
        Set<Integer> keys = Plans.ids(aggregate.keys());
        yield through(
            aggregate,
            conditions,
            condition -> !keys.isEmpty() && Plans.readsOnly(condition, keys));
      }
      case LogicalPlan.Sort sort -> through(sort, conditions, _ -> sort.limit() == Long.MAX_VALUE);
      case LogicalPlan.Repartition deal -> through(deal, conditions, _ -> !deal.keys().isEmpty());
      case LogicalPlan.Broadcast hint -> through(hint, conditions, _ -> true);
      case LogicalPlan.Unary other -> through(other, conditions, _ -> false);
      case LogicalPlan.Union union -> union(union, conditions);
      case LogicalPlan.Join join -> join(join, conditions);
      case LogicalPlan.Leaf leaf -> Filter.of(leaf, conditions);
    };
  }

  private static LogicalPlan through(
      LogicalPlan.Unary plan, List<Expression> conditions, Predicate<Expression> allowed) {
    List<Expression> staying = new ArrayList<>(conditions);
    List<Expression> moving = take(staying, allowed, true);
    return Filter.of(plan.withInput(push(plan.input(), moving)), staying);
  }

  /**
   * Removes and returns the conditions that may move down.
   *
   * @param sameRows whether they will see no value below that they would not see above
   */
  private static List<Expression> take(
      List<Expression> conditions, Predicate<Expression> allowed, boolean sameRows) {
    List<Expression> moving = new ArrayList<>();
    List<Expression> staying = new ArrayList<>();
    for (Expression condition : conditions) {
      boolean safe =
          Expressions.isHarmless(condition)
              || (sameRows && staying.isEmpty())
              || (!sameRows && mayBeKey(condition));
      (safe && !Expressions.isVolatile(condition) && allowed.test(condition) ? moving : staying)
          .add(condition);
    }
    conditions.clear();
    conditions.addAll(staying);
    return moving;
  }

  private static boolean mayBeKey(Expression condition) {
    return condition instanceof Call call
        && (call.is("=") || call.is("<=>"))
        && call.arguments().stream().allMatch(Plans::readsColumns);
  }

  private static LogicalPlan union(LogicalPlan.Union union, List<Expression> conditions) {
    List<Expression> staying = new ArrayList<>(conditions);
    // A copy for each input must not make the plan's size a product.
    boolean small = union.inputs().size() * Expressions.size(Expressions.and(conditions)) < 100_000;
    List<Expression> moving = take(staying, _ -> small, true);
    Map<Integer, Integer> positions = new HashMap<>();
    union.columns().forEach(column -> positions.put(column.index(), positions.size()));
    List<LogicalPlan> inputs = new ArrayList<>();
    for (LogicalPlan input : union.inputs()) {
      List<Expression> values = union.values().get(inputs.size());
      Rewrite own =
          condition ->
              Expressions.replaceColumns(
                  condition,
                  column -> values.get(Objects.requireNonNull(positions.get(column.index()))));
      inputs.add(push(input, own.all(moving)));
    }
    return Filter.of(union.withInputs(inputs), staying);
  }

  private static LogicalPlan join(LogicalPlan.Join join, List<Expression> conditions) {
    Set<Integer> rightIds = Plans.columnIds(join.right());
    Predicate<Expression> onlyLeft = condition -> !Plans.readsAny(condition, rightIds);
    Predicate<Expression> onlyRight = condition -> Plans.readsOnly(condition, rightIds);
    JoinType type = OuterJoins.narrow(join.type(), conditions, rightIds);
    List<Expression> above = new ArrayList<>(conditions);
    List<Expression> within = new ArrayList<>(Expressions.conjuncts(join.condition()));
    List<Expression> left = new ArrayList<>();
    List<Expression> right = new ArrayList<>();
    if (type == JoinType.INNER) {
      within.addAll(take(above, _ -> true, true));
    }
    // The join's own condition may drop rows only from a side whose unmatched rows are not given.
    if (type == JoinType.INNER || type == JoinType.RIGHT_OUTER || type == JoinType.LEFT_SEMI) {
      left.addAll(take(within, onlyLeft, false));
    }
    if (!Plans.padsLeft(type)) {
      right.addAll(take(within, onlyRight, false));
      left.addAll(take(above, onlyLeft, type == JoinType.LEFT_OUTER));
    } else if (type == JoinType.RIGHT_OUTER) {
      right.addAll(take(above, onlyRight, true));
    }
    return Filter.of(
        new LogicalPlan.Join(
            push(join.left(), left), push(join.right(), right), type, Expressions.and(within)),
        above);
  }
}
