package dev.weir.planner.optimizer;

import dev.weir.core.Settings;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.eval.Constants;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Sharing;
import dev.weir.planner.optimizer.aggregation.AffineSums;
import dev.weir.planner.optimizer.aggregation.CountedGroups;
import dev.weir.planner.optimizer.aggregation.DistinctAggregates;
import dev.weir.planner.optimizer.aggregation.EagerAggregation;
import dev.weir.planner.optimizer.aggregation.EarlyGrouping;
import dev.weir.planner.optimizer.aggregation.GroupingLevels;
import dev.weir.planner.optimizer.aggregation.NearestMatches;
import dev.weir.planner.optimizer.aggregation.PercentileBands;
import dev.weir.planner.optimizer.aggregation.RedundantDistincts;
import dev.weir.planner.optimizer.aggregation.RunningAggregates;
import dev.weir.planner.optimizer.joins.CachedBuilds;
import dev.weir.planner.optimizer.joins.FallibleKeys;
import dev.weir.planner.optimizer.joins.JoinOrder;
import dev.weir.planner.optimizer.joins.OuterJoins;
import dev.weir.tables.Table;
import dev.weir.types.StructField;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** The rules, in the order in which they run. */
public final class Optimizer {
  private final ColumnIds ids;
  private final ConstantFolding folding;
  private final Estimates estimates;
  private final Settings settings;
  private final boolean enabled;
  private final IdentityHashMap<Object, Integer> uses = new IdentityHashMap<>();
  private final FilterPushdown pushdown;

  private Optimizer(ColumnIds ids, Constants constants, Estimates estimates, Settings settings) {
    this.estimates = estimates;
    this.ids = ids;
    folding = new ConstantFolding(constants);
    pushdown = new FilterPushdown(folding);
    this.settings = settings;
    enabled = settings.get(Settings.OPTIMIZER);
  }

  public static LogicalPlan optimize(
      LogicalPlan plan,
      ColumnIds ids,
      Constants constants,
      Estimates estimates,
      Settings settings) {
    Optimizer optimizer = new Optimizer(ids, constants, estimates, settings);
    LogicalPlan read = optimizer.readCaches(plan);
    Sharing.countUses(read, optimizer.uses);
    if (optimizer.enabled && optimizer.uses.values().stream().anyMatch(count -> count > 1)) {
      read =
          SharedFilters.apply(
              Plans.bottomUp(
                  Plans.bottomUp(read, optimizer::unmarkedIfUsedOnce),
                  SharedFilters::withoutLastColumns),
              optimizer.pushdown);
      optimizer.uses.clear();
      Sharing.countUses(read, optimizer.uses);
    }
    return SharedParts.optimize(
        read, optimizer::isShared, optimizer.enabled, optimizer::placeFilters, optimizer::order);
  }

  private LogicalPlan placeFilters(LogicalPlan plan) {
    LogicalPlan placed = pushFilters(plan);
    if (!LateListing.isNeeded(placed)) {
      return placed;
    }
    LogicalPlan listed = new LateListing(ids).apply(placed);
    return enabled ? pushdown.apply(listed) : listed;
  }

  private LogicalPlan pushFilters(LogicalPlan plan) {
    // Folding is not optional: it gives now() one value for the whole query.
    LogicalPlan folded = Plans.mapAll(plan, value -> folding.apply(Plans.held(value)));
    if (!enabled) {
      return FallibleKeys.apply(folded, ids).orElse(folded);
    }
    LogicalPlan result = pushdown.apply(folded);
    result = OuterJoins.narrow(result).map(pushdown::apply).orElse(result);
    return FallibleKeys.apply(result, ids).map(pushdown::apply).orElse(result);
  }

  private LogicalPlan order(LogicalPlan plan) {
    if (!enabled) {
      return Plans.bottomUp(plan, new DistinctAggregates(ids)::rewrite);
    }
    Sampling.request(plan);
    LogicalPlan result = JoinOrder.apply(plan, estimates);
    result = Plans.bottomUp(result, SortRules::limitSort);
    result = SortRules.dropUnseenSorts(result, true);
    result = UnseenExchanges.drop(result, true);
    if (!isLarge(result)) {
      return finish(result);
    }
    return group(CommonSubplans.share(result, ids, estimates, this::group));
  }

