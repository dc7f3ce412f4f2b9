package dev.weir.expressions;

import dev.weir.types.DataType;

/**
 * A constant that is given when the plan runs.
 *
 * @param name its name or, for a {@code ?}, its position from 1
 */
public record Parameter(String name, DataType type, boolean nullable) implements Expression {
  private static final String CONSTANT = "constant ";

  /** Returns a slot for a query's nth constant, which is to be planned much as that would be. */
  public static Parameter forConstant(int number, DataType type) {
    return new Parameter(CONSTANT + number, type, false);
  }

  public boolean standsForConstant() {
    return name.startsWith(CONSTANT);
  }

  @Override
  public String sql() {
    return label(name);
  }

  public static String label(String name) {
    return (!name.isEmpty() && Character.isDigit(name.charAt(0)) ? "?" : ":") + name;
  }
}
