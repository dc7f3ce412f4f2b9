package dev.weir.vectors.rows;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Turns batches into rows, for one thread. The rows are valid until the next call and, since long
 * strings are not copied, no longer than the batch.
 */
public final class RowEncoder {
  private final RowLayout layout;
  private final int[] columns;
  private final Storage[] storages;
  private final Buffer buffer;
  private int keyStride;

  /** Makes an encoder that fills the layout's first columns from the batch columns listed. */
  public RowEncoder(RowLayout layout, int[] columns, Workspace workspace) {
    this.layout = layout;
    this.columns = columns.clone();
    storages = new Storage[columns.length];
    Arrays.setAll(storages, layout::storage);
    buffer = workspace.buffer();
  }

  /** Makes an encoder of batches that have the layout's columns. */
  public RowEncoder(RowLayout layout, Workspace workspace) {
    this(layout, IntStream.range(0, layout.schema().size()).toArray(), workspace);
  }

  /** Returns the address of the batch's rows. */
  public long encode(Batch batch) {
    return encode(batch, columns.length, layout.width());
  }

  /** Returns the address of the batch's keys alone, {@link #keyStride} bytes apart. */
  public long encodeKeys(Batch batch) {
    if (layout.keyCount() == 1 && layout.nullOffset(0) < 0 && !isFloating(0)) {
      keyStride = storages[0].width();
      return batch.column(columns[0]).values();
    }
    keyStride = (layout.key().bytes() + 3) & ~3;
    return encode(batch, layout.keyCount(), keyStride);
  }

  public int keyStride() {
    return keyStride;
  }

  private long encode(Batch batch, int columnCount, int stride) {
    int count = batch.size();
    long rows = buffer.ensure((long) count * stride + RowLayout.SLACK);
    for (int column = 0; column < columnCount; column++) {
      Vector vector = batch.column(columns[column]);
      long values = rows + layout.offset(column);
      ValueMover.of(vector.width()).copy(vector.values(), vector.width(), values, stride, count);
      if (column < layout.keyCount() && isFloating(column)) {
        normalise(storages[column], values, stride, count);
      }
      if (layout.nullOffset(column) >= 0) {
        encodeNulls(vector.nulls(), rows + layout.nullOffset(column), stride, count);
      }
    }
    return rows;
  }

  private static void encodeNulls(long nulls, long to, int stride, int count) {
    if (nulls != 0) {
      ValueMover.of(1).copy(nulls, 1, to, stride, count);
      return;
    }
    for (int row = 0; row < count; row++, to += stride) {
      Raw.putByte(to, (byte) 0);
    }
  }

  private boolean isFloating(int column) {
    return storages[column] == Storage.FLOAT32 || storages[column] == Storage.FLOAT64;
  }

  /** Gives equal keys equal bits: -0.0 becomes 0.0, and every NaN the same NaN. */
  private static void normalise(Storage storage, long value, int stride, int count) {
    for (int row = 0; row < count; row++, value += stride) {
      if (storage == Storage.FLOAT32) {
        Raw.putInt(value, Float.floatToIntBits(Raw.getFloat(value) + 0f));
      } else {
        Raw.putLong(value, Double.doubleToLongBits(Raw.getDouble(value) + 0d));
      }
    }
  }
}
