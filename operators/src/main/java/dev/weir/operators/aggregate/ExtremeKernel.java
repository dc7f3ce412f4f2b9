package dev.weir.operators.aggregate;

import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The loop of {@link ExtremeAccumulator}, copied for each kind of input and each direction. */
final class ExtremeKernel implements ExtremeAccumulator.Loop {
  private static final ExtremeAccumulator.Shape SHAPE =
      KernelTemplate.shape(MethodHandles.lookup(), ExtremeAccumulator.Shape.class);
  private static final Storage INPUT = SHAPE.input();
  private static final int WIDTH = INPUT.width();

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
    for (int at = 0; at < count; at++, value += candidates.stride()) {
      long row = states.row(groups, at);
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

  @SuppressWarnings("IfChainToSwitch") // The JIT folds these tests, but not a switch on an enum.
  private static boolean isLess(long left, long right) {
    if (INPUT == Storage.VIEW) {
      return Views.compare(left, right) < 0;
    } else if (INPUT == Storage.INT128) {
      int high = Long.compare(Raw.getLong(left + 8), Raw.getLong(right + 8));
      return high < 0
          || (high == 0 && Long.compareUnsigned(Raw.getLong(left), Raw.getLong(right)) < 0);
    } else if (INPUT == Storage.FLOAT64) {
      return Double.compare(Raw.getDouble(left), Raw.getDouble(right)) < 0;
    } else if (INPUT == Storage.FLOAT32) {
      return Float.compare(Raw.getFloat(left), Raw.getFloat(right)) < 0;
    }
    return Raw.get(left, WIDTH) < Raw.get(right, WIDTH);
  }

  @Override
  public void keep(long value, long best, long seen, ByteHeap heap) {
    Raw.putByte(seen, (byte) 1);
    if (WIDTH < 16) {
      Raw.put(best, WIDTH, Raw.get(value, WIDTH));
      return;
    }
    Raw.putLong(best, Raw.getLong(value));
    Raw.putLong(best + 8, Raw.getLong(value + 8));
    int length = INPUT == Storage.VIEW ? Views.outsideBytes(best) : 0;
    if (length != 0) {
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
