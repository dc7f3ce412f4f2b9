package dev.weir.expressions;

import dev.weir.types.DataType;

/**
 * A constant that is given when the plan runs.
 *
 * @param slot its position among the parameters, from 0
 */
public record Parameter(int slot, DataType type) implements Expression {
  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public String sql() {
    return "?" + (slot + 1);
  }
}
