package dev.weir.vectors.table;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** {@link CodeLoops}, copied for each width. */
final class CodeKernel implements CodeLoops {
  private static final int WIDTH =
      KernelTemplate.shape(MethodHandles.lookup(), Shape.class).width();

  @Override
  public void bound(long values, int stride, long nulls, int count, long[] bounds) {
    long least = bounds[0];
    long greatest = bounds[1];
    for (int row = 0; row < count; row++, values += stride) {
      if (nulls == 0 || Raw.getByte(nulls + row) == 0) {
        least = Math.min(least, Raw.get(values, WIDTH));
        greatest = Math.max(greatest, Raw.get(values, WIDTH));
      }
    }
    bounds[0] = least;
    bounds[1] = greatest;
  }

  @Override
  public boolean append(
      long values, long nulls, int count, long least, int radix, long numbers, long into) {
    long greatest = radix - 2L;
    long outside = 0;
    for (int row = 0; row < count; row++) {
      long isNull = nulls == 0 ? 0 : -Raw.getByte(nulls + row);
      long distance = (Raw.get(values + (long) row * WIDTH, WIDTH) - least) & ~isNull;
      outside |= distance | (greatest - distance);
      int digit = (int) (distance | (isNull & (greatest + 1)));
      Raw.putInt(
          into + 4L * row, numbers == 0 ? digit : Raw.getInt(numbers + 4L * row) * radix + digit);
    }
    return outside >= 0;
  }
}