  /**
   * Returns whether a plan aggregates or ranks, and has rows enough for the rules of {@link #group}
   * to pay.
   */
  private boolean isLarge(LogicalPlan plan) {
    return Plans.anyStep(
            plan,
            step -> step instanceof LogicalPlan.Aggregate || step instanceof LogicalPlan.Window)
        && Plans.anyStep(plan, step -> estimates.of(step).rows() >= GroupingLevels.LEAST_ROWS);
  }

  private LogicalPlan group(LogicalPlan plan) {
    LogicalPlan result =
        Plans.bottomUp(plan, step -> CountedGroups.apply(RedundantDistincts.drop(step)));
    result = Plans.bottomUp(result, new EarlyGrouping(ids, estimates)::rewrite);
    result = Plans.bottomUp(result, new PercentileBands(ids, estimates)::rewrite);
    result = Plans.bottomUp(result, new RunningAggregates(ids, estimates)::rewrite);
    result = Plans.bottomUp(result, new NearestMatches(ids, estimates)::rewrite);
    result = new EagerAggregation(ids, estimates).apply(result);

    return Plans.bottomUp(finish(result), new GroupingLevels(ids, estimates)::rewrite);
  }

  private LogicalPlan finish(LogicalPlan plan) {
    LogicalPlan result = CachedBuilds.apply(plan, estimates, settings);
    result = Plans.bottomUp(result, new AffineSums(ids)::rewrite);
    return Plans.bottomUp(result, new DistinctAggregates(ids)::rewrite);
  }

  private boolean isShared(LogicalPlan.Shared mark) {
    return uses.getOrDefault(mark.identity(), 1) > 1;
  }

  private LogicalPlan unmarkedIfUsedOnce(LogicalPlan step) {
    return step instanceof LogicalPlan.Shared mark && !isShared(mark) ? mark.input() : step;
  }

  private LogicalPlan readCaches(LogicalPlan plan) {
    if (!(plan instanceof LogicalPlan.Cached cached)) {
      return Plans.mapInputs(plan, input -> readCaches(input));
    }
    List<Table> tables = cached.cache().tables();
    if (tables.isEmpty()) {
      return readCaches(cached.input());
    }
    return hinted(
        cached.cache().isReplaced()
            ? scanByName(tables, cached.columns())
            : scan(tables, cached.columns()),
        cached.input());
  }

  private LogicalPlan scan(List<Table> tables, List<ColumnRef> columns) {
    return tables.size() == 1
        ? new LogicalPlan.Scan(tables.getFirst(), columns)
        : union(tables, columns);
  }

  /** A column that the tables lack is an error only if the query reads it. */
  private LogicalPlan scanByName(List<Table> tables, List<ColumnRef> wanted) {
    List<ColumnRef> missing = new ArrayList<>(wanted);
    List<ColumnRef> columns = new ArrayList<>();
    for (StructField field : tables.getFirst().schema().fields()) {
      ColumnRef column =
          missing.stream()
              .filter(each ->
                  each.name().equalsIgnoreCase(field.name())
                      && each.type().equals(field.dataType()))
              .findFirst()
              .orElseGet(() -> ids.column(field.name(), field.dataType(), true));
      missing.remove(column);
      columns.add(column);
    }
    return new LogicalPlan.Extend(
        scan(tables, columns),
        missing,
        missing.stream()
            .map(column ->
                Functions.call(
                    "lost column", Literal.of(column.name()), new Literal(null, column.type())))
            .toList());
  }

  private LogicalPlan union(List<Table> tables, List<ColumnRef> columns) {
    List<LogicalPlan> scans = new ArrayList<>();
    List<List<Expression>> values = new ArrayList<>();
    for (Table table : tables) {
      List<ColumnRef> own = columns.stream().map(ids::columnFor).toList();
      scans.add(new LogicalPlan.Scan(table, own));
      values.add(List.copyOf(own));
    }
    return new LogicalPlan.Union(scans, columns, values);
  }

  /** Gives the scan of a cache any hint that the cached plan ended with. */
  private static LogicalPlan hinted(LogicalPlan scan, LogicalPlan cached) {
    return switch (cached) {
      case LogicalPlan.Hint hint -> hint.withInput(scan);
      case LogicalPlan.Shared mark -> hinted(scan, mark.input());
      default -> scan;
    };
  }
}
