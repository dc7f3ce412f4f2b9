package dev.weir.operators.aggregate.states;

import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;

/**
 * Keeps the count of some doubles, their mean, and the sums of the second, third and fourth powers
 * of their distances from it. States combine by Pébay's formulas, of which adding one value is a
 * case.
 */
public record ShapeAccumulator(int argument, int offset) implements Accumulator {
  static final int STATE_WORDS = 5;

  private static final int COUNT = 0;
  private static final int MEAN = 8;
  private static final int SQUARES = 16;
  private static final int CUBES = 24;
  private static final int FOURTHS = 32;

  @Override
  public void update(Batch input, long groups, States states) {
    Vector values = input.column(argument);
    for (int row = 0, count = input.size(); row < count; row++) {
      if (!values.isNull(row)) {
        add(
            1,
            Raw.getDouble(values.values() + 8L * row),
            0,
            0,
            0,
            states.row(groups, row) + offset);
      }
    }
  }

  @Override
  public void merge(long rows, int count, long groups, States states) {
    for (int row = 0; row < count; row++) {
      long from = rows + row * states.width + offset;
      if (Raw.getDouble(from + COUNT) > 0) {
        add(
            Raw.getDouble(from + COUNT),
            Raw.getDouble(from + MEAN),
            Raw.getDouble(from + SQUARES),
            Raw.getDouble(from + CUBES),
            Raw.getDouble(from + FOURTHS),
            states.row(groups, row) + offset);
      }
    }
  }

  private static void add(
      double added, double mean, double squares, double cubes, double fourths, long state) {
    double before = Raw.getDouble(state + COUNT);
    double ownSquares = Raw.getDouble(state + SQUARES);
    double ownCubes = Raw.getDouble(state + CUBES);
    double distance = before == 0 ? 0 : mean - Raw.getDouble(state + MEAN);
    double step = distance / (before + added);
    double between = distance * step * before * added;
    Raw.putDouble(state + COUNT, before + added);
    Raw.putDouble(state + MEAN, before == 0 ? mean : Raw.getDouble(state + MEAN) + step * added);
    Raw.putDouble(state + SQUARES, ownSquares + squares + between);
    Raw.putDouble(
        state + CUBES,
        ownCubes
            + cubes
            + between * step * (before - added)
            + 3 * step * (before * squares - added * ownSquares));
    Raw.putDouble(
        state + FOURTHS,
        Raw.getDouble(state + FOURTHS)
            + fourths
            + between * step * step * (before * before - before * added + added * added)
            + 6 * step * step * (before * before * squares + added * added * ownSquares)
            + 4 * step * (before * cubes - added * ownCubes));
  }

  /** Returns how to read the skewness, or the excess kurtosis, off the state. */
  public static Finisher finisher(AggregateCall.Function function, int offset) {
    return (rows, width, count, into) -> {
      long values = into.start(count);
      for (int row = 0; row < count; row++) {
        long state = rows + (long) row * width + offset;
        double all = Raw.getDouble(state + COUNT);
        double squares = Raw.getDouble(state + SQUARES);
        if (squares == 0) {
          into.setNull(row);
        } else {
          Raw.putDouble(
              values + 8L * row,
              function == AggregateCall.Function.SKEWNESS
                  ? Math.sqrt(all)
                      * Raw.getDouble(state + CUBES)
                      / Math.sqrt(squares * squares * squares)
                  : all * Raw.getDouble(state + FOURTHS) / (squares * squares) - 3);
        }
      }
    };
  }
}
