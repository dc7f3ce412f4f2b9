package dev.weir.planner.optimizer.aggregation;

import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.Casts;
import dev.weir.planner.estimation.Estimate;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.LogicalPlan.Expand;
import dev.weir.planner.logical.LogicalPlan.Shared;
import dev.weir.planner.logical.LogicalPlan.SharedScan;
import dev.weir.planner.logical.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Makes each grouping set from the groups of the smallest finer one, once {@link EarlyGrouping} has
 * made the finest. Sets whose source is small still share one aggregation, of a copy of its rows
 * for each.
 */
public record GroupingLevels(ColumnIds ids, Estimates estimates) {
  /** Fewer rows than this are copied for each set in less time than another stage takes. */
  public static final int LEAST_ROWS = 8192;

  private static final int MOST_SETS = 64;

  /** The folds that give the same when they are applied to their own results. */
  private static final Set<Function> REPEATABLE =
      Set.of(
          Function.SUM,
          Function.MIN,
          Function.MAX,
          Function.BIT_AND,
          Function.BIT_OR,
          Function.BIT_XOR);

  /**
   * The groups by some keys.
   *
   * @param values the column for each call
   * @param copied the variants that are made by copying these rows
   */
  private record Level(
      SharedScan rows,
      Set<Integer> keys,
      List<ColumnRef> values,
      double size,
      List<List<Expression>> copied) {}

  public LogicalPlan rewrite(LogicalPlan plan) {
    return plan instanceof Aggregate aggregate
            && aggregate.input() instanceof Expand sets
            && suits(aggregate, sets)
        ? byLevels(aggregate, sets)
        : plan;
  }

  private boolean suits(Aggregate aggregate, Expand sets) {
    LogicalPlan finest = sets.input();
    while (finest instanceof LogicalPlan.Extend extend) {
      finest = extend.input();
    }
    Set<Integer> made = Plans.ids(sets.columns());
    return finest instanceof Aggregate groups
        && sets.variants().size() <= MOST_SETS
        && made.equals(Plans.ids(aggregate.keys()))
        && Plans.ids(groups.keys())
            .equals(Plans.ids(sets.variants().stream().flatMap(List::stream).toList()))
        && sets.variants().stream().flatMap(List::stream).noneMatch(Call.class::isInstance)
        && IntStream.range(0, made.size()).anyMatch(column -> numbersSets(sets, column))
        && aggregate.calls().stream().allMatch(call -> isRepeatable(call, made))
        && estimates.of(finest).rows() >= LEAST_ROWS;
  }

  /**
   * Returns whether a column has another constant in each variant, so that no two share a group.
   */
  private static boolean numbersSets(Expand sets, int column) {
    return sets.variants().stream()
            .map(variant -> variant.get(column))
            .filter(Literal.class::isInstance)
            .distinct()
            .count()
        == sets.variants().size();
  }

  private static boolean isRepeatable(Aggregation call, Set<Integer> made) {
    return REPEATABLE.contains(call.function())
        && call.arguments().getFirst() instanceof ColumnRef column
        && !made.contains(column.index());
  }

  private LogicalPlan byLevels(Aggregate aggregate, Expand sets) {
    Estimate finest = estimates.of(sets.input());
    List<Level> levels = new ArrayList<>();
    levels.add(
        level(
            sets.input(),
            keysOf(sets.variants().stream().flatMap(List::stream).toList()),
            aggregate.calls().stream()
                .map(call -> (ColumnRef) call.arguments().getFirst())
                .toList(),
            finest));
    List<LogicalPlan> inputs = new ArrayList<>();
    List<List<Expression>> values = new ArrayList<>();
    for (List<Expression> variant :
        sets.variants().stream()
            .sorted(Comparator.comparingInt(each -> -keysOf(each).size()))
            .toList()) {
      List<ColumnRef> keys = keysOf(variant);
      Set<Integer> own = Plans.ids(keys);
      Level source =
          levels.stream()
              .filter(level -> level.keys().containsAll(own))
              .min(
                  Comparator.comparingDouble(Level::size)
                      .thenComparingInt(level -> level.keys().size()))
              .orElseThrow();
      // An aggregation with no keys would give a row even for no input.
      if (!source.keys().equals(own) && (keys.isEmpty() || source.size() < LEAST_ROWS)) {
        source.copied().add(variant);
        continue;
      }
      if (!source.keys().equals(own)) {
        Aggregate coarser = folded(aggregate, source, source.rows(), keys);
        source = level(coarser, keys, coarser.results(), finest);
        levels.add(source);
      }
      inputs.add(source.rows());
      values.add(Plans.joined(variant, asResults(source.values(), aggregate)));
    }
    for (Level level : levels) {
      if (!level.copied().isEmpty()) {
        List<ColumnRef> columns = sets.columns().stream().map(ids::columnFor).toList();
        Aggregate rest =
            folded(aggregate, level, new Expand(level.rows(), columns, level.copied()), columns);
        inputs.add(rest);
        values.add(Plans.joined(columns, rest.results()));
      }
    }
    return new LogicalPlan.Union(inputs, Plans.joined(sets.columns(), aggregate.results()), values);
  }

  private static List<ColumnRef> keysOf(List<Expression> values) {
    List<ColumnRef> keys = new ArrayList<>();
    Plans.forEachColumn(values, keys::add);
    return Plans.distinct(keys);
  }

  private static Level level(
      LogicalPlan groups, List<ColumnRef> keys, List<ColumnRef> values, Estimate finest) {
    List<ColumnRef> columns = Plans.distinct(Plans.joined(keys, values));
    return new Level(
        new SharedScan(new Shared(groups, columns, new Object()), columns),
        Plans.ids(keys),
        values,
        finest.groups(keys),
        new ArrayList<>());
  }

  /** Returns the calls of an aggregation, made on the values of a level. */
  private Aggregate folded(Aggregate whole, Level level, LogicalPlan rows, List<ColumnRef> keys) {
    return new Aggregate(
        rows,
        keys,
        whole.results().stream().map(ids::columnFor).toList(),
        IntStream.range(0, whole.calls().size())
            .mapToObj(at -> whole.calls().get(at).withArguments(List.of(level.values().get(at))))
            .toList());
  }

  /** The finest level's sums may be wider than the result's. */
  private static List<Expression> asResults(List<ColumnRef> values, Aggregate whole) {
    return IntStream.range(0, values.size())
        .mapToObj(at -> Casts.cast(values.get(at), whole.results().get(at).type()))
        .toList();
  }
}
