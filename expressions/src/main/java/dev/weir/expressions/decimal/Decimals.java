package dev.weir.expressions.decimal;

import dev.weir.memory.Raw;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Powers of ten, and the slow but general form of decimals. */
public final class Decimals {
  /** The largest power of ten that a double holds exactly. */
  public static final int EXACT_DOUBLE_POWERS = 22;

  private static final long[] POWERS = new long[Storage.INT64_DIGITS + 1];
  private static final double[] DOUBLE_POWERS = new double[EXACT_DOUBLE_POWERS + 1];

  static {
    POWERS[0] = 1;
    DOUBLE_POWERS[0] = 1;
    for (int digits = 1; digits < DOUBLE_POWERS.length; digits++) {
      DOUBLE_POWERS[digits] = DOUBLE_POWERS[digits - 1] * 10;
      if (digits < POWERS.length) {
        POWERS[digits] = POWERS[digits - 1] * 10;
      }
    }
  }

  private Decimals() {}

  /** Returns ten to a power from 0 to 18. */
  public static long power(int digits) {
    return POWERS[digits];
  }

  /** Returns ten to a power from 0 to 22. */
  public static double doublePower(int digits) {
    return DOUBLE_POWERS[digits];
  }

  /** Returns whether the integer of this width at an address fits in a long. */
  public static boolean fitsLong(long address, int width) {
    return width <= 8 || Raw.getLong(address + 8) == Raw.getLong(address) >> 63;
  }

  /** Writes a long as an integer of 8 or 16 bytes. */
  public static void putLong(long address, int width, long value) {
    Raw.putLong(address, value);
    if (width == 16) {
      Raw.putLong(address + 8, value >> 63);
    }
  }

  /** Rounds half up to a type's scale, and returns null if the result has too many digits. */
  public static @Nullable BigDecimal round(BigDecimal number, DecimalType type) {
    // Deciding the extremes first keeps a huge exponent from costing time and memory.
    long wholeDigits = (long) number.precision() - number.scale();
    if (number.signum() == 0 || wholeDigits < -type.scale()) {
      return BigDecimal.valueOf(0, type.scale());
    }
    if (wholeDigits > type.precision()) {
      return null;
    }
    BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
    return rounded.precision() <= type.precision() ? rounded : null;
  }

  /**
   * Returns a double times ten to a power, rounded half up as its shortest decimal text would be,
   * or NaN where only that text can tell: near a half, or when the result is large.
   */
  public static double scaleAndRound(double value, int digits) {
    if (digits < 0 || digits > EXACT_DOUBLE_POWERS) {
      return Double.NaN;
    }
    double scaled = value * DOUBLE_POWERS[digits];
    double rounded = Math.rint(scaled);
    double doubt = Math.abs(scaled) * 0x1p-50;
    return Math.abs(scaled - rounded) + doubt < 0.5 ? rounded + 0.0 : Double.NaN;
  }
}
