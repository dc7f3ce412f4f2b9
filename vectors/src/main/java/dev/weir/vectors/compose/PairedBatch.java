package dev.weir.vectors.compose;

import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;

/** The columns of one batch followed by those of another of the same length. Nothing is copied. */
public final class PairedBatch implements Batch {
  private Batch left = EMPTY;
  private Batch right = EMPTY;
  private int split;

  /** Kept, since asking would walk down a whole chain of joins. */
  private int size;

  public PairedBatch show(Batch first, Batch second) {
    left = first;
    right = second;
    split = first.columnCount();
    size = first.size();
    return this;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int columnCount() {
    return split + right.columnCount();
  }

  @Override
  public DataType type(int column) {
    return column < split ? left.type(column) : right.type(column - split);
  }

  @Override
  public Vector column(int column) {
    return column < split ? left.column(column) : right.column(column - split);
  }

  @Override
  public void gather(int column, Selection rows, Vector into) {
    (column < split ? left : right).gather(column < split ? column : column - split, rows, into);
  }
}
