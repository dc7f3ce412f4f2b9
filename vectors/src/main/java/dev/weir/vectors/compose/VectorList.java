package dev.weir.vectors.compose;

import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;

/** Vectors of one length, which belong to others, seen as a batch. */
public final class VectorList implements Batch {
  private final Vector[] columns;
  private int size;

  public VectorList(int columnCount) {
    columns = new Vector[columnCount];
  }

  public VectorList set(int column, Vector vector) {
    columns[column] = vector;
    return resize(vector.size());
  }

  public VectorList resize(int rows) {
    size = rows;
    return this;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int columnCount() {
    return columns.length;
  }

  @Override
  public DataType type(int column) {
    return columns[column].type();
  }

  @Override
  public Vector column(int column) {
    return columns[column];
  }
}
