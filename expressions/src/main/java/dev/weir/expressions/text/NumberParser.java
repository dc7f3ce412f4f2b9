package dev.weir.expressions.text;

import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.decimal.WideInteger;
import dev.weir.memory.Raw;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;

/** Reads the number at a cursor, which must take all of the text. */
final class NumberParser {
  private static final int LARGEST_POWER_OF_FIVE = 27;
  private static final long LARGEST_EXPONENT = 1L << 40;

  private final TextCursor text;
  private final WideInteger wide = new WideInteger();

  // What scan() found: the number is its significant digits times ten to the exponent.
  private long firstDigit;
  private long digitCount;
  private long exponent;

  /** The significant digits, if there are at most 18. */
  private long mantissa;

  NumberParser(TextCursor text) {
    this.text = text;
  }

  boolean integer(int width, long out) {
    boolean negative = text.skipSign();
    long end = text.end;
    // Summed below zero, where there is room for the smallest long.
    long sum = 0;
    for (long at = text.at; at < end; at++) {
      int digit = Raw.getByte(at) - '0';
      if (digit < 0 || digit > 9 || sum < Long.MIN_VALUE / 10) {
        return false;
      }
      sum = sum * 10 - digit;
      if (sum > 0) {
        return false;
      }
    }
    long value = negative ? sum : -sum;
    Raw.put(out, width, value);
    return !text.atEnd() && (negative || value >= 0) && Raw.get(out, width) == value;
  }

  /**
   * Passes digits with an optional point and exponent, and returns whether they are well formed.
   */
  private boolean scan() {
    long start = text.at;
    long point = 0;
    long count = 0;
    long sum = 0;
    long at = start;
    for (; at < text.end; at++) {
      int digit = Raw.getByte(at) - '0';
      if (digit >= 0 && digit <= 9) {
        if (count == 0) {
          firstDigit = at;
        }
        count += (count | digit) != 0 ? 1 : 0;
        sum = sum * 10 + digit;
      } else if (digit == '.' - '0' && point == 0) {
        point = at;
      } else {
        break;
      }
    }
    text.at = at;
    digitCount = count;
    mantissa = sum;
    exponent = point == 0 ? 0 : point + 1 - at;
    return at - start > (point == 0 ? 0 : 1) && scanExponent();
  }

  private boolean scanExponent() {
    if (!text.skip('e') && !text.skip('E')) {
      return true;
    }
    boolean negative = text.skipSign();
    boolean any = text.atDigit();
    long written = 0;
    while (text.atDigit()) {
      written = Math.min(written * 10 + text.takeDigit(), LARGEST_EXPONENT);
    }
    exponent += negative ? -written : written;
    return any;
  }

  boolean decimal(DecimalType type, long out) {
    boolean negative = text.skipSign();
    if (!scan() || !text.atEnd()) {
      return false;
    }
    long shift = exponent + type.scale();
    long kept = digitCount + shift;
    if (digitCount == 0 || kept < 0) {
      return wide.set(0).store(out, type.precision());
    }
    if (kept > type.precision()) {
      return false;
    }
    if (digitCount <= Storage.INT64_DIGITS) {
      wide.set(mantissa).rescale((int) shift);
    } else {
      wide.set(0);
      text.at = firstDigit;
      for (long digit = 0; digit < Math.min(kept, digitCount); digit++) {
        wide.multiply(10);
        wide.grow(nextDigit());
      }
      wide.grow(shift < 0 && nextDigit() >= 5 ? 1 : 0);
      wide.scaleUp((int) Math.max(shift, 0));
    }
    return wide.negateIf(negative).store(out, type.precision());
  }

  private int nextDigit() {
    text.skip('.');
    return text.takeDigit();
  }

  boolean floating(boolean single, long out) {
    long start = text.at;
    boolean negative = text.skipSign();
    double magnitude;
    if (text.is("inf") || text.is("infinity")) {
      magnitude = Double.POSITIVE_INFINITY;
    } else if (text.is("nan")) {
      magnitude = Double.NaN;
      negative = false;
    } else if (!scan()) {
      return false;
    } else if (text.atEnd() || text.is("d") || text.is("f")) {
      magnitude = nearestDouble();
      // Rounding twice goes wrong only from a double that lies halfway between two floats.
      boolean halfway = (Double.doubleToRawLongBits(magnitude) & 0x1FFF_FFFF) == 0x1000_0000;
      if (Double.isNaN(magnitude) || (single && halfway)) {
        return parseSlowly(start, single, out);
      }
    } else {
      boolean hexadecimal = digitCount == 0 && (text.skip('x') || text.skip('X'));
      return hexadecimal && parseSlowly(start, single, out);
    }
    put(negative ? -magnitude : magnitude, single, out);
    return true;
  }

  /** Returns the scanned number correctly rounded, or NaN if that takes more than 128 bits. */
  private double nearestDouble() {
    if (digitCount > Storage.INT64_DIGITS) {
      return Double.NaN;
    }
    if (mantissa == 0 || exponent == 0) {
      return (double) mantissa;
    }
    if (mantissa < 1L << 53 && Math.abs(exponent) <= Decimals.EXACT_DOUBLE_POWERS) {
      double power = Decimals.doublePower((int) Math.abs(exponent));
      return exponent < 0 ? mantissa / power : mantissa * power;
    }
    if (exponent > 0 || exponent < -LARGEST_POWER_OF_FIVE) {
      return Double.NaN;
    }
    // Divides by the power of five to 62 bits or more, with any remainder kept in the lowest.
    long divisor = Math.powExact(5L, (int) -exponent);
    int shift = 62 + Long.numberOfLeadingZeros(mantissa) - Long.numberOfLeadingZeros(divisor);
    long upper = shift >= 64 ? mantissa << (shift - 64) : mantissa >>> (64 - shift);
    long lower = shift >= 64 ? 0 : mantissa << shift;
    long quotient = WideInteger.quotient(upper, lower, divisor);
    long inexact = lower == quotient * divisor ? 0 : 1;
    return Math.scalb((double) (quotient | inexact), (int) exponent - shift);
  }

  private boolean parseSlowly(long start, boolean single, long out) {
    try {
      String number = text.from(start);
      put(single ? Float.parseFloat(number) : Double.parseDouble(number), single, out);
      return true;
    } catch (NumberFormatException _) {
      return false;
    }
  }

  private static void put(double value, boolean single, long out) {
    if (single) {
      Raw.putFloat(out, (float) value);
    } else {
      Raw.putDouble(out, value);
    }
  }
}
