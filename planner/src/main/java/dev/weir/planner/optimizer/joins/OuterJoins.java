package dev.weir.planner.optimizer.joins;

import dev.weir.expressions.Expressions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.Plans;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;

/** Stops an outer join from padding rows with nulls if a later join would drop them. */
public final class OuterJoins {
  private boolean changed;

  private OuterJoins() {}

  /** Returns nothing if no join changes. */
  public static Optional<LogicalPlan> narrow(LogicalPlan plan) {
    if (!Plans.anyStep(plan, OuterJoins::isOuter)) {
      return Optional.empty();
    }
    OuterJoins rule = new OuterJoins();
    LogicalPlan narrowed = rule.rewrite(plan, Set.of());
    return rule.changed ? Optional.of(narrowed) : Optional.empty();
  }

  public static boolean isOuter(LogicalPlan step) {
    return step instanceof Join join
        && (Plans.padsLeft(join.type()) || Plans.padsRight(join.type()));
  }

  /**
   * Returns the type of an outer join that gives the same rows among those with no null in some
   * columns of its result.
   */
  public static JoinType narrowed(JoinType type, Set<Integer> notNull, Set<Integer> rightIds) {
    boolean padsRight = Plans.padsRight(type) && Collections.disjoint(rightIds, notNull);
    if (Plans.padsLeft(type) && rightIds.containsAll(notNull)) {
      return padsRight ? JoinType.FULL_OUTER : JoinType.RIGHT_OUTER;
    }
    return padsRight ? JoinType.LEFT_OUTER : JoinType.INNER;
  }

  /** Takes the columns in which a null makes a row of no use to the joins above. */
  private LogicalPlan rewrite(LogicalPlan plan, Set<Integer> notNull) {
    boolean rowWise =
        (plan instanceof Join
                || plan instanceof LogicalPlan.Filter
                || plan instanceof LogicalPlan.Extend)
            && Plans.expressions(plan).stream().noneMatch(Expressions::isVolatile);
    if (!rowWise || !(plan instanceof Join join)) {
      return Plans.mapInputs(plan, input -> rewrite(input, rowWise ? notNull : Set.of()));
    }
    JoinType type = join.type();
    if (isOuter(join) && !notNull.isEmpty()) {
      Set<Integer> own = Plans.columnIds(join);
      own.retainAll(notNull);
      type = narrowed(type, own, Plans.columnIds(join.right()));
      changed |= type != join.type();
    }
    Set<Integer> matched = Conditions.notNull(join.condition());
    matched.addAll(notNull);
    boolean dropsLeft =
        type == JoinType.INNER || type == JoinType.RIGHT_OUTER || type == JoinType.LEFT_SEMI;
    return new Join(
        rewrite(join.left(), dropsLeft ? matched : notNull),
        rewrite(join.right(), Plans.padsLeft(type) ? notNull : matched),
        type,
        join.condition(),
        join.mark());
  }
}
