package dev.weir.planner.optimizer.aggregation;

import static dev.weir.expressions.function.registry.Functions.call;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.numbers.Bands;
import dev.weir.expressions.relation.JoinType;
import dev.weir.expressions.window.Windowing;
import dev.weir.planner.estimation.ColumnEstimate;
import dev.weir.planner.estimation.Estimate;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.LogicalPlan.Extend;
import dev.weir.planner.logical.LogicalPlan.Filter;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.LogicalPlan.Order;
import dev.weir.planner.logical.LogicalPlan.Window;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the exact percentiles of large groups without sorting them. One pass counts each group's
 * values by {@link Bands band}, which tells in which bands the wanted ranks lie. A second pass
 * keeps only those bands' rows, and ranks them. Any other aggregates take a pass of their own. Rows
 * that are slow to make are held for these passes, and spill.
 */
public record PercentileBands(ColumnIds ids, Estimates estimates) {
  private static final int LEAST_GROUP_ROWS = 512;
  private static final int MOST_GROUPS = 16_384;

  /** The groups times the bands in each doubling, at which the counts still fit the cache. */
  private static final int CELLS = 8192;

  private static final int LEAST_BITS = 2;
  private static final int MOST_BITS = 8;

  /** Reading a table again is not worth it for less than this share of its rows. */
  private static final double LEAST_SHARE = 0.125;

  /**
   * Each window carries the columns of the others, so past this many a value is ranked apart, even
   * without bands.
   */
  private static final int MOST_STACKED = 3;

  public LogicalPlan rewrite(LogicalPlan plan) {
    return RankedGroups.of(plan).map(this::rewrite).orElse(plan);
  }

  private @Nullable LogicalPlan rewrite(RankedGroups ranked) {
    Set<Integer> made = Plans.ids(ranked.ranks().columns());
    Predicate<Aggregation> readsRanks =
        each -> each.arguments().stream().anyMatch(value -> Plans.readsAny(value, made));
    Aggregate picks = ranked.keeping(readsRanks);
    List<Expression> thresholds = thresholds(ranked, picks.calls());
    LogicalPlan rows = belowWindows(ranked.ranks());
    Expression band = thresholds.isEmpty() ? null : band(ranked, rows);
    if (band == null && (thresholds.isEmpty() || windows(ranked.ranks()) <= MOST_STACKED)) {
      return null;
    }
    if (!isQuickToRepeat(rows)) {
      if (Plans.anyStep(rows, Aggregate.class::isInstance)) {
        // The rules that follow do not look into a shared plan, and an aggregation needs them.
        return null;
      }
      List<ColumnRef> columns = Plans.distinct(Plans.columns(rows));
      return rewrite(
          withRows(
              ranked.aggregate(),
              new LogicalPlan.SharedScan(
                  new LogicalPlan.Shared(rows, columns, new Object()), columns)));
    }
    Rewrite copy = Plans.renumbering(rows, ids);
    Aggregate picked =
        new Aggregate(
            band == null
                ? Plans.mapAll(ranked.ranks().withInput(rows), copy)
                : rankedInBands(ranked, rows, band, thresholds, copy),
            copy.columns(picks.keys()),
            picks.results(),
            picks.calls().stream()
                .map(call -> call.withArguments(copy.all(call.arguments())))
                .toList());
    Aggregate others = ranked.keeping(readsRanks.negate());
    // The others also give the groups that have only nulls.
    return others.keys().isEmpty() && others.calls().isEmpty()
        ? picked
        : new Join(
            rewrite(others.withInput(ranked.ranks().input())),
            picked,
            JoinType.LEFT_OUTER,
            Expressions.and(same(others.keys(), picked.keys())));
  }

