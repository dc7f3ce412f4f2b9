package dev.weir.planner.optimizer.joins;

import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.relation.JoinHint;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.Equalities;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Filter;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes join keys of equalities that can fail, such as {@code CAST(a.text AS INT) = b.id}. A key is
 * computed for every row of its side, but only a row that earlier conditions keep may raise an
 * error.
 *
 * <p>If those conditions read that side alone, the key is computed under them. If they read both
 * sides, or are joins that may be reordered, the key is null where it would fail, and a separate
 * check looks for a failing row that they keep.
 */
public final class FallibleKeys {
  private final ColumnIds ids;
  private boolean changed;

  private FallibleKeys(ColumnIds ids) {
    this.ids = ids;
  }

  /** Returns nothing if the plan has no such equality. */
  public static Optional<LogicalPlan> apply(LogicalPlan plan, ColumnIds ids) {
    FallibleKeys rule = new FallibleKeys(ids);
    LogicalPlan rewritten = rule.checked(plan);
    return rule.changed ? Optional.of(rewritten) : Optional.empty();
  }

  /**
   * Rewrites a tree of joins and filters, with its checks on top, where they hinder no reordering.
   */
  private LogicalPlan checked(LogicalPlan top) {
    List<LogicalPlan> checks = new ArrayList<>();
    LogicalPlan plan = rewrite(top, checks);
    for (LogicalPlan check : checks) {
      // A check raises an error or has no rows. As the build side, it runs before the joins do.
      LogicalPlan first =
          new LogicalPlan.Hint(new LogicalPlan.Limit(check, 0, 1), JoinHint.BROADCAST);
      plan = new Join(plan, first, JoinType.LEFT_ANTI, Literal.TRUE);
    }
    return plan;
  }

  private LogicalPlan rewrite(LogicalPlan written, List<LogicalPlan> checks) {
    if (!(written instanceof Join || written instanceof Filter)) {
      return Plans.mapInputs(written, this::checked);
    }
    LogicalPlan plan = Plans.mapInputs(written, input -> rewrite(input, checks));
    Expression condition =
        plan instanceof Join join ? join.condition() : ((Filter) plan).condition();
    if (!Expressions.mayFail(condition)) {
      return plan;
    }
    List<LogicalPlan> inputs = new ArrayList<>(plan.inputs());
    List<Expression> done = new ArrayList<>();
    for (Expression conjunct : Expressions.conjuncts(condition)) {
      LogicalPlan pairs =
          inputs.size() == 1 ? inputs.getFirst() : Join.cross(inputs.getFirst(), inputs.getLast());
      if (conjunct instanceof Call equality
          && Expressions.mayFail(equality)
          && !Expressions.isVolatile(equality)
          && Conditions.isEquality(equality)
          && links(equality, pairs)) {
        changed = true;
        List<Expression> earlier = List.copyOf(done);
        boolean ownKey =
            inputs.size() == 2
                && !Equalities.written(equality, Plans.columnIds(inputs.getLast()))
                    .keys()
                    .isEmpty();
        done.add(
            Expressions.mapArguments(
                equality,
                value -> {
                  Expression key =
                      !Expressions.mayFail(value)
                          ? value
                          : ownKey
                              ? computed(value, earlier, inputs, JoinGraph.isMovable(plan))
                              : null;
                  return key != null
                      ? key
                      : deferred(value, equality, Filter.of(pairs, earlier), checks);
                }));
      } else {
        done.add(conjunct);
      }
    }
    return plan instanceof Join join
        ? new Join(
            inputs.getFirst(), inputs.getLast(), join.type(), Expressions.and(done), join.mark())
        : Filter.of(inputs.getFirst(), done);
  }

  /** Returns whether an equality compares different inputs of some inner join in a plan. */
  private static boolean links(Call equality, LogicalPlan plan) {
    if (plan instanceof Join join) {
      List<LogicalPlan> read =
          join.inputs().stream()
              .filter(side -> Plans.readsAny(equality, Plans.columnIds(side)))
              .toList();
      return read.size() == 1
          ? links(equality, read.getFirst())
          : read.size() == 2
              && join.type() == JoinType.INNER
              && !Plans.anyStep(join, step -> makesForBoth(step, equality));
    }
    return plan instanceof LogicalPlan.Unary unary
        && !Plans.readsAny(equality, Plans.ids(Plans.made(plan)))
        && links(equality, unary.input());
  }

  private static boolean makesForBoth(LogicalPlan step, Call equality) {
    Set<Integer> made = Plans.ids(Plans.made(step));
    return equality.arguments().stream().allMatch(value -> Plans.readsAny(value, made));
  }

  /**
   * Adds a key to the side that it reads, computed under the earlier conditions on that side's
   * rows. Returns null if that cannot be done, or if it would keep the join from being reordered
   * with those on that side.
   */
  private @Nullable Expression computed(
      Expression value, List<Expression> earlier, List<LogicalPlan> sides, boolean movable) {
    int side = Plans.readsAny(value, Plans.columnIds(sides.getFirst())) ? 0 : 1;
    Set<Integer> own = Plans.columnIds(sides.get(side));
    List<Expression> guards =
        earlier.stream()
            .filter(test -> Plans.readsAny(test, own) || !Plans.readsColumns(test))
            .toList();
    if ((movable && hasMovableJoins(sides.get(side)))
        || !guards.stream()
            .allMatch(test -> Plans.readsOnly(test, own) && !Expressions.isVolatile(test))) {
      return null;
    }
    ColumnRef key = ids.columnFor(value).asNullable();
    sides.set(
        side,
        new LogicalPlan.Extend(
            sides.get(side),
            List.of(key),
            List.of(Aggregates.when(Expressions.and(guards), value))));
    return key;
  }

  private static boolean hasMovableJoins(LogicalPlan side) {
    return side instanceof Filter filter
        ? hasMovableJoins(filter.input())
        : JoinGraph.isMovable(side);
  }

  /**
   * Returns a key that cannot fail, and adds the check that raises its error.
   *
   * @param reaching the rows that reach the equality
   */
  private Expression deferred(
      Expression value, Call equality, LogicalPlan reaching, List<LogicalPlan> checks) {
    if (Plans.anyStep(reaching, LogicalPlan.MapPartitions.class::isInstance)) {
      // A caller's function must not see a partition twice, so the equality stays a test of pairs.
      return value;
    }
    LogicalPlan check =
        Filter.of(
            withoutUnread(reaching, Plans.ids(List.of(equality))),
            List.of(Control.fails(value), equality));
    checks.add(Plans.mapAll(check, Plans.renumbering(check, ids)));
    return Control.orNull(value);
  }

  /**
   * Leaves out the left outer joins whose right sides nothing reads, since a check asks only
   * whether a row exists. Each check of a chain would else copy all the joins before it.
   */
  private static LogicalPlan withoutUnread(LogicalPlan plan, Set<Integer> read) {
    if (plan instanceof Join join
        && join.type() == JoinType.LEFT_OUTER
        && Collections.disjoint(read, Plans.columnIds(join.right()))) {
      return withoutUnread(join.left(), read);
    }
    if (!(plan instanceof Join || plan instanceof Filter)) {
      return plan;
    }
    Plans.addIds(Plans.expressions(plan), read);
    return Plans.mapInputs(plan, input -> withoutUnread(input, read));
  }
}
