package dev.weir.planner.optimizer.aggregation;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.planner.estimation.ColumnEstimate;
import dev.weir.planner.estimation.Estimate;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.TwoPhases;
import dev.weir.types.DataType;
import dev.weir.vectors.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates below some joins, by the columns that are still needed, where that leaves the joins
 * and the aggregation above them far fewer rows. So facts are grouped by their keys, and the names
 * that those stand for are fetched for the groups alone.
 */
public record EagerAggregation(ColumnIds ids, Estimates estimates) {
  /** On fewer rows than this, a second aggregation costs more to set up than it saves. */
  public static final int LEAST_ROWS = 50_000;

  /** How many times its cost an aggregation must seem to save, since estimates err. */
  private static final double MARGIN = 1.5;

  /** What a number of groups that is only a guess must be below the rows. */
  private static final int GUESSED_REDUCTION = 8;

  private static final int MOST_JOINS = 12;

  // About the nanoseconds that things take for each row.
  private static final double NUMBER_KEY = 2;
  private static final double STRING_KEY = 10;
  private static final double TEST = 4;
  private static final double JOIN = 4;
  private static final double CACHE_MISS = 25;
  private static final double GROUP = 40;

  /**
   * The size from which most of a table is outside the cache, and what a row of one takes beside
   * its key.
   */
  private static final double CACHE_BYTES = 2 << 20;

  private static final int ROW_BYTES = 24;

  /**
   * A place for the first aggregation.
   *
   * @param needed the columns that the steps above it read
   * @param padded whether an outer join above it may give nulls for it
   * @param above what those steps cost as they are
   * @param around puts those joins back above it
   */
  private record Place(
      LogicalPlan rows,
      Set<Integer> needed,
      boolean padded,
      double above,
      UnaryOperator<LogicalPlan> around) {}

  private record Choice(Place place, List<ColumnRef> keys, double gain) {}

