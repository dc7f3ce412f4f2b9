package dev.weir.planner.optimizer.aggregation;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.Equalities;
import dev.weir.planner.logical.Inequality;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Sides;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A join on any equalities and one inequality, seen from one side, the outer.
 *
 * @param padded whether an outer row that has no match is kept
 * @param equal the equalities, with the inner side as the right
 * @param less whether an inner row matches if its value is less than the outer one, and not greater
 */
record InequalityJoin(
    LogicalPlan outer,
    LogicalPlan inner,
    boolean padded,
    Equalities equal,
    Expression outerValue,
    Expression innerValue,
    boolean less,
    boolean strict) {
  /** Sorting a row costs about as much as making this many pairs. */
  private static final int LEAST_PAIRS_EACH = 8;

  /**
   * Returns the ways to see the join below a step, or below its computed columns, if sorting both
   * sides would cost less than its pairs.
   */
  static List<InequalityJoin> below(LogicalPlan.Unary step, Estimates estimates) {
    LogicalPlan input =
        step.input() instanceof LogicalPlan.Extend extend && !extend.isVolatile()
            ? extend.input()
            : step.input();
    if (!(input instanceof Join join)
        || (join.type() != JoinType.INNER && join.type() != JoinType.LEFT_OUTER)) {
      return List.of();
    }
    double pairs = estimates.of(join).rows();
    if (pairs < EagerAggregation.LEAST_ROWS
        || pairs
            < LEAST_PAIRS_EACH
                * (estimates.of(join.left()).rows() + estimates.of(join.right()).rows())) {
      return List.of();
    }
    return Stream.concat(
            of(join, true).stream(),
            join.type() == JoinType.INNER ? of(join, false).stream() : Stream.empty())
        .toList();
  }

  private static Optional<InequalityJoin> of(Join join, boolean outerIsLeft) {
    LogicalPlan inner = outerIsLeft ? join.right() : join.left();
    Set<Integer> innerIds = Plans.columnIds(inner);
    Equalities parts = Equalities.of(join.condition(), innerIds);
    List<Inequality> found =
        parts.residual().size() == 1 && Expressions.isHarmless(parts.residual().getFirst())
            ? Inequality.of(parts.residual().getFirst())
            : List.of();
    Sides sides = new Sides(innerIds);
    if (found.size() != 1
        || !sides.areOpposite(found.getFirst().lesser(), found.getFirst().greater())) {
      return Optional.empty();
    }
    Inequality test = found.getFirst();
    boolean less = sides.isOn(test.lesser(), false);
    return Optional.of(
        new InequalityJoin(
            outerIsLeft ? join.left() : join.right(),
            inner,
            join.type() == JoinType.LEFT_OUTER,
            parts,
            less ? test.greater() : test.lesser(),
            less ? test.lesser() : test.greater(),
            less,
            test.strict()));
  }

  /** Returns the inner side without the rows whose nulls can match nothing. */
  LogicalPlan matchable() {
    return LogicalPlan.Filter.of(
        inner,
        Stream.concat(
                Stream.of(innerValue),
                equal.keys().stream().filter(key -> !key.nullsMatch()).map(Equalities.Key::right))
            .map(value -> Functions.call(Builtin.IS_NOT_NULL, value))
            .toList());
  }

  /** Returns the inequality for an inner value. */
  Expression matches(Expression value) {
    return precedes(value, outerValue, strict);
  }

  /** Returns its opposite. */
  Expression misses(Expression value) {
    return precedes(outerValue, value, !strict);
  }

  private Expression precedes(Expression first, Expression second, boolean strictly) {
    return new Inequality(less ? first : second, less ? second : first, strictly).condition();
  }
}
