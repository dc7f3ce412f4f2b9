package dev.weir.shuffle;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Views;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.rows.RowShape;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * {@link ScatterLoop}, copied for each shape of row that comes in bulk, and once for all others.
 */
final class ScatterKernel implements ScatterLoop {
  private static final RowShape SHAPE =
      KernelTemplate.shape(MethodHandles.lookup(), RowShape.class);
  private static final @Nullable ValueMover MOVER =
      SHAPE.equals(ANY) ? null : ValueMover.of(SHAPE.width());

  @Override
  public int distribute(
      RowShape given, long rows, long partitions, int first, int count, long cursors) {
    RowShape shape = MOVER == null ? given : SHAPE;
    int width = shape.width();
    int views = shape.keyViews() + shape.otherViews();
    for (int at = first; at < count; at++) {
      long row = rows + (long) at * width;
      long cursor = cursors + 16L * Raw.getInt(partitions + 4L * at);
      long to = Raw.getLong(cursor);
      long end = Raw.getLong(cursor + 8);
      for (int view = 0; view < views; view++) {
        end -= Views.outsideBytes(row + offset(shape, view));
      }
      if (to + width > end) {
        return at;
      }
      Raw.putLong(cursor, to + width);
      if (MOVER != null) {
        MOVER.move(row, to);
      } else if (width >= Long.BYTES) {
        Views.copyLong(row, to, width);
      } else if (width > 0) {
        Raw.putInt(to, Raw.getInt(row));
      }
      if (views > 0) {
        Raw.putLong(cursor + 8, end);
        moveStrings(given, row, to, end + RowLayout.SLACK);
      }
    }
    return count;
  }

  /** Reads the views from the source, since the copies may still be on their way to the cache. */
  private static void moveStrings(RowShape given, long row, long copy, long to) {
    RowShape shape = MOVER == null ? given : SHAPE;
    for (int view = 0; view < shape.keyViews() + shape.otherViews(); view++) {
      int offset = offset(shape, view);
      int length = Views.length(row + offset);
      if (length > Views.INLINE) {
        Views.copyLong(Raw.getLong(row + offset + 8), to, length);
        Raw.putLong(copy + offset + 8, to);
        to += length;
      }
    }
  }

  private static int offset(RowShape shape, int view) {
    return view < shape.keyViews()
        ? view * Views.BYTES
        : shape.keyBytes() + (view - shape.keyViews()) * Views.BYTES;
  }
}
