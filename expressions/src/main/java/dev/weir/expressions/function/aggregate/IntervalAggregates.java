package dev.weir.expressions.function.aggregate;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.function.time.Intervals;
import dev.weir.types.ArrayType;
import dev.weir.types.IntervalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The aggregates of intervals that do arithmetic, as those of their months or microseconds. */
final class IntervalAggregates {
  private IntervalAggregates() {}

  /**
   * Takes what resolves an aggregate of numbers. Gives nothing for one that takes intervals as they
   * are.
   */
  static Optional<Expression> resolve(
      Arguments arguments, BiFunction<String, List<Expression>, Expression> ofNumbers) {
    if (arguments.size() == 0 || !(arguments.type(0) instanceof IntervalType type)) {
      return Optional.empty();
    }
    String name = arguments.function();
    List<Expression> counts = new ArrayList<>(arguments.all());
    counts.set(0, Intervals.count(arguments.get(0)));
    return Optional.ofNullable(
        switch (name) {
          case "sum" -> Intervals.of(ofNumbers.apply(name, counts), type);
          case "try_sum" -> Control.orNull(Intervals.of(ofNumbers.apply(name, counts), type));
          case "avg", "mean" ->
              arguments.apply(
                  "/",
                  Intervals.of(ofNumbers.apply("sum", counts), type),
                  ofNumbers.apply("count", counts));
          case "try_avg" ->
              arguments.apply(
                  "try_divide",
                  Intervals.of(ofNumbers.apply("try_sum", counts), type),
                  ofNumbers.apply("count", counts));
          case "median", "percentile", "percentile_cont", "percentile_disc" ->
              each(ofNumbers.apply(name, counts), Intervals.widest(type));
          case "percentile_approx", "approx_percentile" ->
              each(ofNumbers.apply(name, counts), type);
          default -> null;
        });
  }

  /** Several percentiles are an array that is null if the first of them is. */
  private static Expression each(Expression counts, IntervalType type) {
    if (!(counts.type() instanceof ArrayType
        && counts instanceof Call guarded
        && guarded.argument(1) instanceof Call list)) {
      return Intervals.of(counts, type);
    }
    return Aggregates.when(
        guarded.argument(0),
        list.retyped(
            list.arguments().stream().map(count -> Intervals.of(count, type)).toList(),
            new ArrayType(type)));
  }
}
