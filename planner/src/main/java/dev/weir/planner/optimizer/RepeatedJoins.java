package dev.weir.planner.optimizer;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expressions;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Computes a join once that several aggregations read, as when groups are compared with their
 * total. It must keep few of the rows that it reads, or holding them would cost more than it saves.
 */
final class RepeatedJoins {
  private static final int LEAST_REDUCTION = 8;

  private final Estimates estimates = new Estimates();
  private final Map<LogicalPlan, Integer> uses = new HashMap<>();
  private final Map<LogicalPlan, LogicalPlan.Shared> shared = new HashMap<>();

  private RepeatedJoins() {}

  static LogicalPlan share(LogicalPlan plan) {
    List<LogicalPlan> joins = new ArrayList<>();
    Plans.forEach(plan, step -> joinBelow(step).ifPresent(joins::add));
    if (joins.size() < 2) {
      return plan;
    }
    RepeatedJoins rule = new RepeatedJoins();
    joins.stream()
        .filter(rule::suits)
        .forEach(join -> rule.uses.merge(form(join), 1, Integer::sum));
    return rule.uses.isEmpty() ? plan : Plans.bottomUp(plan, rule::rewrite);
  }

  private static Optional<LogicalPlan> joinBelow(LogicalPlan step) {
    return step instanceof Aggregate aggregate
        ? Optional.of(belowComputed(aggregate.input())).filter(LogicalPlan.Join.class::isInstance)
        : Optional.empty();
  }

  private static LogicalPlan belowComputed(LogicalPlan plan) {
    return plan instanceof LogicalPlan.Extend extend ? belowComputed(extend.input()) : plan;
  }

  private boolean suits(LogicalPlan join) {
    double least =
        Math.max(EagerAggregation.LEAST_ROWS, LEAST_REDUCTION * estimates.of(join).rows());
    return !Plans.anyStep(join, step -> !isPlain(step))
        && Plans.anyStep(
            join, step -> step instanceof LogicalPlan.Scan && estimates.of(step).rows() >= least);
  }

  /** A prepared query's plan is left whole, so that it can keep its joins' tables. */
  private static boolean isPlain(LogicalPlan step) {
    return (step instanceof LogicalPlan.Scan
            || step instanceof LogicalPlan.Filter
            || step instanceof LogicalPlan.Extend
            || step instanceof LogicalPlan.Join)
        && Plans.expressions(step).stream()
            .noneMatch(value -> Expressions.isVolatile(value) || Expressions.hasParameter(value));
  }

  /** Returns a plan with its columns numbered as they come, so that copies of it are equal. */
  private static LogicalPlan form(LogicalPlan plan) {
    Map<Integer, Integer> numbers = new HashMap<>();
    return Plans.mapAll(
        plan,
        Rewrite.ofColumns(column ->
            column.withIndex(numbers.computeIfAbsent(column.index(), _ -> numbers.size()))));
  }

  private LogicalPlan rewrite(LogicalPlan step) {
    return joinBelow(step).filter(this::suits).isPresent()
        ? Plans.mapInputs(step, this::read)
        : step;
  }

  private LogicalPlan read(LogicalPlan plan) {
    if (plan instanceof LogicalPlan.Extend) {
      return Plans.mapInputs(plan, this::read);
    }
    LogicalPlan form = form(plan);
    if (uses.getOrDefault(form, 0) < 2) {
      return plan;
    }
    List<ColumnRef> columns = Plans.columns(plan);
    return new LogicalPlan.SharedScan(
        shared.computeIfAbsent(form, _ -> new LogicalPlan.Shared(plan, columns, new Object())),
        columns);
  }
}
