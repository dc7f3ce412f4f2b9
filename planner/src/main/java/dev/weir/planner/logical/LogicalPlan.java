package dev.weir.planner.logical;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.relation.Distribution;
import dev.weir.expressions.relation.JoinHint;
import dev.weir.expressions.relation.JoinType;
import dev.weir.expressions.relation.PartitionFunction;
import dev.weir.expressions.window.WindowCall;
import dev.weir.expressions.window.Windowing;
import dev.weir.tables.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /** Adds columns that are computed from the input's. */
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

  /**
   * Gives each row once for each member of an array or map, and adds its position and then the
   * element, or the key and the value. An outer one keeps a row that has none, with nulls.
   */
  record Generate(LogicalPlan input, Expression value, List<ColumnRef> columns, boolean outer)
      implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Generate(other, value, columns, outer);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Generate(input, rewrite.apply(value), rewrite.columns(columns), outer);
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

    public static List<Order> map(List<Order> keys, Rewrite rewrite) {
      return keys.stream().map(key -> key.withValue(rewrite.apply(key.value()))).toList();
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
      return new Sort(input, Order.map(keys, rewrite), limit);
    }
  }

  record Limit(LogicalPlan input, long offset, long limit) implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Limit(other, offset, limit);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return this;
    }
  }

  /**
   * Distributes rows into partitions; 0 leaves their number open. Only a range has use for
   * directions.
   */
  record Repartition(LogicalPlan input, Distribution distribution, int partitions, List<Order> keys)
      implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Repartition(other, distribution, partitions, keys);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Repartition(input, distribution, partitions, Order.map(keys, rewrite));
    }
  }

  /** Merges partitions into at most some number, without moving rows. */
  record Coalesce(LogicalPlan input, int partitions) implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Coalesce(other, partitions);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return this;
    }
  }

  /** Sorts each partition by itself. */
  record SortWithin(LogicalPlan input, List<Order> keys) implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new SortWithin(other, keys);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new SortWithin(input, Order.map(keys, rewrite));
    }
  }

  /** Gives only the columns that a caller's function makes of some of the input's. */
  record MapPartitions(
      LogicalPlan input, List<ColumnRef> read, List<ColumnRef> columns, PartitionFunction function)
      implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new MapPartitions(other, read, columns, function);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new MapPartitions(input, rewrite.columns(read), rewrite.columns(columns), function);
    }
  }

  /**
   * Fails if two of the rows that meet a condition have the same keys.
   *
   * @param side what the error calls the input
   */
  record RequireUnique(LogicalPlan input, List<Expression> keys, Expression condition, String side)
      implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new RequireUnique(other, keys, condition, side);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new RequireUnique(input, rewrite.all(keys), rewrite.apply(condition), side);
    }
  }

  /** Tells the next join above how to treat this side. */
  record Hint(LogicalPlan input, JoinHint hint) implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Hint(other, hint);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return this;
    }
  }

  /** Changes nothing, and has the physical plan show some text. */
  record Note(LogicalPlan input, String text) implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Note(other, text);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return this;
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

  /** Adds the results of window functions; a rank limit lets it drop rows that rank lower. */
  record Window(
      LogicalPlan input,
      List<Expression> partition,
      List<Order> order,
      List<ColumnRef> columns,
      List<Windowing> calls,
      long rankLimit)
      implements Unary {
    /** Numbers the rows of each partition from 1. */
    public static Window numbering(
        LogicalPlan input, List<ColumnRef> partition, List<Order> order, ColumnIds ids) {
      Windowing call = Windowing.ranking(WindowCall.Ranking.Kind.ROW_NUMBER, 0);
      return new Window(
          input,
          List.copyOf(partition),
          order,
          List.of(ids.column(call.call().sql(), call.type(), false)),
          List.of(call),
          Long.MAX_VALUE);
    }

    public Window partitionedBy(List<Expression> keys) {
      return new Window(input, keys, order, columns, calls, rankLimit);
    }

    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Window(other, partition, order, columns, calls, rankLimit);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Window(
          input,
          rewrite.all(partition),
          Order.map(order, rewrite),
          rewrite.columns(columns),
          calls.stream().map(call -> call.withArguments(rewrite.all(call.arguments()))).toList(),
          rankLimit);
    }
  }

  /** Marks one use of a plan. Uses of the same identity must see the same rows in these columns. */
  record Shared(LogicalPlan input, List<ColumnRef> columns, Object identity) implements Unary {
    @Override
    public LogicalPlan withInput(LogicalPlan other) {
      return new Shared(other, columns, identity);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Shared(input, rewrite.columns(columns), identity);
    }
  }

  /** Reads a plan that is computed once, and that has been optimised alone, under other ids. */
  record SharedScan(Shared shared, List<ColumnRef> columns) implements Leaf {
    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new SharedScan(shared, rewrite.columns(columns));
    }
  }

  /** Joins; an existence join, and no other, has a mark that says whether a row has a match. */
  record Join(
      LogicalPlan left,
      LogicalPlan right,
      JoinType type,
      Expression condition,
      @Nullable ColumnRef mark)
      implements LogicalPlan {
    public Join(LogicalPlan left, LogicalPlan right, JoinType type, Expression condition) {
      this(left, right, type, condition, null);
    }

    public static Join cross(LogicalPlan left, LogicalPlan right) {
      return new Join(left, right, JoinType.INNER, Literal.TRUE);
    }

    @Override
    public List<LogicalPlan> inputs() {
      return List.of(left, right);
    }

    @Override
    public LogicalPlan withInputs(List<LogicalPlan> inputs) {
      return new Join(inputs.get(0), inputs.get(1), type, condition, mark);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Join(
          left, right, type, rewrite.apply(condition), mark == null ? null : rewrite.column(mark));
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

  /**
   * Gives the anchor's rows, and then those that the step makes of the last ones, until it makes
   * none. It is taken out of a plan before any rule sees that.
   */
  record Recursive(
      LogicalPlan anchor,
      List<ColumnRef> first,
      LogicalPlan step,
      List<ColumnRef> next,
      List<ColumnRef> columns,
      Recursion recursion)
      implements LogicalPlan {
    @Override
    public List<LogicalPlan> inputs() {
      return List.of(anchor, step);
    }

    @Override
    public LogicalPlan withInputs(List<LogicalPlan> inputs) {
      return new Recursive(inputs.get(0), first, inputs.get(1), next, columns, recursion);
    }

    @Override
    public LogicalPlan map(Rewrite rewrite) {
      return new Recursive(
          anchor,
          rewrite.columns(first),
          step,
          rewrite.columns(next),
          rewrite.columns(columns),
          recursion);
    }
  }
}
