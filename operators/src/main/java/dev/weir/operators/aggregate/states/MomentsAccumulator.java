package dev.weir.operators.aggregate.states;

import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;

/**
 * Keeps, for pairs of doubles with no null, their count, their means, and the sums of the products
 * of their distances from the means. Updating those step by step loses none of the digits that
 * subtracting large sums of squares would. Each mean is kept as its distance from the first value,
 * so that it has digits to spare where the values are large and close.
 *
 * @param y the second column, or -1 to keep only the first four words, for one column
 */
public record MomentsAccumulator(int x, int y, int offset) implements Accumulator {
  private static final int COUNT = 0;
  private static final int FIRST_X = 8;
  private static final int MEAN_X = 16;
  private static final int XX = 24;
  private static final int FIRST_Y = 32;
  private static final int MEAN_Y = 40;
  private static final int YY = 48;
  private static final int XY = 56;

  static int stateWords(int arguments) {
    return 4 * arguments;
  }

  @Override
  public void update(Batch input, long groups, States states) {
    Vector xs = input.column(x);
    Vector ys = y < 0 ? xs : input.column(y);
    long xValues = xs.values();
    long yValues = ys.values();
    boolean anyNull = xs.nulls() != 0 || ys.nulls() != 0;
    long first = states.first + offset;
    long width = states.width;
    for (int row = 0, count = input.size(); row < count; row++) {
      if (!anyNull || !(xs.isNull(row) || ys.isNull(row))) {
        add(
            1,
            Raw.getDouble(xValues + 8L * row),
            0,
            Raw.getDouble(yValues + 8L * row),
            0,
            first + Raw.getInt(groups + 4L * row) * width);
      }
    }
  }

  @Override
  public void merge(long rows, int count, long groups, States states) {
    for (int row = 0; row < count; row++) {
      long from = rows + row * states.width + offset;
      long state = states.row(groups, row) + offset;
      if (Raw.getDouble(from + COUNT) > 0) {
        add(
            Raw.getDouble(from + COUNT),
            Raw.getDouble(from + FIRST_X),
            Raw.getDouble(from + MEAN_X),
            y < 0 ? 0 : Raw.getDouble(from + FIRST_Y),
            y < 0 ? 0 : Raw.getDouble(from + MEAN_Y),
            state);
        increase(state + XX, Raw.getDouble(from + XX));
        if (y >= 0) {
          increase(state + YY, Raw.getDouble(from + YY));
          increase(state + XY, Raw.getDouble(from + XY));
        }
      }
    }
  }

  /** Adds some pairs as if they all lay at their means. */
  private void add(
      double pairs, double firstX, double meanX, double firstY, double meanY, long state) {
    double before = Raw.getDouble(state + COUNT);
    if (before == 0) {
      Raw.putDouble(state + FIRST_X, firstX);
      if (y >= 0) {
        Raw.putDouble(state + FIRST_Y, firstY);
      }
    }
    double share = pairs / (before + pairs);
    double weight = before * share;
    double dx = firstX - Raw.getDouble(state + FIRST_X) + meanX - Raw.getDouble(state + MEAN_X);
    Raw.putDouble(state + COUNT, before + pairs);
    increase(state + MEAN_X, dx * share);
    increase(state + XX, dx * weight * dx);
    if (y >= 0) {
      double dy = firstY - Raw.getDouble(state + FIRST_Y) + meanY - Raw.getDouble(state + MEAN_Y);
      increase(state + MEAN_Y, dy * share);
      increase(state + YY, dy * weight * dy);
      increase(state + XY, dx * weight * dy);
    }
  }

  private static void increase(long address, double amount) {
    Raw.putDouble(address, Raw.getDouble(address) + amount);
  }

  /** Returns how to read one of the statistics off the state. It is null where it is undefined. */
  public static Finisher finisher(AggregateCall.Function function, int offset) {
    int lost =
        switch (function) {
          case VAR_POP, STDDEV_POP, COVAR_POP, REGR_SXX, REGR_SYY, REGR_SXY -> 0;
          default -> 1;
        };
    return (rows, width, count, into) -> {
      long values = into.start(count);
      for (int row = 0; row < count; row++) {
        long state = rows + (long) row * width + offset;
        double freedom = Raw.getDouble(state + COUNT) - lost;
        double xx = Raw.getDouble(state + XX);
        double divisor =
            function == AggregateCall.Function.CORR
                ? Math.sqrt(xx * Raw.getDouble(state + YY))
                : freedom;
        if (freedom <= 0 || divisor == 0) {
          into.setNull(row);
          continue;
        }
        Raw.putDouble(
            values + 8L * row,
            switch (function) {
              case VAR_POP, VAR_SAMP -> xx / divisor;
              case STDDEV_POP, STDDEV_SAMP -> Math.sqrt(xx / divisor);
              // A regression names its columns the other way round.
              case REGR_SXX -> Raw.getDouble(state + YY);
              case REGR_SYY -> xx;
              case REGR_SXY -> Raw.getDouble(state + XY);
              default -> Raw.getDouble(state + XY) / divisor;
            });
      }
    };
  }
}
