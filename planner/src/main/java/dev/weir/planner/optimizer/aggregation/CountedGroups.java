package dev.weir.planner.optimizer.aggregation;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.window.WindowCall;
import dev.weir.expressions.window.WindowFrame;
import dev.weir.expressions.window.Windowing;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.types.DataTypes;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Groups rows, in place of sorting them, where a window only counts its partitions for an
 * aggregation that cannot tell their rows apart. A mode is planned so.
 */
public final class CountedGroups {
  private static final Set<Function> IGNORE_REPEATS =
      Set.of(Function.MIN, Function.MAX, Function.MIN_BY, Function.MAX_BY);

  private CountedGroups() {}

  public static LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof LogicalPlan.Aggregate above
        && above.input() instanceof LogicalPlan.Window window
        && window.order().isEmpty()
        && !window.partition().isEmpty()
        && window.partition().stream().allMatch(ColumnRef.class::isInstance)
        && window.calls().stream().allMatch(CountedGroups::countsPartition)
        && above.calls().stream().allMatch(call -> IGNORE_REPEATS.contains(call.function())))) {
      return plan;
    }
    Set<Integer> given =
        Plans.ids(
            Plans.joined(window.partition(), Plans.joined(window.columns(), above.results())));
    if (!Plans.expressions(above).stream()
        .allMatch(value -> Plans.readsOnly(value, given) && !Expressions.isVolatile(value))) {
      return plan;
    }
    Aggregation count =
        new Aggregation(Function.COUNT, List.of(Literal.of(1)), false, DataTypes.LongType);
    return above.withInput(
        new LogicalPlan.Aggregate(
            window.input(),
            Plans.distinct(window.partition().stream().map(ColumnRef.class::cast).toList()),
            window.columns(),
            Collections.nCopies(window.columns().size(), count)));
  }

  private static boolean countsPartition(Windowing call) {
    return call.arguments().isEmpty()
        && call.call() instanceof WindowCall.Aggregate of
        && of.call().function() == Function.COUNT
        && of.frame().equals(WindowFrame.WHOLE_PARTITION);
  }
}
