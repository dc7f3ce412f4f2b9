package dev.weir.planner.logical;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.relation.JoinType;
import dev.weir.expressions.table.Table;
import java.util.List;

/**
 * An operation on rows. Columns are a set with no order: most operations pass on all of their
 * input's, and those that nothing reads are dropped when the plan is lowered.
 */
public sealed interface LogicalPlan {
  List<LogicalPlan> inputs();

  /** Returns the same operation on other inputs. */
  LogicalPlan withInputs(List<LogicalPlan> inputs);

  /** Returns the same operation with its own expressions and columns rewritten. */
  LogicalPlan map(Rewrite rewrite);

  /** An operation with no input. */
  sealed interface Leaf extends LogicalPlan {
    @Override
    default List<LogicalPlan> inputs() {
      return List.of();
    }

    @Override
    default LogicalPlan withInputs(List<LogicalPlan> inputs) {
      return this;
    }
  }

  /** An operation with one input. */
  sealed interface Unary extends LogicalPlan {
    LogicalPlan input();

    LogicalPlan withInput(LogicalPlan input);

    @Override
    default List<LogicalPlan> inputs() {
      return List.of(input());
    }

    @Override
    default LogicalPlan withInputs(List<LogicalPlan> inputs) {
      return withInput(inputs.getFirst());
    }

    @Override
    default LogicalPlan map(Rewrite rewrite) {
      return this;
    }
  }

  /** Reads a table, whose columns these are, in order. */
  record Scan(Table table, List<ColumnRef> columns) implements Leaf {
    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Scan(table, rewrite.columns(columns));
    }
  }

  record Range(long start, long end, long step, ColumnRef column) implements Leaf {
    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Range(start, end, step, rewrite.column(column));
    }
  }

  record Filter(LogicalPlan input, Expression condition) implements Unary {
    /** Returns the input if there is no condition. */
    public static LogicalPlan of(LogicalPlan input, List<Expression> conditions) {
      return conditions.isEmpty() ? input : new Filter(input, Expressions.and(conditions));
    }

    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Filter(other, condition);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Filter(input, rewrite.apply(condition));
    }
  }

  /** Adds columns, in ascending order of id, that are computed from the input's. */
  record Extend(LogicalPlan input, List<ColumnRef> columns, List<Expression> values)
      implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Extend(other, columns, values);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Extend(input, rewrite.columns(columns), rewrite.all(values));
    }

    public boolean isVolatile() {
      return values.stream().anyMatch(Expressions::isVolatile);
    }
  }

  /** Gives each row once for each variant, which has a value for each of the added columns. */
  record Expand(LogicalPlan input, List<ColumnRef> columns, List<List<Expression>> variants)
      implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Expand(other, columns, variants);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Expand(
          input, rewrite.columns(columns), variants.stream().map(rewrite::all).toList());
    }
  }

  /** Gives only the keys, which are distinct columns of the input, and a result for each call. */
  record Aggregate(
      LogicalPlan input, List<ColumnRef> keys, List<ColumnRef> results, List<Aggregation> calls)
      implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Aggregate(other, keys, results, calls);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Aggregate(
          input,
          rewrite.columns(keys),
          rewrite.columns(results),
          calls.stream().map(call -> call.withArguments(rewrite.all(call.arguments()))).toList());
    }
  }

  /** One key of a sort. */
  record Order(Expression value, boolean descending, boolean nullsFirst) {
    public Order withValue(Expression other) {
      return new Order(other, descending, nullsFirst);
    }
  }

  /** Sorts, and keeps the first rows, or all if the limit is {@link Long#MAX_VALUE}. */
  record Sort(LogicalPlan input, List<Order> keys, long limit) implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Sort(other, keys, limit);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Sort(
          input,
          keys.stream().map(key -> key.withValue(rewrite.apply(key.value()))).toList(),
          limit);
    }
  }

  record Limit(LogicalPlan input, long offset, long limit) implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Limit(other, offset, limit);
    }
  }

  /** Deals rows by the hash of some keys or else evenly; 0 partitions leaves the number open. */
  record Repartition(LogicalPlan input, int partitions, List<Expression> keys) implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Repartition(other, partitions, keys);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Repartition(input, partitions, rewrite.all(keys));
    }
  }

  /** Asks the next join above to broadcast this side. */
  record Broadcast(LogicalPlan input) implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Broadcast(other);
    }
  }

  /** Says that a cache may hold these columns of the input, in this order. */
  record Cached(LogicalPlan input, List<ColumnRef> columns, Cache cache) implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Cached(other, columns, cache);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Cached(input, rewrite.columns(columns), cache);
    }
  }

  record Join(LogicalPlan left, LogicalPlan right, JoinType type, Expression condition)
      implements LogicalPlan {
    @Override
    public List<LogicalPlan> inputs() {
      return List.of(left, right);
    }

    @Override
    public LogicalPlan withInputs(List<LogicalPlan> inputs) {
      return new Join(inputs.get(0), inputs.get(1), type, condition);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Join(left, right, type, rewrite.apply(condition));
    }
  }

  /** Gives only new columns, for which each input has a list of values of the same types. */
  record Union(List<LogicalPlan> inputs, List<ColumnRef> columns, List<List<Expression>> values)
      implements LogicalPlan {
    @Override
    public LogicalPlan withInputs(List<LogicalPlan> others) {
      return new Union(others, columns, values);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Union(
          inputs, rewrite.columns(columns), values.stream().map(rewrite::all).toList());
    }
  }
}
