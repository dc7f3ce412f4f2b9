package dev.weir.types;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.Locale;

/**
 * A type with no parameters.
 *
 * @param kind any family but decimal, the intervals that have fields, and the nested ones
 */
public record SimpleType(Kind kind) implements DataType {
  /** Refuses the decimal family, which needs a precision and a scale. */
  public SimpleType {
    if (kind == Kind.DECIMAL) {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "A decimal needs a precision and scale.");
    }
    if (kind == Kind.YEAR_MONTH_INTERVAL || kind == Kind.DAY_TIME_INTERVAL) {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "Such an interval needs its fields.");
    }
    if (kind.isNested()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "An array, map or struct needs the types of its members.");
    }
  }

  @Override
  public String simpleString() {
    return kind == Kind.CALENDAR_INTERVAL ? "interval" : kind.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return simpleString();
  }
}
