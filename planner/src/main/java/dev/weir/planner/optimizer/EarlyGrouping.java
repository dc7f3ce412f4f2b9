package dev.weir.planner.optimizer;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.Functions;
import dev.weir.expressions.window.Frame;
import dev.weir.expressions.window.WindowCall;
import dev.weir.expressions.window.Windowing;
import dev.weir.planner.estimation.Estimate;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.estimation.Spread;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.TwoPhases;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows before the step that an aggregation would otherwise take on each of them: copying
 * them for each grouping set, or sorting them for a percentile.
 */
record EarlyGrouping(ColumnIds ids, Estimates estimates) {
  private static final int LEAST_REDUCTION = 4;

  LogicalPlan rewrite(LogicalPlan plan) {
    LogicalPlan rewritten = null;
    if (plan instanceof Aggregate aggregate) {
      if (aggregate.input() instanceof LogicalPlan.Expand sets) {
        rewritten = beforeSets(aggregate, sets);
      } else if (aggregate.input() instanceof LogicalPlan.Window ranks) {
        rewritten = beforeRanks(aggregate, ranks);
      }
    }
    return rewritten == null ? plan : rewritten;
  }

  private @Nullable LogicalPlan beforeSets(Aggregate aggregate, LogicalPlan.Expand sets) {
    Set<Integer> made = Plans.ids(sets.columns());
    List<ColumnRef> keys = new ArrayList<>();
    sets.variants().forEach(variant -> Plans.forEachColumn(variant, keys::add));
    // Being wrong costs one pass more, where being right saves all but one.
    if (sets.variants().size() < 2
        || keys.isEmpty()
        || !made.containsAll(Plans.ids(aggregate.keys()))
        || !aggregate.calls().stream().allMatch(call -> splitsWithout(made, call))
        || !reduces(sets.input(), Plans.distinct(keys), sets.variants().size() > 2)) {
      return null;
    }
    TwoPhases phases = new TwoPhases(aggregate, false, ids);
    return phases.second(sets.withInput(phases.first(sets.input(), Plans.distinct(keys))));
  }

  /** Equal values have equal ranks, so one row with their count can stand for them all. */
  private @Nullable LogicalPlan beforeRanks(Aggregate aggregate, LogicalPlan.Window ranks) {
    // Grouping makes -0.0 into 0.0.
    if (ranks.order().size() != 1
        || !(ranks.order().getFirst().value() instanceof ColumnRef value)
        || value.type().holdsFloats()
        || !ranks.partition().stream().allMatch(ColumnRef.class::isInstance)
        || !Plans.ids(ranks.partition()).equals(Plans.ids(aggregate.keys()))
        || !ranks.calls().stream().allMatch(call -> isRank(call) || isCount(call, value))) {
      return null;
    }
    List<ColumnRef> keys = Plans.distinct(Plans.joined(aggregate.keys(), List.of(value)));
    Set<Integer> made = Plans.ids(ranks.columns());
    Set<Integer> kept = Plans.addIds(ranks.columns(), Plans.ids(List.of(value)));
    List<Integer> split = new ArrayList<>();
    List<Integer> direct = new ArrayList<>();
    for (int at = 0; at < aggregate.calls().size(); at++) {
      Aggregation call = aggregate.calls().get(at);
      if (splitsWithout(made, call)) {
        split.add(at);
      } else if (ignoresRepeats(call, kept)) {
        direct.add(at);
      } else {
        return null;
      }
    }
    if (!reduces(ranks.input(), keys, false)) {
      return null;
    }
    TwoPhases phases =
        new TwoPhases(
            new Aggregate(
                ranks,
                aggregate.keys(),
                split.stream().map(aggregate.results()::get).toList(),
                split.stream().map(aggregate.calls()::get).toList()),
            false,
            ids);
    direct.forEach(
        at -> phases.addToSecond(aggregate.calls().get(at), aggregate.results().get(at)));
    ColumnRef rows = phases.rows();
    return phases.second(
        new LogicalPlan.Window(
            phases.first(ranks.input(), keys),
            ranks.partition(),
            ranks.order(),
            ranks.columns(),
            ranks.calls().stream().map(call -> weighted(call, value, rows)).toList(),
            Long.MAX_VALUE));
  }

  private static boolean isRank(Windowing call) {
    return call.call() instanceof WindowCall.Ranking ranking
        && ranking.kind() == WindowCall.Ranking.Kind.ROWS_SO_FAR;
  }

  private static boolean isCount(Windowing call, ColumnRef value) {
    return call.call() instanceof WindowCall.Aggregate whole
        && whole.call().function() == Function.COUNT
        && whole.frame().equals(Frame.WHOLE_PARTITION)
        && call.arguments().equals(value.nullable() ? List.of(value) : List.of());
  }

  private static Windowing weighted(Windowing call, ColumnRef value, ColumnRef rows) {
    Expression counted =
        isRank(call)
            ? rows
            : Functions.call("if", Functions.call("isnull", value), Literal.of(0L), rows);
    Frame frame =
        isRank(call) ? new Frame(new Frame.Unbounded(), new Frame.Rows(0)) : Frame.WHOLE_PARTITION;
    Aggregation sum = new Aggregation(Function.SUM, List.of(counted), false, DataTypes.LongType);
    return Windowing.aggregate(sum, sum.arguments(), frame, List.of());
  }

  private static boolean splitsWithout(Set<Integer> columns, Aggregation call) {
    return TwoPhases.isExact(call)
        && call.arguments().stream().noneMatch(value -> Plans.readsAny(value, columns));
  }

  private static boolean ignoresRepeats(Aggregation call, Set<Integer> columns) {
    return (call.function() == Function.MIN || call.function() == Function.MAX)
        && call.arguments().stream()
            .allMatch(value -> Plans.readsOnly(value, columns) && !Expressions.isVolatile(value));
  }

  private boolean reduces(LogicalPlan input, List<ColumnRef> keys, boolean ifUnknown) {
    Estimate size = estimates.of(input);
    if (size.rows() < EagerAggregation.LEAST_ROWS) {
      return false;
    }
    return keys.stream().anyMatch(key -> size.spread(key).basis() == Spread.Basis.GUESSED)
        ? ifUnknown
        : LEAST_REDUCTION * estimates.of(new Aggregate(input, keys, List.of(), List.of())).rows()
            <= size.rows();
  }
}
