package dev.weir.expressions.decimal;

import dev.weir.memory.Raw;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;

/**
 * A mutable integer of a sign and 127 bits, so that decimals of up to 38 digits make no garbage. An
 * operation that returns false has overflowed and left no useful value.
 */
public final class WideInteger {
  private static final long HALF = 0xFFFF_FFFFL;
  private static final WideInteger[] POWERS = new WideInteger[DecimalType.MAX_PRECISION + 1];

  static {
    for (int digits = 0; digits < POWERS.length; digits++) {
      POWERS[digits] = new WideInteger().set(1);
      POWERS[digits].scaleUp(digits);
    }
  }

  private boolean negative;
  private long high;
  private long low;

  public WideInteger set(long value) {
    negative = value < 0;
    high = 0;
    low = Math.abs(value);
    return this;
  }

  /** Reads a two's complement integer of 1, 2, 4, 8 or 16 bytes. */
  public WideInteger load(long address, int width) {
    if (width < 16) {
      return set(Raw.get(address, width));
    }
    low = Raw.getLong(address);
    high = Raw.getLong(address + 8);
    negative = high < 0;
    if (negative) {
      high = low == 0 ? -high : ~high;
      low = -low;
    }
    return this;
  }

  /** Writes the value as a decimal of this precision is stored, if it has no more digits. */
  public boolean store(long address, int precision) {
    if (compareMagnitude(POWERS[precision]) >= 0) {
      return false;
    }
    Raw.putLong(address, toLong());
    if (precision > Storage.INT64_DIGITS) {
      Raw.putLong(address + 8, negative ? (low == 0 ? -high : ~high) : high);
    }
    return true;
  }

  public boolean isZero() {
    return (high | low) == 0;
  }

  public boolean fitsLong() {
    return high == 0 && (low >= 0 || (negative && low == Long.MIN_VALUE));
  }

  /** Returns the low 64 bits of the two's complement. */
  public long toLong() {
    return negative ? -low : low;
  }

  public WideInteger negateIf(boolean flip) {
    negative ^= flip;
    return this;
  }

  public boolean isNegative() {
    return negative && !isZero();
  }

  private int compareMagnitude(WideInteger other) {
    return high != other.high
        ? Long.compare(high, other.high)
        : Long.compareUnsigned(low, other.low);
  }

  public boolean add(WideInteger other) {
    if (negative == other.negative) {
      high += other.high;
      return high >= 0 && grow(other.low);
    }
    boolean swap = compareMagnitude(other) < 0;
    WideInteger larger = swap ? other : this;
    WideInteger smaller = swap ? this : other;
    long borrow = Long.compareUnsigned(larger.low, smaller.low) < 0 ? 1 : 0;
    high = larger.high - smaller.high - borrow;
    low = larger.low - smaller.low;
    negative = larger.negative;
    return true;
  }

  /** Adds an unsigned amount to the magnitude. */
  public boolean grow(long amount) {
    low += amount;
    high += Long.compareUnsigned(low, amount) < 0 ? 1 : 0;
    return high >= 0;
  }

  public boolean multiply(WideInteger other) {
    negative ^= other.negative;
    if (other.high == 0) {
      return multiply(other.low);
    }
    long factor = low;
    boolean small = high == 0;
    high = other.high;
    low = other.low;
    return small && multiply(factor);
  }

  /** Multiplies the magnitude by an unsigned factor. */
  public boolean multiply(long factor) {
    long carry = Math.unsignedMultiplyHigh(low, factor);
    long upper = high * factor;
    boolean fits = Math.unsignedMultiplyHigh(high, factor) == 0;
    high = upper + carry;
    low *= factor;
    return fits && (upper | carry | high) >= 0;
  }

  /** Multiplies by a power of ten. */
  public boolean scaleUp(int digits) {
    for (int left = digits; left > 0 && !isZero(); left -= Storage.INT64_DIGITS) {
      if (!multiply(Decimals.power(Math.min(left, Storage.INT64_DIGITS)))) {
        return false;
      }
    }
    return true;
  }

  /** Divides by a power of ten, towards zero. */
  public WideInteger truncate(int digits) {
    for (int left = digits; left > 0 && !isZero(); left -= Storage.INT64_DIGITS) {
      divide(Decimals.power(Math.min(left, Storage.INT64_DIGITS)));
    }
    return this;
  }

  /** Multiplies by ten to a power of either sign, rounding half up. */
  public boolean rescale(int digits) {
    if (digits >= 0) {
      return scaleUp(digits);
    }
    int last = Math.min(-digits, Storage.INT64_DIGITS);
    truncate(-digits - last).divideRounding(Decimals.power(last));
    return true;
  }

  /** Divides the magnitude by a positive number, rounding half up. */
  public void divideRounding(long divisor) {
    long remainder = divide(divisor);
    grow(remainder >= divisor - remainder ? 1 : 0);
  }

  /** Divides the magnitude by a positive number, and returns the magnitude's remainder. */
  public long divide(long divisor) {
    long dividend = low;
    if (high == 0) {
      low = Long.divideUnsigned(dividend, divisor);
    } else {
      low = quotient(high % divisor, dividend, divisor);
      high /= divisor;
    }
    return dividend - low * divisor;
  }

  /** Divides an unsigned 128-bit number by a positive one that is larger than its upper half. */
  public static long quotient(long upper, long lower, long divisor) {
    // Long division in base 2^32, with the divisor shifted until its top bit is set.
    int shift = Long.numberOfLeadingZeros(divisor);
    long by = divisor << shift;
    long top = upper << shift | lower >>> (64 - shift);
    long rest = lower << shift;
    long first = quotientDigit(top, rest >>> 32, by);
    long remainder = (top << 32 | rest >>> 32) - first * by;
    return first << 32 | quotientDigit(remainder, rest & HALF, by);
  }

  private static long quotientDigit(long top, long next, long by) {
    long digit = Long.divideUnsigned(top, by >>> 32);
    long spare = top - digit * (by >>> 32);
    while (spare <= HALF
        && (digit > HALF || Long.compareUnsigned(digit * (by & HALF), spare << 32 | next) > 0)) {
      digit--;
      spare += by >>> 32;
    }
    return digit;
  }
}
