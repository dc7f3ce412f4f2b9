package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.Position;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The keys and aggregates of one SELECT, gathered while its terms are resolved. */
final class Grouping {
  private final ColumnIds ids;
  private final Extension computedKeys;
  private final Map<Expression, ColumnRef> keys = new LinkedHashMap<>();
  private final Map<Aggregation, ColumnRef> results = new LinkedHashMap<>();
  private final Set<Integer> resultIds = new HashSet<>();

  Grouping(ColumnIds ids) {
    this.ids = ids;
    computedKeys = new Extension(ids);
  }

  /** Returns the column that will hold an aggregate's result. */
  ColumnRef result(Aggregation call) {
    ColumnRef result =
        results.computeIfAbsent(
            call, _ -> ids.column(SqlText.shorten(call.sql()), call.type(), call.nullable()));
    resultIds.add(result.index());
    return result;
  }

  void addKey(Expression key, Position position) {
    if (Plans.readsAny(key, resultIds)) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          "The aggregate " + SqlText.quote(key) + " cannot stand in GROUP BY.");
    }
    keys.computeIfAbsent(key, computedKeys::column);
  }

  boolean isKey(Expression value) {
    return keys.containsKey(value);
  }

  boolean hasAggregates() {
    return !results.isEmpty();
  }

  LogicalPlan over(LogicalPlan input) {
    return new LogicalPlan.Aggregate(
        computedKeys.over(input),
        List.copyOf(keys.values()),
        List.copyOf(results.values()),
        List.copyOf(results.keySet()));
  }

  /** Rewrites an expression to read only keys and results. */
  Expression grouped(Expression value, Position position) {
    return substitute(
        value,
        keys,
        column -> {
          if (!resultIds.contains(column.index())) {
            throw position.error(
                ErrorCode.INVALID_QUERY,
                "`%s` is neither grouped nor inside an aggregate. Add it to the grouping, or use min(%s) or the like."
                    .formatted(column.name(), column.name()));
          }
        });
  }

  /** Puts columns in place of the parts that they hold, and reports each other column read. */
  static Expression substitute(
      Expression value, Map<Expression, ColumnRef> held, Consumer<ColumnRef> other) {
    ColumnRef holder = value instanceof Literal ? null : held.get(value);
    if (holder != null) {
      return holder;
    }
    if (value instanceof ColumnRef column) {
      other.accept(column);
    }
    return value instanceof Call call
        ? Expressions.mapArguments(call, argument -> substitute(argument, held, other))
        : value;
  }
}
