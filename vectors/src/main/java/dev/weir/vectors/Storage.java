package dev.weir.vectors;

import dev.weir.types.DataType;
import dev.weir.types.DecimalType;

/** How a type's values lie in memory. */
public enum Storage {
  /** Boolean (0 or 1), tinyint and void. */
  INT8(1),
  INT16(2),
  /** Int, date, and an interval of months. */
  INT32(4),
  /**
   * Bigint, both timestamps, an interval of microseconds, and the unscaled value of a decimal of up
   * to 18 digits.
   */
  INT64(8),
  FLOAT32(4),
  FLOAT64(8),
  /**
   * The unscaled value of a longer decimal, in two's complement: the low word, then the high. A
   * calendar interval is its microseconds, its days and its months.
   */
  INT128(16),
  /** String and binary, see {@link Views}; and the nested types, see {@link Member}. */
  VIEW(Views.BYTES);

  public static final int INT64_DIGITS = 18;

  private final int width;

  Storage(int width) {
    this.width = width;
  }

  public static Storage of(DataType type) {
    return switch (type.kind()) {
      case VOID, BOOLEAN, TINYINT -> INT8;
      case SMALLINT -> INT16;
      case INT, DATE, YEAR_MONTH_INTERVAL -> INT32;
      case BIGINT, TIMESTAMP, TIMESTAMP_NTZ, DAY_TIME_INTERVAL -> INT64;
      case CALENDAR_INTERVAL -> INT128;
      case FLOAT -> FLOAT32;
      case DOUBLE -> FLOAT64;
      case DECIMAL -> ((DecimalType) type).precision() <= INT64_DIGITS ? INT64 : INT128;
      case STRING, BINARY, ARRAY, MAP, STRUCT -> VIEW;
    };
  }

  /** Returns the bytes that one value takes. */
  public int width() {
    return width;
  }

  /** Returns whether it is an integer of up to 8 bytes. */
  public boolean fitsLong() {
    return this == INT8 || this == INT16 || this == INT32 || this == INT64;
  }
}
