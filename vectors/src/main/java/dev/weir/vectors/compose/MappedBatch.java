package dev.weir.vectors.compose;

import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.ColumnBounds;
import dev.weir.vectors.PackedColumn;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import org.jspecify.annotations.Nullable;

/** Some columns of another batch, in any order and with repeats. Nothing is copied. */
public final class MappedBatch implements Batch {
  private final int[] columns;
  private Batch parent = EMPTY;

  public MappedBatch(int[] columns) {
    this.columns = columns.clone();
  }

  public MappedBatch show(Batch batch) {
    parent = batch;
    return this;
  }

  @Override
  public int size() {
    return parent.size();
  }

  @Override
  public int columnCount() {
    return columns.length;
  }

  @Override
  public DataType type(int column) {
    return parent.type(columns[column]);
  }

  @Override
  public Vector column(int column) {
    return parent.column(columns[column]);
  }

  @Override
  public void gather(int column, Selection rows, Vector into) {
    parent.gather(columns[column], rows, into);
  }

  @Override
  public @Nullable PackedColumn packed(int column) {
    return parent.packed(columns[column]);
  }

  @Override
  public @Nullable ColumnBounds bounds(int column) {
    return parent.bounds(columns[column]);
  }

  @Override
  public @Nullable Batch storedFields(int column) {
    return parent.storedFields(columns[column]);
  }

  @Override
  public long maskedSum(int column) {
    return parent.maskedSum(columns[column]);
  }

  @Override
  public long nulls(int column) {
    return parent.nulls(columns[column]);
  }
}
