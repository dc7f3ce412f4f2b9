package dev.weir.vectors.packed;

import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.ColumnBounds;
import dev.weir.vectors.PackedColumn;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * The rows of another batch whose bits are set, for one thread. It is a batch like any other. But
 * when few rows are masked, a test that cannot fail is quicker on the {@link #whole}, whose columns
 * are still packed.
 */
public final class MaskedBatch implements Batch {
  private final Selection list;
  private final SelectedBatch selected;
  private Batch whole = EMPTY;
  private long[] mask = {};
  private int size;
  private boolean listed;

  public MaskedBatch(Workspace workspace) {
    list = new Selection(workspace);
    selected = new SelectedBatch(workspace);
  }

  /**
   * Shows some rows of a batch, given a bit for each row and none set past the last. Neither may
   * change while it is in use.
   */
  public Batch show(Batch from, long[] bits) {
    whole = from;
    mask = bits;
    listed = false;
    size = 0;
    for (int first = 0; first < from.size(); first += Long.SIZE) {
      size += Long.bitCount(bits[first / Long.SIZE]);
    }
    return size == from.size() ? from : this;
  }

  /**
   * Returns whether so few rows are masked that testing them too costs less than passing over them.
   */
  public boolean isMostlyWhole() {
    return size >= whole.size() / 2;
  }

  public Batch whole() {
    return whole;
  }

  /** Drops the masked rows from a filter of the whole. */
  public RowFilter narrow(RowFilter rows) {
    rows.keepMasked(mask);
    return rows;
  }

  /** Drops the masked rows from a selection of the whole. */
  public Selection narrow(Selection rows) {
    return retain(rows, mask);
  }

  static Selection retain(Selection rows, long[] bits) {
    long address = rows.address();
    int kept = 0;
    for (int at = 0, count = rows.size(); at < count; at++) {
      int row = Raw.getInt(address + 4L * at);
      Raw.putInt(address + 4L * kept, row);
      kept += (int) (bits[row >>> 6] >>> row) & 1;
    }
    return rows.finish(kept);
  }

  private Batch selected() {
    if (!listed) {
      int rows = whole.size();
      long next = list.start(rows);
      for (int first = 0; first < rows; first += Long.SIZE) {
        next =
            Selection.append(
                mask[first / Long.SIZE], first, Math.min(Long.SIZE, rows - first), next);
      }
      selected.select(whole, list.finish(size));
      listed = true;
    }
    return selected;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int columnCount() {
    return whole.columnCount();
  }

  @Override
  public DataType type(int column) {
    return whole.type(column);
  }

  @Override
  public Vector column(int column) {
    return selected().column(column);
  }

  @Override
  public void gather(int column, Selection rows, Vector into) {
    selected().gather(column, rows, into);
  }

  @Override
  public @Nullable ColumnBounds bounds(int column) {
    return whole.bounds(column);
  }

  @Override
  public long maskedSum(int column) {
    return isMostlyWhole() ? PackedSums.of(whole, column, mask) : NO_SUM;
  }

  @Override
  public long nulls(int column) {
    PackedColumn packed = whole.packed(column);
    return packed != null && !packed.isCoded() && packed.nulls() == 0 ? 0 : column(column).nulls();
  }
}
