package dev.weir.expressions.function.logic;

import dev.weir.core.Cancellation;
import dev.weir.expressions.function.Comparisons;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.lang.invoke.MethodHandles;

/** The loop of {@link Extremes}, copied for each storage and direction. */
final class ExtremesKernel implements Extremes.Loop {
  private static final Extremes.Shape SHAPE =
      KernelTemplate.shape(MethodHandles.lookup(), Extremes.Shape.class);
  private static final Storage STORAGE = SHAPE.storage();
  private static final int WIDTH = STORAGE.width();

  @Override
  public void take(Vector candidates, Vector result, int rows, Cancellation cancellation) {
    long missing = result.nulls();
    long nulls = candidates.nulls();
    long best = result.values();
    long value = candidates.values();
    for (int row = 0; row < rows; row++, best += WIDTH, value += WIDTH) {
      if (nulls != 0 && Raw.getByte(nulls + row) != 0) {
        continue;
      }
      if (STORAGE == Storage.VIEW) {
        Views.checkIfLong(value, cancellation);
      }
      long wins = Raw.getByte(missing + row);
      if (WIDTH <= 8 || wins == 0) {
        wins |=
            Comparisons.less(
                STORAGE, SHAPE.greatest() ? best : value, SHAPE.greatest() ? value : best);
      }
      Raw.putByte(missing + row, (byte) 0);
      if (WIDTH <= 8) {
        // Which one wins is seldom predictable, so this does not branch on it.
        Raw.put(best, WIDTH, (Raw.get(value, WIDTH) & -wins) | (Raw.get(best, WIDTH) & (wins - 1)));
      } else if (wins != 0) {
        Utf8.copy(value, WIDTH, best);
        if (STORAGE == Storage.VIEW) {
          Views.own(best, result.heap());
        }
      }
    }
  }
}
