package dev.weir.expressions;

import dev.weir.types.DataType;

/**
 * A column of the input.
 *
 * @param index its position in the batch; in a logical plan, its id
 */
public record ColumnRef(int index, String name, DataType type, boolean nullable)
    implements Expression {
  public ColumnRef withIndex(int other) {
    return new ColumnRef(other, name, type, nullable);
  }

  public ColumnRef asNullable() {
    return nullable ? this : new ColumnRef(index, name, type, true);
  }

  @Override
  public String sql() {
    return name;
  }
}
