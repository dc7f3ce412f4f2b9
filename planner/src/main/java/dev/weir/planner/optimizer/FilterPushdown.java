package dev.weir.planner.optimizer;

import dev.weir.core.Planning;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Filter;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.optimizer.joins.OuterJoins;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves each condition as near to the data as it can go. One that can fail never overtakes an
 * earlier condition or a join that drops rows, so it raises no error for a row that the query would
 * not have shown it.
 */
record FilterPushdown(ConstantFolding folding) {

  LogicalPlan apply(LogicalPlan plan) {
    return push(plan, List.of());
  }

  /** Returns a plan with some conditions applied to its result, in order. */
  private LogicalPlan push(LogicalPlan plan, List<Expression> conditions) {
    Planning.step();
    return switch (plan) {
      // Which rows a sample keeps depends on which it sees.
      case Filter sample when Expressions.isVolatile(sample.condition()) && !conditions.isEmpty() ->
          Filter.of(push(sample, List.of()), conditions);
      case Filter filter -> {
        List<Expression> all = Inference.conjuncts(filter.condition());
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
        List<Expression> settled = open ? withConstants(extend, conditions) : conditions;
        yield settled.equals(conditions)
            ? through(extend, conditions, condition -> open && !Plans.readsAny(condition, added))
            : push(Filter.of(extend, settled), List.of());
      }
      case LogicalPlan.Generate generate -> {
        // Below, a condition would also see the rows that have no members.
        Set<Integer> added = Plans.ids(generate.columns());
        boolean open = !Expressions.isVolatile(generate.value());
        yield through(
            generate,
            conditions,
            condition ->
                open && Expressions.isHarmless(condition) && !Plans.readsAny(condition, added));
      }
      case LogicalPlan.Aggregate aggregate -> {
        Set<Integer> keys = Plans.ids(aggregate.keys());
        yield through(
            aggregate,
            conditions,
            condition -> !keys.isEmpty() && Plans.readsOnly(condition, keys));
      }
      case LogicalPlan.Window window -> {
        // Equal floating-point keys can differ in their sign, which a condition could tell.
        Set<Integer> keys =
            Plans.ids(
                window.partition().stream()
                    .filter(key -> key instanceof ColumnRef && !key.type().holdsFloats())
                    .toList());
        yield through(
            RankLimits.apply(window, conditions),
            conditions,
            condition -> Plans.readsOnly(condition, keys));
      }
      case LogicalPlan.Sort sort -> through(sort, conditions, _ -> sort.limit() == Long.MAX_VALUE);
      case LogicalPlan.Repartition _,
          LogicalPlan.Coalesce _,
          LogicalPlan.SortWithin _,
          LogicalPlan.Hint _ ->
          through((LogicalPlan.Unary) plan, conditions, _ -> true);
      case LogicalPlan.Unary other -> through(other, conditions, _ -> false);
      case LogicalPlan.Union union -> union(union, conditions);
      case LogicalPlan.Recursive _ -> Filter.of(plan, conditions);
      case LogicalPlan.Join join
          when join.left() instanceof LogicalPlan.Extend extend && goesFirst(join, extend) ->
          push(
              extend.withInput(join.withInputs(List.of(extend.input(), join.right()))), conditions);
      case LogicalPlan.Join join -> join(join, conditions);
      case LogicalPlan.Leaf leaf ->
          Filter.of(leaf, Ranges.merged(conditions).stream().filter(isNew()).toList());
    };
  }

  /** Returns some conditions with the columns that a step sets to constants filled in. */
  private List<Expression> withConstants(LogicalPlan.Extend extend, List<Expression> conditions) {
    Map<Integer, Expression> constants = new HashMap<>();
    for (int at = 0; at < extend.values().size() && !conditions.isEmpty(); at++) {
      if (extend.values().get(at) instanceof Literal constant) {
        constants.put(extend.columns().get(at).index(), constant);
      }
    }
    Rewrite filling = Rewrite.ofColumns(column -> constants.getOrDefault(column.index(), column));
    return constants.isEmpty()
        ? conditions
        : conditions.stream()
            .map(condition ->
                Expressions.isHarmless(condition) && Plans.readsAny(condition, constants.keySet())
                    ? folding.apply(Plans.held(filling.apply(condition)))
                    : condition)
            .toList();
  }