  /**
   * Returns, for each call that picks the first value whose rank passes a threshold, that test; or
   * nothing if some call needs more of the ranks than that.
   */
  private static List<Expression> thresholds(RankedGroups ranked, List<Aggregation> calls) {
    Window ranks = ranked.ranks();
    if (ranks.calls().size() != 2 || !RankedGroups.isRank(ranks.calls().getFirst())) {
      return List.of();
    }
    Function first = ranks.order().getFirst().descending() ? Function.MAX : Function.MIN;
    List<Expression> tests = new ArrayList<>();
    for (Aggregation call : calls) {
      Expression argument = call.arguments().getFirst();
      if (call.function() == first
          && argument instanceof Call choice
          && choice.is(Builtin.CASE)
          && choice.equals(Aggregates.when(choice.argument(0), ranked.value()))
          && Plans.readsOnly(choice.argument(0), Plans.ids(ranks.columns()))) {
        tests.add(choice.argument(0));
      } else if (call.function() != Function.MAX || !argument.equals(ranks.columns().getLast())) {
        return List.of();
      }
    }
    return tests;
  }

  /** The percentiles of other values have windows of their own, which only add columns. */
  private static LogicalPlan belowWindows(LogicalPlan plan) {
    return plan instanceof Window window && window.rankLimit() == Long.MAX_VALUE
        ? belowWindows(window.input())
        : plan;
  }

  private static int windows(LogicalPlan plan) {
    return plan instanceof Window window ? 1 + windows(window.input()) : 0;
  }

  /** Puts other rows below the windows of an aggregation. */
  private static LogicalPlan withRows(LogicalPlan.Unary step, LogicalPlan rows) {
    return step.withInput(
        step.input() instanceof Window window && window.rankLimit() == Long.MAX_VALUE
            ? withRows(window, rows)
            : rows);
  }

  /** Returns the value's band, or null if bands would not pay. */
  private @Nullable Expression band(RankedGroups ranked, LogicalPlan rows) {
    Estimate size = estimates.of(rows);
    double groups =
        estimates.of(new Aggregate(rows, ranked.aggregate().keys(), List.of(), List.of())).rows();
    if (!ranked.value().type().kind().isNumeric()
        || size.rows() < EagerAggregation.LEAST_ROWS
        || groups > MOST_GROUPS
        || size.rows() < LEAST_GROUP_ROWS * groups) {
      return null;
    }
    int bits = Math.clamp(Math.getExponent(CELLS / groups), LEAST_BITS, MOST_BITS);
    ColumnEstimate values = size.spread(ranked.value());
    // With no bounds to go by, bands widen with their distance from zero.
    return Double.isFinite(values.least() + values.greatest())
        ? Bands.of(ranked.value(), values.least(), values.greatest(), bits)
        : Bands.of(ranked.value(), 0, 0, bits);
  }

  /**
   * Returns whether some rows are sure to be the same each time, and cost less to make again than
   * to hold.
   */
  private boolean isQuickToRepeat(LogicalPlan rows) {
    LogicalPlan source = rows;
    while ((source instanceof Filter || source instanceof Extend)
        && Plans.expressions(source).stream().allMatch(PercentileBands::isQuick)) {
      source = source.inputs().getFirst();
    }
    Estimate whole = estimates.of(source);
    // Only tables that are quick to read, in memory or in Parquet, know their bounds.
    boolean quick =
        source instanceof LogicalPlan.SharedScan
            || (source instanceof LogicalPlan.Leaf
                && Plans.made(source).stream()
                    .anyMatch(column -> Double.isFinite(whole.spread(column).least())));
    return quick && estimates.of(rows).rows() >= LEAST_SHARE * whole.rows();
  }

  /** A caller's function may not give the same again, and those of strings may be slow. */
  private static boolean isQuick(Expression value) {
    return !Expressions.isVolatile(value)
        && !Expressions.contains(
            value,
            part ->
                part instanceof Call call
                    && (call.function() instanceof ScalarFunction.UserDefined
                        || (!(call.function() instanceof Builtin)
                            && call.arguments().stream()
                                .anyMatch(
                                    argument -> argument.type().equals(DataTypes.StringType)))));
  }

