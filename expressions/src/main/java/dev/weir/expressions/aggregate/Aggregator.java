package dev.weir.expressions.aggregate;

import dev.weir.expressions.Expression;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a group or of a window's frame. Each aggregate function of the language is written in
 * terms of these few operations, whose results are columns.
 */
public interface Aggregator {
  Expression aggregate(Aggregation call);

  /** Returns an array of the values that are not null, if these rows can give one by themselves. */
  default Optional<Expression> collect(Expression value, boolean distinct) {
    return Optional.empty();
  }

  /** Returns a value of the first row, or of the last. */
  Expression end(Expression value, boolean last, boolean ignoreNulls);

  /**
   * Where each row stands in the order of a value, for the arguments of {@link #aggregate} to read.
   *
   * @param rank that of the last value that is equal, from 1 and with nulls last
   * @param count the greatest rank of a value that is not null
   */
  record Place(Expression value, Expression rank, Expression count) {}

  /** Returns each row's position, if the rows come in an order that the query asked for. */
  Optional<Expression> position();

  /** If there is such an order, returns a value that is null except in the first row to have it. */
  default Optional<Expression> firstOfEach(Expression value) {
    return Optional.empty();
  }

  /**
   * Ranks the rows by a value.
   *
   * @param weight how many rows each counts as, or null for one
   */
  Place place(Expression value, boolean descending, boolean distinct, @Nullable Expression weight);

  /** A percentile to take. See {@code WindowCall.Quantile}. */
  record Quantile(double fraction, boolean interpolates, boolean descending) {}

  /**
   * Returns whether these are frames that differ from row to row, which have no {@link #place} or
   * {@link #frequency}.
   */
  default boolean moves() {
    return false;
  }

  /** Returns a percentile of doubles or bigints, in frames that {@link #moves move}. */
  default Expression quantile(Expression value, Quantile wanted) {
    throw new IllegalStateException("These rows do not move.");
  }

  /**
   * A value in each row, and how many of the rows have it, for the arguments of {@link #aggregate}
   * to read.
   */
  record Frequency(Expression value, Expression count) {}

  Frequency frequency(Expression value);
}
