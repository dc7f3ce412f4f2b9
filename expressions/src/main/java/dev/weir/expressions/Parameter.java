package dev.weir.expressions;

import dev.weir.types.DataType;

/**
 * A constant that is given when the plan runs.
 *
 * @param name its name or, for a {@code ?}, its position from 1
 */
public record Parameter(String name, DataType type, boolean nullable) implements Expression {
  @Override
  public String sql() {
    return label(name);
  }

  public static String label(String name) {
    return (!name.isEmpty() && Character.isDigit(name.charAt(0)) ? "?" : ":") + name;
  }
}
