package dev.weir.planner.optimizer.aggregation;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.window.WindowCall;
import dev.weir.expressions.window.WindowFrame;
import dev.weir.expressions.window.Windowing;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.LogicalPlan.Window;
import dev.weir.planner.logical.Plans;
import dev.weir.types.DataTypes;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** How a percentile is planned: an aggregation above a window that ranks each group by a value. */
record RankedGroups(Aggregate aggregate, Window ranks, ColumnRef value) {
  static Optional<RankedGroups> of(LogicalPlan plan) {
    return plan instanceof Aggregate aggregate
            && aggregate.input() instanceof Window ranks
            && ranks.order().size() == 1
            && ranks.order().getFirst().value() instanceof ColumnRef value
            && ranks.partition().stream().allMatch(ColumnRef.class::isInstance)
            && Plans.ids(ranks.partition()).equals(Plans.ids(aggregate.keys()))
            && ranks.calls().stream().allMatch(call -> isRank(call) || isCount(call, value))
        ? Optional.of(new RankedGroups(aggregate, ranks, value))
        : Optional.empty();
  }

  static boolean isRank(Windowing call) {
    return call.call() instanceof WindowCall.Ranking ranking
        && ranking.kind() == WindowCall.Ranking.Kind.ROWS_SO_FAR;
  }

  private static boolean isCount(Windowing call, ColumnRef value) {
    return call.call() instanceof WindowCall.Aggregate whole
        && whole.call().function() == Function.COUNT
        && whole.frame().equals(WindowFrame.WHOLE_PARTITION)
        && call.arguments().equals(value.nullable() ? List.of(value) : List.of());
  }

  /** Returns the aggregation with only the calls that pass a test. */
  Aggregate keeping(Predicate<Aggregation> test) {
    return Aggregations.keeping(aggregate, test);
  }

  /** Returns the window's calls for rows that each stand for several rows, and several values. */
  List<Windowing> weighted(Expression rows, Expression values) {
    WindowFrame soFar = new WindowFrame(new WindowFrame.Unbounded(), new WindowFrame.Rows(0));
    return ranks.calls().stream()
        .map(call -> isRank(call) ? sum(rows, soFar) : sum(values, WindowFrame.WHOLE_PARTITION))
        .toList();
  }

  private static Windowing sum(Expression weight, WindowFrame frame) {
    Aggregation sum = new Aggregation(Function.SUM, List.of(weight), false, DataTypes.LongType);
    return Windowing.aggregate(sum, sum.arguments(), frame, List.of());
  }
}
