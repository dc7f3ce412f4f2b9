package dev.weir.types;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;

/**
 * An exact decimal number.
 *
 * @param precision the number of digits, 1 to 38
 * @param scale how many of them follow the point
 */
public record DecimalType(int precision, int scale) implements DataType {
  /** The most digits that a decimal has. */
  public static final int MAX_PRECISION = 38;

  /** Refuses a precision or scale out of range. */
  public DecimalType {
    if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "decimal(%d,%d) is not a type: the precision is 1 to 38, and the scale 0 to the precision."
              .formatted(precision, scale));
    }
  }

  @Override
  public Kind kind() {
    return Kind.DECIMAL;
  }

  @Override
  public String simpleString() {
    return "decimal(" + precision + "," + scale + ")";
  }

  @Override
  public String toString() {
    return simpleString();
  }
}
