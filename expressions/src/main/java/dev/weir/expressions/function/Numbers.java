package dev.weir.expressions.function;

import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Days;
import dev.weir.memory.Raw;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.LongUnaryOperator;

/** Reads and writes numbers whose width is a constant of the calling operation. */
public final class Numbers {
  private Numbers() {}

  /** Writes an integer, and returns whether it fits the width. */
  public static boolean putExact(long out, int width, long value) {
    Raw.put(out, width, value);
    int spare = 64 - 8 * width;
    return value << spare >> spare == value;
  }

  /** Writes a sum of longs, and returns whether it fits one. */
  public static boolean putSum(long out, long left, long right) {
    long sum = left + right;
    Raw.putLong(out, sum);
    return ((left ^ sum) & (right ^ sum)) >= 0;
  }

  /** Writes the timestamp of a day and the microseconds since its start, if there is one. */
  public static boolean putTime(long out, long days, long timeOfDay) {
    long micros = days * Days.MICROS + timeOfDay;
    Raw.putLong(out, micros);
    return Days.ofMicros(micros) == days;
  }

  /** A function from integers of one width to those of another. */
  public record Mapping(int from, LongUnaryOperator function, int to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      return putExact(out, to, function.applyAsLong(Raw.get(value, from)));
    }
  }

  public static double getFloating(long address, int width) {
    return width == 8 ? Raw.getDouble(address) : Raw.getFloat(address);
  }

  /** Writes a float or double, and returns true. */
  public static boolean putFloating(long out, int width, double value) {
    if (width == 8) {
      Raw.putDouble(out, value);
    } else {
      Raw.putFloat(out, (float) value);
    }
    return true;
  }

  /** Writes a boolean, and returns true. */
  public static boolean putFlag(long out, boolean value) {
    Raw.putByte(out, (byte) (value ? 1 : 0));
    return true;
  }

  /** Writes a product of longs, and returns whether it fits the width. */
  public static boolean putProduct(long out, int width, long left, long right) {
    long product = left * right;
    return putExact(out, width, product) && Math.multiplyHigh(left, right) == product >> 63;
  }

  /**
   * Writes a quotient rounded half away from zero, and returns whether it fits the width. The
   * divisor is not zero.
   */
  public static boolean putRounded(long out, int width, long dividend, long divisor) {
    long quotient = dividend / divisor;
    long rest = Math.abs(dividend - quotient * divisor);
    boolean up = Long.compareUnsigned(2 * rest, Math.abs(divisor)) >= 0;
    return putExact(out, width, up ? quotient + ((dividend ^ divisor) >> 63 | 1) : quotient)
        && (dividend != Long.MIN_VALUE || divisor != -1);
  }

  /**
   * Writes an integer times a decimal, or divided by one that is not zero, rounded half away from
   * zero. Returns whether it fits the width.
   */
  public static boolean putScaled(
      long out, int width, long whole, DecimalType type, long decimal, boolean divides) {
    if (type.precision() <= Storage.INT64_DIGITS) {
      long unscaled = Raw.getLong(decimal);
      long power = Decimals.power(type.scale());
      long factor = divides ? power : unscaled;
      if (Math.multiplyHigh(whole, factor) == (whole * factor) >> 63) {
        return putRounded(out, width, whole * factor, divides ? unscaled : power);
      }
    }
    BigDecimal number = (BigDecimal) Values.read(type, decimal);
    BigInteger result =
        (divides
                ? BigDecimal.valueOf(whole).divide(number, 0, RoundingMode.HALF_UP)
                : BigDecimal.valueOf(whole).multiply(number).setScale(0, RoundingMode.HALF_UP))
            .toBigInteger();
    return result.bitLength() < Long.SIZE && putExact(out, width, result.longValue());
  }
}
