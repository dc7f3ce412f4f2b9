package dev.weir.vectors.compose;

import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;

/** A vector seen as a batch, in which it is every column. */
public record OneColumn(Vector vector, int columnCount) implements Batch {
  public OneColumn(Vector vector) {
    this(vector, 1);
  }

  @Override
  public int size() {
    return vector.size();
  }

  @Override
  public DataType type(int column) {
    return vector.type();
  }

  @Override
  public Vector column(int column) {
    return vector;
  }
}
