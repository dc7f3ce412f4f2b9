package dev.weir.operators.aggregate.states;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Storage;
import dev.weir.vectors.packed.PackedLoops;
import java.lang.invoke.MethodHandles;

/** The loops of {@link SumAccumulator}, copied for each kind of input. */
final class SumKernel implements SumAccumulator.Loops {
  private static final Storage INPUT =
      KernelTemplate.shape(MethodHandles.lookup(), SumAccumulator.Shape.class).input();
  private static final int WIDTH = INPUT.width();
  private static final boolean FLOATING = INPUT == Storage.FLOAT64;
  private static final boolean WIDE = INPUT == Storage.INT128;
  private static final int WRAPS = WIDE ? 16 : 8;

  @Override
  public void add(long values, int count, long groups, long states, long width) {
    for (int row = 0; row < count; row++) {
      addOne(values, row, states + Raw.getInt(groups + 4L * row) * width);
    }
  }

  @Override
  public void addOne(long values, int row, long state) {
    addValue(values + (long) row * WIDTH, WIDTH, state);
  }

  @Override
  public void addAll(long values, int count, long state) {
    if (FLOATING) {
      double sum = Raw.getDouble(state);
      for (int row = 0; row < count; row++) {
        sum += Raw.getDouble(values + 8L * row);
      }
      Raw.putDouble(state, sum);
    } else if (WIDE) {
      for (int row = 0; row < count; row++) {
        addWide(values + 16L * row, state);
      }
    } else if (WIDTH < 8) {
      for (int first = 0; first < count; first += PackedLoops.MOST_SUMMED) {
        addLong(
            PackedLoops.of(WIDTH)
                .sum(
                    values + (long) first * WIDTH,
                    Math.min(PackedLoops.MOST_SUMMED, count - first),
                    true),
            state);
      }
    } else {
      // The halves of a batch's values cannot overflow, so the loop has no test in it.

      long wrapped = 0;
      long high = 0;
      long end = values + (long) count * WIDTH;
      long at = values;
      for (; at <= end - 4L * WIDTH; at += 4L * WIDTH) {
        long first = Raw.get(at, WIDTH);
        long second = Raw.get(at + WIDTH, WIDTH);
        long third = Raw.get(at + 2L * WIDTH, WIDTH);
        long fourth = Raw.get(at + 3L * WIDTH, WIDTH);
        wrapped += (first + second) + (third + fourth);
        high += ((first >> 32) + (second >> 32)) + ((third >> 32) + (fourth >> 32));
      }
      for (; at < end; at += WIDTH) {
        wrapped += Raw.get(at, WIDTH);
        high += Raw.get(at, WIDTH) >> 32;
      }
      addLong(wrapped - (high << 32), state);
      addLong(high << 32, state);
      addWraps((high >> 32) + ((high >>> 31) & 1), state);
    }
  }

  @Override
  public void addTotal(long total, long state) {
    addLong(total, state);
  }

  @Override
  public void merge(long partials, int count, long groups, long states, long width) {
    for (int row = 0; row < count; row++, partials += width) {
      long state = states + Raw.getInt(groups + 4L * row) * width;
      addValue(partials, 8, state);
      if (!FLOATING) {
        addWraps(Raw.getLong(partials + WRAPS), state);
      }
    }
  }

  private static void addValue(long value, int integerWidth, long state) {
    if (FLOATING) {
      Raw.putDouble(state, Raw.getDouble(state) + Raw.getDouble(value));
    } else if (WIDE) {
      addWide(value, state);
    } else {
      addLong(Raw.get(value, integerWidth), state);
    }
  }

  private static void addLong(long value, long state) {
    long before = Raw.getLong(state);
    long after = before + value;
    Raw.putLong(state, after);
    countWrap(before, value, after, state);
  }

  private static void addWide(long value, long state) {
    long low = Raw.getLong(state) + Raw.getLong(value);
    long before = Raw.getLong(state + 8);
    long high = Raw.getLong(value + 8);
    long after = before + high + (Long.compareUnsigned(low, Raw.getLong(value)) < 0 ? 1 : 0);
    Raw.putLong(state, low);
    Raw.putLong(state + 8, after);
    countWrap(before, high, after, state);
  }

  private static void countWrap(long before, long added, long after, long state) {
    if (((before ^ after) & (added ^ after)) < 0) {
      addWraps(added < 0 ? -1 : 1, state);
    }
  }

  private static void addWraps(long wraps, long state) {
    Raw.putLong(state + WRAPS, Raw.getLong(state + WRAPS) + wraps);
  }
}
