package dev.weir.expressions.window;

import dev.weir.expressions.aggregate.AggregateCall;
import java.io.Serializable;

/** A window function of input columns. */
public sealed interface WindowCall extends Serializable {
  /** Returns what plans call it. */
  String sql();

  /** A function of a row's place in its partition. */
  record Ranking(Kind kind, int tiles, String sql) implements WindowCall {
    /** {@code tiles} matters only to {@code NTILE}, and is then positive. */
    public enum Kind {
      ROW_NUMBER,
      RANK,
      DENSE_RANK,
      PERCENT_RANK,
      CUME_DIST,
      NTILE,
      /** How many rows come before the row or tie with it. Percentiles use it. */
      ROWS_SO_FAR
    }
  }

  /**
   * {@code lead}, or with a negative offset {@code lag}.
   *
   * @param fallback the column, of the same type, that gives the result when there is no such row;
   *     or -1 for null
   */
  record Offset(int column, long offset, int fallback, boolean ignoreNulls, String sql)
      implements WindowCall {}

  /**
   * A value of the frame, or null if it has too few.
   *
   * @param position from 1 for the first, or from -1 for the last
   */
  record Nth(int column, long position, WindowFrame frame, boolean ignoreNulls, String sql)
      implements WindowCall {}

  /** An array of the frame's values that are not null, in order; if distinct, the first of each. */
  record Collect(int column, boolean distinct, WindowFrame frame, String sql)
      implements WindowCall {}

  /**
   * A percentile of the frame's values, which are doubles or bigints.
   *
   * @param interpolates whether it lies between the two nearest doubles, or is the first value that
   *     reaches the fraction
   */
  record Quantile(
      int column,
      double fraction,
      boolean interpolates,
      boolean descending,
      WindowFrame frame,
      String sql)
      implements WindowCall {}

  /** An aggregate of the frame. */
  record Aggregate(AggregateCall call, WindowFrame frame, String sql) implements WindowCall {}
}