  public LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan pushed =
        switch (plan) {
          case Aggregate aggregate -> push(aggregate);
          case Join join when !Plans.givesRight(join.type()) -> withoutRepeats(join);
          default -> null;
        };
    return pushed == null ? Plans.mapInputs(plan, this::apply) : pushed;
  }

  /** A join that only asks whether there is a match needs each of its right side's rows once. */
  private @Nullable LogicalPlan withoutRepeats(Join join) {
    if (!(join.right() instanceof Join) || Expressions.isVolatile(join.condition())) {
      return null;
    }
    List<ColumnRef> read = keysOf(join.right(), Plans.ids(List.of(join.condition())));
    LogicalPlan distinct =
        read.isEmpty() ? null : push(new Aggregate(join.right(), read, List.of(), List.of()));
    return distinct == null ? null : join.withInputs(List.of(apply(join.left()), distinct));
  }

  private @Nullable LogicalPlan push(Aggregate aggregate) {
    LogicalPlan.Extend computed =
        aggregate.input() instanceof LogicalPlan.Extend keys && !keys.isVolatile() ? keys : null;
    LogicalPlan below = computed == null ? aggregate.input() : computed.input();
    if (!(below instanceof Join)
        || !aggregate.calls().stream().allMatch(EagerAggregation::isExact)) {
      return null;
    }
    Set<Integer> needed =
        Plans.addIds(computed == null ? List.of() : computed.values(), Plans.ids(aggregate.keys()));
    Estimate input = estimates.of(aggregate.input());
    Place top =
        new Place(
            below,
            needed,
            false,
            input.rows() * rowCost(aggregate.keys(), input.groups(aggregate.keys())),
            rows -> computed == null ? rows : computed.withInput(rows));
    Choice best = bestBelow(aggregate, top, MOST_JOINS);
    if (best == null) {
      return null;
    }
    Set<Integer> own = Plans.columnIds(best.place().rows());
    TwoPhases phases =
        new TwoPhases(aggregate, best.place().padded(), value -> Plans.readsOnly(value, own), ids);
    return phases.second(
        best.place().around().apply(apply(phases.first(best.place().rows(), best.keys()))));
  }

  /**
   * Returns the needed ones of a plan's columns, or none if they cannot be keys: grouping makes
   * -0.0 into 0.0, and refuses maps.
   */
  private static List<ColumnRef> keysOf(LogicalPlan rows, Set<Integer> needed) {
    List<ColumnRef> keys =
        Plans.distinct(
            Plans.columns(rows).stream()
                .filter(column -> needed.contains(column.index()))
                .toList());
    return keys.stream()
            .anyMatch(key -> key.type().holdsFloats() || key.type().holds(DataType.Kind.MAP))
        ? List.of()
        : keys;
  }

  /** Returns whether two phases give the very result, and raise no error that one would not. */
  private static boolean isExact(Aggregation call) {
    return TwoPhases.isExact(call) && call.arguments().stream().allMatch(Expressions::isHarmless);
  }

  private @Nullable Choice bestBelow(Aggregate aggregate, Place place, int joins) {
    if (joins == 0
        || !(place.rows() instanceof Join join)
        || Expressions.isVolatile(join.condition())) {
      return null;
    }
    Choice best = null;
    for (int side = 0; side < (Plans.givesRight(join.type()) ? 2 : 1); side++) {
      if (estimates.of(join.inputs().get(side)).rows() >= LEAST_ROWS) {
        Place lower = below(place, join, side == 0);
        best = better(better(best, at(aggregate, lower)), bestBelow(aggregate, lower, joins - 1));
      }
    }
    return best;
  }

  private static @Nullable Choice better(@Nullable Choice first, @Nullable Choice second) {
    return first == null || (second != null && second.gain() > first.gain()) ? second : first;
  }

  private Place below(Place place, Join join, boolean left) {
    LogicalPlan other = left ? join.right() : join.left();
    double cost =
        estimates.of(join).rows() * (JOIN + missCost(estimates.of(other).rows() * ROW_BYTES));
    return new Place(
        left ? join.left() : join.right(),
        Plans.addIds(List.of(join.condition()), new HashSet<>(place.needed())),
        place.padded() || (left ? Plans.padsLeft(join.type()) : Plans.padsRight(join.type())),
        place.above() + cost,
        rows ->
            place
                .around()
                .apply(
                    join.withInputs(
                        left ? List.of(rows, apply(other)) : List.of(apply(other), rows))));
  }

  /**
   * Returns what an aggregation at a place would gain, or null if it is of no use or cannot be
   * made.
   */
  private @Nullable Choice at(Aggregate aggregate, Place place) {
    Set<Integer> own = Plans.columnIds(place.rows());
    List<Expression> tests = new ArrayList<>();
    for (Aggregation call : aggregate.calls()) {
      if (!place.padded()
          && call.arguments().size() == 1
          && call.arguments().getFirst() instanceof Call choice
          && choice.is(Builtin.CASE)
          && !Plans.readsOnly(choice, own)
          && TwoPhases.outcomes(choice).stream().allMatch(value -> Plans.readsOnly(value, own))) {
        tests.addAll(TwoPhases.tests(choice));
      } else if (!call.arguments().stream().allMatch(value -> Plans.readsOnly(value, own))
          || (place.padded() && !Aggregations.ignoresPadding(call))) {
        return null;
      }
    }
    List<ColumnRef> keys = keysOf(place.rows(), Plans.addIds(tests, new HashSet<>(place.needed())));
    if (keys.isEmpty()) {
      return null;
    }
    Estimate size = estimates.of(place.rows());
    double groups = size.groups(keys);
    boolean guessed =
        keys.stream().anyMatch(key -> size.spread(key).basis() == ColumnEstimate.Basis.GUESSED);
    double saved =
        (place.above() + estimates.of(aggregate.input()).rows() * TEST * tests.size())
            * (1 - groups / size.rows());
    double paid = size.rows() * rowCost(keys, groups) + groups * GROUP;
    return saved < MARGIN * paid || (guessed && GUESSED_REDUCTION * groups > size.rows())
        ? null
        : new Choice(place, keys, saved - paid);
  }

  private static double rowCost(List<ColumnRef> keys, double groups) {
    double cost = 0;
    int bytes = ROW_BYTES;
    for (ColumnRef key : keys) {
      cost += Storage.of(key.type()) == Storage.VIEW ? STRING_KEY : NUMBER_KEY;
      bytes += Storage.of(key.type()).width();
    }
    return cost + missCost(groups * bytes);
  }

  private static double missCost(double tableBytes) {
    return CACHE_MISS * Math.min(1, tableBytes / CACHE_BYTES);
  }
}