  /**
   * A join for a subquery only drops rows, as a filter does, and so goes before columns that can
   * fail.
   */
  private static boolean goesFirst(LogicalPlan.Join join, LogicalPlan.Extend extend) {
    LogicalPlan right = join.right();
    while (right instanceof LogicalPlan.Extend above) {
      right = above.input();
    }
    boolean onlyDrops =
        join.type() == JoinType.LEFT_SEMI
            || join.type() == JoinType.LEFT_ANTI
            || (join.type() == JoinType.INNER
                && right instanceof LogicalPlan.Aggregate total
                && total.keys().isEmpty());
    return onlyDrops
        && Plans.mayFail(extend)
        && !extend.isVolatile()
        && !Plans.readsAny(join.condition(), Plans.ids(extend.columns()));
  }

  /** Inference can arrive at a condition that is there already. */
  private static Predicate<Expression> isNew() {
    Set<Expression> seen = new HashSet<>();
    return condition -> Expressions.isVolatile(condition) || seen.add(condition);
  }

  private LogicalPlan through(
      LogicalPlan.Unary plan, List<Expression> conditions, Predicate<Expression> allowed) {
    List<Expression> staying = new ArrayList<>(conditions);
    List<Expression> moving = take(staying, allowed, true);
    moving.addAll(Inference.fromBranches(staying, allowed));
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
      Planning.step();
      boolean safe = Expressions.isHarmless(condition) || (sameRows && staying.isEmpty());
      (safe && !Expressions.isVolatile(condition) && allowed.test(condition) ? moving : staying)
          .add(condition);
    }
    conditions.clear();
    conditions.addAll(staying);
    return moving;
  }

  private LogicalPlan union(LogicalPlan.Union union, List<Expression> conditions) {
    List<Expression> staying = new ArrayList<>(conditions);
    // A copy for each input must not make the plan's size a product.
    boolean small = union.inputs().size() * Expressions.size(Expressions.and(conditions)) < 100_000;
    List<Expression> moving = take(staying, _ -> small, true);

    List<LogicalPlan> inputs = new ArrayList<>();
    for (LogicalPlan input : union.inputs()) {
      List<Expression> values = union.values().get(inputs.size());
      moving.forEach(Plans::held);
      List<Expression> own =
          moving.isEmpty() ? moving : Rewrite.replacing(union.columns(), values).all(moving);
      inputs.add(
          own.stream().allMatch(Expressions::isHarmless)
              ? apply(Filter.of(input, folding.all(own)))
              : push(input, own));
    }
    return Filter.of(union.withInputs(inputs), staying);
  }

  private LogicalPlan join(LogicalPlan.Join join, List<Expression> conditions) {
    Set<Integer> rightIds = Plans.addIds(Plans.made(join), Plans.columnIds(join.right()));
    Predicate<Expression> onlyLeft = condition -> !Plans.readsAny(condition, rightIds);
    Predicate<Expression> onlyRight = condition -> Plans.readsOnly(condition, rightIds);
    JoinType type =
        OuterJoins.isOuter(join)
            ? OuterJoins.narrowed(
                join.type(), Conditions.notNull(Expressions.and(conditions)), rightIds)
            : join.type();
    List<Expression> above = new ArrayList<>(conditions);
    List<Expression> within = Inference.conjuncts(join.condition());
    List<Expression> left = new ArrayList<>();
    List<Expression> right = new ArrayList<>();
    if (type == JoinType.INNER) {
      within.addAll(take(above, _ -> true, true));
    }
    // The join's own condition may drop rows only from a side whose unmatched rows are not given.
    boolean dropsLeft =
        type == JoinType.INNER || type == JoinType.RIGHT_OUTER || type == JoinType.LEFT_SEMI;
    if (dropsLeft) {
      left.addAll(take(within, onlyLeft, false));
    }
    if (!Plans.padsLeft(type)) {
      right.addAll(take(within, onlyRight, false));
      left.addAll(take(above, onlyLeft, type == JoinType.LEFT_OUTER));
    } else if (type == JoinType.RIGHT_OUTER) {
      right.addAll(take(above, onlyRight, true));
    }
    List<Expression> known =
        Inference.addKnown(
            join.right(), Inference.addKnown(join.left(), Plans.joined(left, right)));
    if (dropsLeft) {
      left.addAll(Inference.fromBranches(within, onlyLeft));
      left.addAll(Inference.acrossKeys(within, known, onlyLeft));
    }
    if (!Plans.padsLeft(type)) {
      right.addAll(Inference.fromBranches(within, onlyRight));
      right.addAll(Inference.acrossKeys(within, known, onlyRight));
    }
    return Filter.of(
        new LogicalPlan.Join(
            push(join.left(), left),
            push(join.right(), right),
            type,
            Expressions.and(within),
            join.mark()),
        above);
  }
}
