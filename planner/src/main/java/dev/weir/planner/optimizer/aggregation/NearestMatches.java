package dev.weir.planner.optimizer.aggregation;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.expressions.window.WindowCall;
import dev.weir.expressions.window.Windowing;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Equalities;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.LogicalPlan.Order;
import dev.weir.planner.logical.LogicalPlan.Window;
import dev.weir.planner.logical.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Joins each row to just its nearest match where no other could come first, as in {@code WHERE
 * p.time <= e.time ORDER BY p.time DESC LIMIT 1}. An inner row is the nearest if it matches and the
 * next one does not, which makes the join one on intervals.
 */
public record NearestMatches(ColumnIds ids, Estimates estimates) {
  public LogicalPlan rewrite(LogicalPlan plan) {
    if (plan instanceof Window first
        && first.rankLimit() == 1
        && !first.order().isEmpty()
        && first.calls().stream().allMatch(NearestMatches::isRowNumber)) {
      for (InequalityJoin join : InequalityJoin.below(first, estimates)) {
        if (prefersNearest(first, join)) {
          LogicalPlan nearest = nearest(join, first.order());
          return first.withInput(
              first.input() instanceof LogicalPlan.Extend computed
                  ? computed.withInput(nearest)
                  : nearest);
        }
      }
    }
    return plan;
  }

  private static boolean isRowNumber(Windowing call) {
    return call.call() instanceof WindowCall.Ranking ranking
        && ranking.kind() == WindowCall.Ranking.Kind.ROW_NUMBER;
  }

  /**
   * All of an outer row's pairs must be in one partition, in an order that their inner rows decide.
   */
  private static boolean prefersNearest(Window first, InequalityJoin join) {
    Set<Integer> outerIds = Plans.columnIds(join.outer());
    Set<Integer> innerIds = Plans.columnIds(join.inner());
    Order leading = first.order().getFirst();
    return leading.value().equals(join.innerValue())
        && leading.descending() == join.less()
        && first.partition().stream()
            .allMatch(key -> Plans.readsOnly(key, outerIds) && !Expressions.isVolatile(key))
        && first.order().stream()
            .allMatch(key ->
                Plans.readsOnly(key.value(), innerIds) && Expressions.isHarmless(key.value()));
  }

  private LogicalPlan nearest(InequalityJoin join, List<Order> order) {
    Expression value = join.innerValue();
    String sql = "lag(" + SqlText.brief(value) + ")";
    ColumnRef nearer = ids.column(sql, value.type(), true);
    Windowing previous =
        new Windowing(
            new WindowCall.Offset(0, -1, -1, false, sql), List.of(value), value.type(), true);
    LogicalPlan intervals =
        new Window(
            join.matchable(),
            join.equal().values(false),
            order,
            List.of(nearer),
            List.of(previous),
            Long.MAX_VALUE);
    List<Expression> conditions = new ArrayList<>();
    for (Equalities.Key key : join.equal().keys()) {
      conditions.add(
          Functions.call(
              key.nullsMatch() ? Builtin.NULL_SAFE_EQUAL : Builtin.EQUAL, key.left(), key.right()));
    }
    conditions.add(join.matches(value));
    conditions.add(
        Expressions.or(List.of(Functions.call(Builtin.IS_NULL, nearer), join.misses(nearer))));
    return new Join(
        join.outer(),
        intervals,
        join.padded() ? JoinType.LEFT_OUTER : JoinType.INNER,
        Expressions.and(conditions));
  }
}
