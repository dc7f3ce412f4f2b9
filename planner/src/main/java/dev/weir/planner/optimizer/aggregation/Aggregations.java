package dev.weir.planner.optimizer.aggregation;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Takes aggregations apart, for the rules that rewrite them. */
final class Aggregations {

  private Aggregations() {}

  /**
   * On a row that an outer join pads, only a plain column is sure to be ignored, and only a count
   * of rows counts.
   */
  static boolean ignoresPadding(Aggregation call) {
    return call.arguments().stream().allMatch(ColumnRef.class::isInstance)
        || (call.function() == AggregateCall.Function.COUNT
            && call.arguments().stream().allMatch(Literal.class::isInstance));
  }

  /** Returns an aggregation with only the calls that pass a test. */
  static Aggregate keeping(Aggregate aggregate, Predicate<Aggregation> test) {
    List<Integer> kept =
        IntStream.range(0, aggregate.calls().size())
            .filter(at -> test.test(aggregate.calls().get(at)))
            .boxed()
            .toList();
    return new Aggregate(
        aggregate.input(),
        aggregate.keys(),
        kept.stream().map(aggregate.results()::get).toList(),
        kept.stream().map(aggregate.calls()::get).toList());
  }

  /** Returns the same function of other arguments, without DISTINCT. */
  static Aggregation plain(Aggregation call, List<? extends Expression> arguments) {
    return new Aggregation(
        call.function(), List.copyOf(arguments), false, call.type(), call.code());
  }

  /** Returns a new column for a call's result. */
  static ColumnRef result(Aggregation call, ColumnIds ids) {
    return ids.column(SqlText.shorten(call.sql()), call.type(), call.nullable());
  }
}
