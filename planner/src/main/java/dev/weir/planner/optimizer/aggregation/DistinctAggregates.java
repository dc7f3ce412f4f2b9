package dev.weir.planner.optimizer.aggregation;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.TwoPhases;
import java.util.List;

/**
 * Rewrites DISTINCT aggregates as two aggregations: the first groups by the arguments too, which
 * removes their duplicates, and the second applies the functions. {@link DistinctVariants} does
 * this where one set of arguments does not serve them all.
 */
public record DistinctAggregates(ColumnIds ids) {

  public LogicalPlan rewrite(LogicalPlan plan) {
    if (!(plan instanceof Aggregate aggregate)) {
      return plan;
    }
    List<List<Expression>> lists =
        aggregate.calls().stream()
            .filter(Aggregation::distinct)
            .map(Aggregation::arguments)
            .distinct()
            .toList();
    if (lists.isEmpty()) {
      return plan;
    }
    return lists.size() == 1
            && aggregate.calls().stream()
                .allMatch(call -> call.distinct() || TwoPhases.isExact(call))
        ? single(aggregate, lists.getFirst())
        : new DistinctVariants(aggregate, ids).plan();
  }

  /** The plain calls take two phases, which ride on the same two aggregations. */
  private LogicalPlan single(Aggregate aggregate, List<Expression> arguments) {
    Extension computed = new Extension(ids);
    List<ColumnRef> columns = arguments.stream().map(computed::column).toList();
    TwoPhases phases =
        new TwoPhases(Aggregations.keeping(aggregate, call -> !call.distinct()), false, ids);
    for (int at = 0; at < aggregate.calls().size(); at++) {
      Aggregation call = aggregate.calls().get(at);
      if (call.distinct()) {
        phases.addToSecond(Aggregations.plain(call, columns), aggregate.results().get(at));
      }
    }
    return phases.second(
        phases.first(
            computed.over(aggregate.input()),
            Plans.distinct(Plans.joined(aggregate.keys(), columns))));
  }
}
