package dev.weir.operators.simple;

import dev.weir.core.Settings;
import dev.weir.memory.Reservation;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the strings that one driver's expressions make. How large they will be cannot be known
 * beforehand, so a computation that starts to take too much memory is stopped, to be tried again on
 * half the rows.
 */
final class StringRation {
  private static final long LEAST_ROOM = 4L * Workspace.BATCH_STRING_BYTES;

  private final Reservation reservation;
  private final long room;
  private final Selection range;
  private final SelectedBatch slice;
  private int sliceRows = Integer.MAX_VALUE;
  private int count;

  StringRation(Workspace workspace, Settings settings) {
    reservation = workspace.reservation();
    room =
        Math.min(
            settings.get(Settings.EXPRESSION_BYTES),
            Math.max(LEAST_ROOM, reservation.budget().cap() / 512));
    range = new Selection(workspace);
    slice = new SelectedBatch(workspace);
  }

  /**
   * Returns a computation's result for some rows from one on, or null if it must be tried again on
   * fewer.
   */
  <T> @Nullable T tryNext(Batch input, int first, Function<Batch, T> computation) {
    count = Math.min(sliceRows, input.size() - first);
    Batch rows = count == input.size() ? input : slice.select(input, range.range(first, count));
    reservation.ration(count > 1 ? room : Long.MAX_VALUE);
    try {
      T result = computation.apply(rows);
      if (first + count == input.size()) {
        sliceRows = (int) Math.min(Integer.MAX_VALUE, 2L * sliceRows);
      }
      return result;
    } catch (Reservation.RationSpent _) {
      sliceRows = count / 2;
      return null;
    } finally {
      reservation.ration(Long.MAX_VALUE);
    }
  }

  /** Returns how many rows the last result is for. */
  int rows() {
    return count;
  }
}
