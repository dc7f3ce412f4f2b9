package dev.weir.types;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.Locale;

/**
 * A length of time: either whole months, as a {@link java.time.Period}, or microseconds, as a
 * {@link java.time.Duration}.
 *
 * @param start the largest field that its text shows
 * @param end the smallest field, of which each value is a whole number unless it is seconds
 */
public record IntervalType(Field start, Field end) implements DataType {
  /** A field of an interval. The first two never share a type with the others. */
  public enum Field {
    /** Twelve months. */
    YEAR,
    /** A month of the calendar. */
    MONTH,
    /** A day of the calendar, or 24 hours. */
    DAY,
    /** An hour. */
    HOUR,
    /** A minute. */
    MINUTE,
    /** A second, with six digits after the point. */
    SECOND
  }

  /** Refuses fields that are out of order, or that mix months with days. */
  public IntervalType {
    if (start.compareTo(end) > 0 || countsMonths(start) != countsMonths(end)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "interval %s to %s is not a type: the fields go from year to month, or from day to second."
              .formatted(name(start), name(end)));
    }
  }

  private static boolean countsMonths(Field field) {
    return field == Field.YEAR || field == Field.MONTH;
  }

  private static String name(Field field) {
    return field.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public Kind kind() {
    return countsMonths(start) ? Kind.YEAR_MONTH_INTERVAL : Kind.DAY_TIME_INTERVAL;
  }

  @Override
  public String simpleString() {
    return "interval " + name(start) + (start == end ? "" : " to " + name(end));
  }

  @Override
  public String toString() {
    return simpleString();
  }
}
