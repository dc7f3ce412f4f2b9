package dev.weir.vectors;

import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.util.Arrays;

/** A batch of vectors that its producer fills. */
public final class VectorBatch implements Batch {
  private final Vector[] columns;
  private int size;

  public VectorBatch(StructType schema, Workspace workspace) {
    columns = new Vector[schema.size()];
    Arrays.setAll(columns, column -> new Vector(schema.field(column).dataType(), workspace));
  }

  /** Sets the number of rows, which every column must have too. */
  public VectorBatch resize(int rows) {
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
