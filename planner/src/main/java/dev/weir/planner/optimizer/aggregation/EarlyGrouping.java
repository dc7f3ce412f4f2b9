package dev.weir.planner.optimizer.aggregation;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.estimation.ColumnEstimate;
import dev.weir.planner.estimation.Estimate;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.TwoPhases;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows before the step that an aggregation would otherwise take on each of them: copying
 * them for each grouping set, or sorting them for a percentile.
 */
public record EarlyGrouping(ColumnIds ids, Estimates estimates) {
  private static final int LEAST_REDUCTION = 4;

  public LogicalPlan rewrite(LogicalPlan plan) {
    LogicalPlan rewritten =
        plan instanceof Aggregate aggregate && aggregate.input() instanceof LogicalPlan.Expand sets
            ? beforeSets(aggregate, sets)
            : RankedGroups.of(plan).map(this::beforeRanks).orElse(null);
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
        || !(isRolledUp(sets, Plans.ids(keys))
            || reduces(sets.input(), Plans.distinct(keys), sets.variants().size() > 2))) {
      return null;
    }
    TwoPhases phases = new TwoPhases(aggregate, false, ids);
    return phases.second(sets.withInput(phases.first(sets.input(), Plans.distinct(keys))));
  }

  /**
   * A grouping by all the keys costs nothing if it is one of the sets, since {@link GroupingLevels}
   * then takes it as it is.
   */
  private boolean isRolledUp(LogicalPlan.Expand sets, Set<Integer> keys) {
    return estimates.of(sets.input()).rows() >= GroupingLevels.LEAST_ROWS
        && sets.variants().stream().anyMatch(variant -> Plans.ids(variant).equals(keys));
  }

  /** Equal values have equal ranks, so one row with their count can stand for them all. */
  private @Nullable LogicalPlan beforeRanks(RankedGroups ranked) {
    LogicalPlan.Window ranks = ranked.ranks();
    ColumnRef value = ranked.value();
    List<ColumnRef> keys = Plans.distinct(Plans.joined(ranked.aggregate().keys(), List.of(value)));
    Set<Integer> made = Plans.ids(ranks.columns());
    Set<Integer> kept = Plans.addIds(ranks.columns(), Plans.ids(List.of(value)));
    Aggregate direct = ranked.keeping(call -> !splitsWithout(made, call));
    // Grouping makes -0.0 into 0.0.
    if (value.type().holdsFloats()
        || !direct.calls().stream().allMatch(call -> ignoresRepeats(call, kept))
        || !reduces(ranks.input(), keys, false)) {
      return null;
    }
    TwoPhases phases = new TwoPhases(ranked.keeping(call -> splitsWithout(made, call)), false, ids);
    for (int at = 0; at < direct.calls().size(); at++) {
      phases.addToSecond(direct.calls().get(at), direct.results().get(at));
    }
    ColumnRef rows = phases.rows();
    Expression values = Functions.call("if", Functions.call("isnull", value), Literal.of(0L), rows);
    return phases.second(
        new LogicalPlan.Window(
            phases.first(ranks.input(), keys),
            ranks.partition(),
            ranks.order(),
            ranks.columns(),
            ranked.weighted(rows, values),
            Long.MAX_VALUE));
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
    return keys.stream().anyMatch(key -> size.spread(key).basis() == ColumnEstimate.Basis.GUESSED)
        ? ifUnknown
        : LEAST_REDUCTION * estimates.of(new Aggregate(input, keys, List.of(), List.of())).rows()
            <= size.rows();
  }
}
