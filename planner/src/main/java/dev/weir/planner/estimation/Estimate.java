package dev.weir.planner.estimation;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.numbers.Bands;
import dev.weir.planner.logical.Plans;
import dev.weir.types.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The size of a result.
 *
 * @param columns finds a column by its id, or gives null if nothing is known of it
 */
public record Estimate(double rows, IntFunction<@Nullable ColumnEstimate> columns) {
  /** Far from overflowing when the runtime multiplies it by a row's width. */
  private static final double MOST_ROWS = 1e13;

  /** Of the rows, the share that start a group when nothing is known of a key. */
  private static final double GROUP_SHARE = 0.25;

  public Estimate {
    rows = Math.clamp(rows, 0, MOST_ROWS);
  }

  Estimate withRows(double other) {
    return new Estimate(other, columns);
  }

  /** Returns a result with some of these rows. */
  Estimate reducedTo(double fewer) {
    return changing(fewer, spread -> spread.within(fewer));
  }

  Estimate changing(double other, UnaryOperator<ColumnEstimate> change) {
    return new Estimate(
        other,
        id -> {
          ColumnEstimate spread = columns.apply(id);
          return spread == null ? null : change.apply(spread);
        });
  }

  /**
   * Returns how many groups some keys make. The keys of one source make no more than it has rows
   * left.
   */
  public double groups(List<ColumnRef> keys) {
    Map<Integer, Double> bySource = new HashMap<>();
    for (ColumnRef key : keys) {
      ColumnEstimate spread = spread(key);
      double values =
          Math.min(
              spread.reach(),
              spread.values() * (spread.basis() == ColumnEstimate.Basis.GUESSED ? GROUP_SHARE : 1));
      bySource.merge(
          spread.source(),
          Math.max(values, 1),
          (before, own) -> Math.min(before * own, Math.max(before, spread.reach())));
    }
    double combinations = 1;
    for (double values : bySource.values()) {
      combinations *= values;
    }
    return keys.isEmpty() ? 1 : Math.min(combinations, rows);
  }

  /** Returns the spread of a column, or of a value that is computed from this result's columns. */
  public ColumnEstimate spread(Expression value) {
    ColumnEstimate known = value instanceof ColumnRef column ? columns.apply(column.index()) : null;
    if (known != null) {
      return known;
    }
    if (value instanceof Literal) {
      return ColumnEstimate.atMost(1, value.nullable() ? 1 : 0, rows);
    }
    if (value instanceof Call call && !Expressions.isVolatile(call)) {
      if ((call.is(Builtin.REMAINDER) || call.is(Builtin.POSITIVE_REMAINDER))
          && call.type().kind().isIntegral()
          && call.argument(1) instanceof Literal(Number divisor, DataType _)) {
        ColumnEstimate whole = spread(call.argument(0));
        return whole.mapped(
            Math.clamp(Math.abs(divisor.doubleValue()), 1, Math.max(whole.values(), 1)),
            ColumnEstimate.Basis.BOUNDED);
      }
      if (call.is(Builtin.BAND) && call.argument(2) instanceof Literal(Integer bits, DataType _)) {
        return ColumnEstimate.atMost(Bands.DOUBLINGS << bits, 0, rows);
      }
      if ((call.is(Builtin.ADD) || call.is(Builtin.SUBTRACT))
          && call.argument(1) instanceof Literal(Number amount, DataType _)) {
        return spread(call.argument(0))
            .shifted(call.is(Builtin.ADD) ? amount.doubleValue() : -amount.doubleValue());
      }
      if (call.is(Builtin.TRY)
          || (call.is(Builtin.CAST)
              && call.type().kind().isNumeric()
              && call.argument(0).type().kind().isNumeric())) {
        return spread(call.argument(0));
      }
      if (call.is(Builtin.CASE)
          && call.equals(Aggregates.when(call.argument(0), call.argument(1)))) {
        return spread(call.argument(1));
      }
      Set<Integer> read = Plans.ids(List.of(call));
      ColumnEstimate only = read.size() == 1 ? columns.apply(read.iterator().next()) : null;
      if (only != null) {
        // A function may merge values, so their number is now a bound at best.
        return call.is(Builtin.CAST)
                && call.type().kind().isNumeric()
                && call.argument(0) instanceof ColumnRef
            ? only
            : only.mapped(only.values(), ColumnEstimate.Basis.GUESSED);
      }
    }
    return ColumnEstimate.unknown(-1, rows);
  }

  Estimate times(double factor) {
    return withRows(rows * factor);
  }
}
