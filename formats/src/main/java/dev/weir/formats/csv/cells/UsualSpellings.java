package dev.weir.formats.csv.cells;

import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.expressions.text.TextParser;
import dev.weir.formats.Doubles;
import dev.weir.memory.Raw;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Reads numbers, dates and times as programs write them, a word at a time. Each method returns
 * false for any other spelling, which says nothing of whether that is valid. It loads up to 16
 * bytes past the start of a value, however short.
 */
public final class UsualSpellings {
  private static final long ZEROS = '0' * Utf8.ONES;
  private static final long NONE = Long.MIN_VALUE;

  private UsualSpellings() {}

  /** Returns the value of 1 to 18 digits, or a negative number. */
  private static long digits(long from, long count) {
    if (count <= 8) {
      return count > 0 ? eightDigits(from, count) : -1;
    }
    long first =
        count <= 16 ? eightDigits(from, count - 8) : count <= 18 ? digits(from, count - 8) : -1;
    long last = eightDigits(from + count - 8, 8);
    return (first | last) < 0 ? -1 : first * 100_000_000 + last;
  }

  private static long eightDigits(long from, long count) {
    long word = (Raw.getLong(from) ^ ZEROS) << (Long.SIZE - 8 * count);
    long wrong = (word | (word + (0x7F - 9) * Utf8.ONES)) & Utf8.TOP_BITS;
    return wrong != 0 ? -1 : valueOfDigits(word);
  }

  /** Returns the number whose eight digits are the bytes of a word, the first lowest. */
  public static long valueOfDigits(long digits) {
    long pairs = (digits * (10 << 8 | 1)) >>> 8 & 0x00FF_00FF_00FF_00FFL;
    long fours = (pairs * (100 << 16 | 1)) >>> 16 & 0x0000_FFFF_0000_FFFFL;
    return (fours * (10_000L << 32 | 1)) >>> 32;
  }

  /** Returns the value of digits that have no leading zero, or a negative number. */
  private static long whole(long from, long end) {
    return Raw.getByte(from) == '0' && end - from > 1 ? -1 : digits(from, end - from);
  }

  private static long signLength(long from) {
    return Raw.getByte(from) == '-' ? 1 : 0;
  }

  public static boolean integer(long from, long end, int width, long to) {
    long sign = signLength(from);
    long magnitude = whole(from + sign, end);
    long value = (magnitude ^ -sign) + sign;
    if (width == Long.BYTES) {
      Raw.putLong(to, value);
    } else {
      Raw.putInt(to, (int) value);
    }
    return magnitude >= 0 && (width == Long.BYTES || value == (int) value);
  }

  /** Returns the address of the decimal mark, or the end if it is not among the first 16 bytes. */
  private static long mark(long from, long end, char mark) {
    int place = place(from, mark);
    return Math.min(end, from + (place < 8 ? place : 8 + place(from + 8, mark)));
  }

  private static int place(long from, char wanted) {
    long others = Raw.getLong(from) ^ (wanted * Utf8.ONES);
    return Long.numberOfTrailingZeros((others - Utf8.ONES) & ~others & Utf8.TOP_BITS) >>> 3;
  }

  /** Returns the digits on both sides of a mark as one number, or a negative one. */
  private static long unscaled(long from, long point, long end, char mark) {
    long whole = whole(from, point);
    if (point == end || whole < 0) {
      return whole;
    }
    long scale = end - point - 1;
    long fraction =
        end - from <= Storage.INT64_DIGITS + 1 && Raw.getByte(point) == mark
            ? digits(point + 1, scale)
            : -1;
    return fraction < 0 ? -1 : whole * Decimals.power((int) scale) + fraction;
  }

  public static boolean decimal(long from, long end, char mark, DecimalType type, long to) {
    long sign = signLength(from);
    long point = mark(from + sign, end, mark);
    long unscaled = unscaled(from + sign, point, end, mark);
    long missing = type.scale() - Math.max(0, end - point - 1);
    if (unscaled < 0
        || missing < 0
        || unscaled >= Decimals.power(type.precision() - (int) missing)) {
      return false;
    }
    Raw.putLong(to, ((unscaled ^ -sign) + sign) * Decimals.power((int) missing));
    return true;
  }

  /** Takes only numbers that a double keeps, by the rules of {@link NumberText#fitsDouble}. */
  public static boolean floating(long from, long end, char mark, TextParser parser, long to) {
    if (shortFloating(from, end, mark, to)) {
      return true;
    }
    long start = from + signLength(from);
    long point = mark(start, end, mark);
    long unscaled = unscaled(start, point, end, mark);
    return unscaled >= 0
        && mark == '.'
        && point - start <= 9
        && unscaled < Decimals.power(Doubles.SAFE_DIGITS + 2)
        && parser.parseDouble(from, (int) (end - from), to);
  }

  /** Takes only numbers of up to {@link Doubles#SAFE_DIGITS} significant digits. */
  public static boolean shortFloating(long from, long end, char mark, long to) {
    long sign = signLength(from);
    long point = mark(from + sign, end, mark);
    long unscaled = unscaled(from + sign, point, end, mark);
    if (unscaled < 0 || unscaled >= Decimals.power(Doubles.SAFE_DIGITS)) {
      return false;
    }
    // Both are exact, so their quotient is the nearest double.
    double magnitude = (double) unscaled / Decimals.doublePower((int) Math.max(0, end - point - 1));
    Raw.putLong(to, Double.doubleToRawLongBits(magnitude) | sign << 63);
    return true;
  }

  /** Returns the days since 1970 of {@code yyyy-mm-dd}. */
  private static long day(long from) {
    int year = (int) eightDigits(from, 4);
    int month = twoDigits(from + 4, '-');
    int day = twoDigits(from + 7, '-');
    boolean exists =
        year >= 0
            && month >= 1
            && month <= 12
            && day >= 1
            && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    return exists ? LocalDate.of(year, month, day).toEpochDay() : NONE;
  }

  private static int twoDigits(long from, int before) {
    return Raw.getByte(from) == before ? (int) eightDigits(from + 1, 2) : -1;
  }

  public static boolean date(long from, long end, long to) {
    long day = end - from == 10 ? day(from) : NONE;
    Raw.putInt(to, (int) day);
    return day != NONE;
  }

  /** Reads {@code yyyy-mm-dd hh:mm:ss[.ffffff][Z]}, with a space or a T. */
  public static boolean timestamp(long from, long end, long to) {
    long length = end - from - (Raw.getByte(end - 1) == 'Z' ? 1 : 0);
    if (length < 19 || length > 26) {
      return false;
    }
    long day = day(from);
    int hour = twoDigits(from + 10, Raw.getByte(from + 10) == 'T' ? 'T' : ' ');
    int minute = twoDigits(from + 13, ':');
    int second = twoDigits(from + 16, ':');
    long fraction =
        length == 19
            ? 0
            : Raw.getByte(from + 19) == '.'
                ? digits(from + 20, length - 20) * Decimals.power((int) (26 - length))
                : -1;
    Raw.putLong(to, (day * 86_400 + hour * 3600L + minute * 60L + second) * 1_000_000 + fraction);
    return day != NONE
        && (hour | minute | second | fraction) >= 0
        && hour < 24
        && minute < 60
        && second < 60;
  }
}
