package dev.weir.expressions.kernel;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** The loop of {@link ScalarLoop}, copied for each shape. */
final class ScalarKernel implements ScalarLoop {
  private static final Shape SHAPE = KernelTemplate.shape(MethodHandles.lookup(), Shape.class);
  private static final Scalar OPERATION = SHAPE.operation();
  private static final long WIDTH = SHAPE.width();
  private static final long FIRST = SHAPE.firstStride();
  private static final long SECOND = SHAPE.secondStride();
  private static final long THIRD = SHAPE.thirdStride();
  private static final int VIEWS = SHAPE.views();

  @Override
  public int run(Site site, long out, long[] arguments, long nulls, int from, int rows) {
    long first = arguments[0];
    long second = arguments[1];
    long third = arguments[2];
    for (int row = from; row < rows; row++) {
      long result = out + row * WIDTH;
      if (nulls != 0 && Raw.getByte(nulls + row) != 0) {
        Raw.put(result, (int) Math.min(WIDTH, 8), 0);
        if (WIDTH == 16) {
          Raw.putLong(result + 8, 0);
        }
        continue;
      }
      if ((VIEWS & 1) != 0) {
        site.spendOn(first + row * FIRST);
      }
      if ((VIEWS & 2) != 0) {
        site.spendOn(second + row * SECOND);
      }
      if ((VIEWS & 4) != 0) {
        site.spendOn(third + row * THIRD);
      }
      if (!OPERATION.apply(
          site, result, first + row * FIRST, second + row * SECOND, third + row * THIRD)) {
        return row;
      }
    }
    return rows;
  }
}