  /** Returns a copy of the rows of the wanted bands, with the window's own two columns. */
  private LogicalPlan rankedInBands(
      RankedGroups ranked,
      LogicalPlan rows,
      Expression band,
      List<Expression> thresholds,
      Rewrite copy) {
    Rewrite counted = Plans.renumbering(rows, ids);
    ColumnRef before = ids.column("rows before", DataTypes.LongType, false);
    Extend banded = banded(rows, band, counted);
    LogicalPlan wanted = wantedBands(ranked, banded, counted, thresholds, before);
    Extend again = banded(rows, band, copy);
    List<ColumnRef> cell = cell(ranked, again, copy);
    Windowing rank = ranked.ranks().calls().getFirst();
    ColumnRef within = ids.column("rank in band", rank.type(), false);
    List<ColumnRef> keys = ranked.aggregate().keys();
    List<Expression> match = same(copy.columns(keys), counted.columns(keys));
    match.add(call("=", cell.getLast(), banded.columns().getFirst()));
    return new Extend(
        new Window(
            new Join(again, wanted, JoinType.INNER, Expressions.and(match)),
            List.copyOf(cell),
            Order.map(ranked.ranks().order(), copy),
            List.of(within),
            List.of(rank),
            Long.MAX_VALUE),
        List.of(ranked.ranks().columns().getFirst()),
        List.of(call("+", before, within)));
  }

  /** Returns the bands in which a threshold is passed, each with the number of rows before it. */
  private LogicalPlan wantedBands(
      RankedGroups ranked,
      Extend banded,
      Rewrite copy,
      List<Expression> thresholds,
      ColumnRef before) {
    Window ranks = ranked.ranks();
    ColumnRef size = ids.column("rows in band", DataTypes.LongType, false);
    ColumnRef through = ids.column("rows so far", DataTypes.LongType, false);
    Aggregation count =
        new Aggregation(Function.COUNT, List.of(copy.column(ranked.value())), false, size.type());
    Window sums =
        new Window(
            new Aggregate(banded, cell(ranked, banded, copy), List.of(size), List.of(count)),
            copy.all(ranks.partition()),
            List.of(ranks.order().getFirst().withValue(banded.columns().getFirst())),
            List.of(through, ranks.columns().getLast()),
            ranked.weighted(size, size),
            Long.MAX_VALUE);
    List<ColumnRef> rank = ranks.columns().subList(0, 1);
    Expression isFirst = call("=", before, Literal.of(0L));
    List<Expression> crossings = new ArrayList<>();
    for (Expression test : thresholds) {
      Expression atEnd = Rewrite.replacing(rank, List.of(through)).apply(test);
      Expression atStart = Rewrite.replacing(rank, List.of(before)).apply(test);
      crossings.add(call("and", atEnd, call("or", isFirst, call("not", atStart))));
    }
    return new Filter(
        new Extend(sums, List.of(before), List.of(call("-", through, size))),
        call("and", call(">", size, Literal.of(0L)), Expressions.or(crossings)));
  }

  private Extend banded(LogicalPlan rows, Expression band, Rewrite copy) {
    return new Extend(
        Plans.mapAll(rows, copy),
        List.of(ids.column("band", band.type(), band.nullable())),
        List.of(copy.apply(band)));
  }

  /** Returns a copy's keys, and then its band. */
  private static List<ColumnRef> cell(RankedGroups ranked, Extend banded, Rewrite copy) {
    return Plans.joined(copy.columns(ranked.aggregate().keys()), banded.columns());
  }

  private static List<Expression> same(List<ColumnRef> left, List<ColumnRef> right) {
    List<Expression> tests = new ArrayList<>();
    for (int at = 0; at < left.size(); at++) {
      tests.add(call("<=>", left.get(at), right.get(at)));
    }
    return tests;
  }
}
