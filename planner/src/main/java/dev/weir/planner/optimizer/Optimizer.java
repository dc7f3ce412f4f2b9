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
import dev.weir.tables.Table;
import dev.weir.types.StructField;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;

/** The rules, in the order in which they run. */
public final class Optimizer {
  private final ColumnIds ids;
  private final ConstantFolding folding;
  private final Settings settings;
  private final boolean enabled;
  private final IdentityHashMap<Object, Integer> uses = new IdentityHashMap<>();
  private final IdentityHashMap<Object, LogicalPlan.Shared> shared = new IdentityHashMap<>();

  private Optimizer(ColumnIds ids, Constants constants, Settings settings) {
    this.ids = ids;
    folding = new ConstantFolding(constants);
    this.settings = settings;
    enabled = settings.get(Settings.OPTIMIZER);
  }

  public static LogicalPlan optimize(
      LogicalPlan plan, ColumnIds ids, Constants constants, Settings settings) {
    Optimizer optimizer = new Optimizer(ids, constants, settings);
    LogicalPlan read = optimizer.readCaches(plan);
    optimizer.countUses(read);
    if (optimizer.enabled && optimizer.uses.values().stream().anyMatch(count -> count > 1)) {
      read =
          SharedFilters.apply(
              Plans.bottomUp(
                  Plans.bottomUp(read, optimizer::unmarkedIfUsedOnce),
                  SharedFilters::withoutLastColumns));
      optimizer.uses.clear();
      optimizer.countUses(read);
    }
    return optimizer.optimize(read);
  }

  private LogicalPlan optimize(LogicalPlan plan) {
    // Folding is not optional: it gives now() one value for the whole query.
    LogicalPlan result = Plans.mapAll(share(plan), value -> folding.apply(Plans.held(value)));
    UnaryOperator<LogicalPlan> pushdown =
        enabled ? FilterPushdown::apply : UnaryOperator.identity();
    result = pushdown.apply(result);
    result = FallibleKeys.apply(result, ids).map(pushdown).orElse(result);
    if (enabled) {
      result = JoinOrder.apply(result, new Estimates());
      result = Plans.bottomUp(result, SortRules::limitSort);
      result = SortRules.dropUnseenSorts(result, true);
      result = UnseenExchanges.drop(result, true);
      result = RepeatedJoins.share(result);
      result = Plans.bottomUp(result, new EarlyGrouping(ids, new Estimates())::rewrite);
      result = Plans.bottomUp(result, new PercentileBands(ids, new Estimates())::rewrite);
      result = new EagerAggregation(ids, new Estimates()).apply(result);
      result = CachedBuilds.apply(result, settings);
    }
    return Plans.bottomUp(result, new DistinctAggregates(ids)::rewrite);
  }

  private void countUses(LogicalPlan plan) {
    if (!(plan instanceof LogicalPlan.Shared mark)
        || uses.merge(mark.identity(), 1, Integer::sum) == 1) {
      for (LogicalPlan input : plan.inputs()) {
        countUses(input);
      }
    }
  }

  private LogicalPlan unmarkedIfUsedOnce(LogicalPlan step) {
    return step instanceof LogicalPlan.Shared mark && uses.getOrDefault(mark.identity(), 1) == 1
        ? mark.input()
        : step;
  }

  /** Optimises alone, and once, each marked plan that is used twice, and drops the other marks. */
  private LogicalPlan share(LogicalPlan plan) {
    if (!(plan instanceof LogicalPlan.Shared mark)) {
      return Plans.mapInputs(plan, this::share);
    }
    if (uses.getOrDefault(mark.identity(), 1) == 1) {
      return share(mark.input());
    }
    LogicalPlan.Shared first = shared.get(mark.identity());
    if (first == null) {
      first = new LogicalPlan.Shared(optimize(mark.input()), mark.columns(), mark.identity());
      shared.put(mark.identity(), first);
    }
    return new LogicalPlan.SharedScan(first, mark.columns());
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
