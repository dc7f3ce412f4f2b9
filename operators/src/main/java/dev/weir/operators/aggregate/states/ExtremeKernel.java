package dev.weir.operators.aggregate.states;

import dev.weir.core.Cancellation;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.vectors.ColumnBounds;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import dev.weir.vectors.table.KeyTable;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The loop of {@link ExtremeAccumulator}, copied for each kind of input and each direction. */
final class ExtremeKernel implements ExtremeAccumulator.Loop {
  private static final ExtremeAccumulator.Shape SHAPE =
      KernelTemplate.shape(MethodHandles.lookup(), ExtremeAccumulator.Shape.class);
  private static final Storage INPUT = SHAPE.input();
  private static final int WIDTH = INPUT.width();
  private static final int FEW_GROUPS = 128;

  @Override
  public void fold(
      ExtremeAccumulator.Candidates candidates,
      ExtremeAccumulator.@Nullable Candidates carried,
      int count,
      long groups,
      States states) {
    int offset = candidates.kept().offset();
    int seenOffset = candidates.kept().seenOffset();
    long value = candidates.values();
    if (WIDTH <= 8 && carried == null && areScattered(groups, count)) {
      foldNumbers(
          candidates, count, groups, states.first + offset, states.width, seenOffset - offset);
      return;
    }
    for (int at = 0; at < count; at++, value += candidates.stride()) {
      long row = states.row(groups, at);
      if (INPUT == Storage.VIEW) {
        Views.checkIfLong(value, states.cancellation);
      }
      if (!candidates.isNull(at)
          && (Raw.getByte(row + seenOffset) == 0
              || (SHAPE.greatest() ? isLess(row + offset, value) : isLess(value, row + offset)))) {
        keep(value, row + offset, row + seenOffset, states.heap);
        if (carried != null) {
          carried.keep(at, row, states.heap);
        }
      }
    }
  }

  /** In few groups, or in a run, a branch that seldom finds a new best is the quicker way. */
  private static boolean areScattered(long groups, int count) {
    return count > 0 && Raw.getInt(groups) > FEW_GROUPS && !KeyTable.comeInRuns(groups, count);
  }

  /** Does not branch on the values: in a group with few rows so far, a new best is common. */
  private static void foldNumbers(
      ExtremeAccumulator.Candidates candidates,
      int count,
      long groups,
      long bests,
      long width,
      int seenDistance) {
    long value = candidates.values();
    long stride = candidates.stride();
    long flags = candidates.flags();
    long flagStride = candidates.flagStride();
    int absent = candidates.absent();
    for (int at = 0; at < count; at++, value += stride) {
      long best = bests + Raw.getInt(groups + 4L * at) * width;
      long present = flags == 0 ? 1 : Raw.getByte(flags + at * flagStride) ^ absent;
      long seen = Raw.getByte(best + seenDistance);
      long better = SHAPE.greatest() ? less(key(best), key(value)) : less(key(value), key(best));
      long taken = -(present & (better | ~seen));
      Raw.put(best, WIDTH, (Raw.get(value, WIDTH) & taken) | (Raw.get(best, WIDTH) & ~taken));
      Raw.putByte(best + seenDistance, (byte) (seen | present));
    }
  }

  /** Returns 1 or 0: the sign of the difference, corrected where that overflows. */
  private static long less(long left, long right) {
    long difference = left - right;
    return (WIDTH < 8 && INPUT != Storage.FLOAT32
            ? difference
            : difference ^ ((left ^ right) & (difference ^ left)))
        >>> 63;
  }

  @Override
  public boolean isUnbeaten(long best, ColumnBounds bounds) {
    return WIDTH <= 8
        && (SHAPE.greatest() ? bounds.greatestKey() <= key(best) : bounds.leastKey() >= key(best));
  }

  @Override
  public int find(long values, long nulls, int count, Cancellation cancellation) {
    if (WIDTH <= 4 && INPUT != Storage.FLOAT32 && nulls == 0 && count > 0) {
      return findSmall(values, count);
    }
    int found = 0;
    while (found < count && nulls != 0 && Raw.getByte(nulls + found) != 0) {
      found++;
    }
    if (found == count) {
      return -1;
    }
    long best = values + (long) found * WIDTH;
    long bestKey = key(best);
    for (int row = found + 1; row < count; row++) {
      long value = values + (long) row * WIDTH;
      long key = key(value);
      if (INPUT == Storage.VIEW) {
        Views.checkIfLong(value, cancellation);
      }
      boolean better =
          WIDTH > 8
              ? (SHAPE.greatest() ? isLess(best, value) : isLess(value, best))
              : (SHAPE.greatest() ? key > bestKey : key < bestKey);
      if (better && (nulls == 0 || Raw.getByte(nulls + row) == 0)) {
        best = value;
        bestKey = key;
      }
    }
    return (int) ((best - values) / WIDTH);
  }

  /** The JIT makes vector code of a loop that keeps only the best value, and not its position. */
  private static int findSmall(long values, int count) {
    int best = (int) key(values);
    for (int row = 0; row < count; row++) {
      int key = (int) key(values + (long) row * WIDTH);
      best = SHAPE.greatest() ? Math.max(best, key) : Math.min(best, key);
    }
    int found = 0;
    while (found < count - 1 && (int) key(values + (long) found * WIDTH) != best) {
      found++;
    }
    return found;
  }

  /** Returns a long that orders as a value of up to 8 bytes does. */
  private static long key(long value) {
    if (INPUT == Storage.FLOAT64 || INPUT == Storage.FLOAT32) {
      return ColumnBounds.key(WIDTH == 8 ? Raw.getDouble(value) : Raw.getFloat(value));
    }
    return WIDTH > 8 ? 0 : Raw.get(value, WIDTH);
  }

  @SuppressWarnings("IfChainToSwitch") // The JIT folds these tests, but not a switch on an enum.
  private static boolean isLess(long left, long right) {
    if (INPUT == Storage.VIEW) {
      return Views.compare(left, right) < 0;
    } else if (INPUT == Storage.INT128) {
      int high = Long.compare(Raw.getLong(left + 8), Raw.getLong(right + 8));
      return high < 0
          || (high == 0 && Long.compareUnsigned(Raw.getLong(left), Raw.getLong(right)) < 0);
    }
    return key(left) < key(right);
  }

  @Override
  public void keep(long value, long best, long seen, @Nullable ByteHeap heap) {
    Raw.putByte(seen, (byte) 1);
    if (WIDTH < 16) {
      Raw.put(best, WIDTH, Raw.get(value, WIDTH));
      return;
    }
    Raw.putLong(best, Raw.getLong(value));
    Raw.putLong(best + 8, Raw.getLong(value + 8));
    int length = INPUT == Storage.VIEW ? Views.outsideBytes(best) : 0;
    if (length != 0 && heap != null) {
      // Reusing the group's room keeps an ascending input from filling the heap with old values.
      int room = Raw.getInt(seen + 9);
      if (length > room) {
        room = Math.max(length, room + room / 2);
        Raw.putLong(seen + 1, heap.allocate(room));
        Raw.putInt(seen + 9, room);
      }
      Views.moveTo(best, Raw.getLong(seen + 1));
    }
  }
}
