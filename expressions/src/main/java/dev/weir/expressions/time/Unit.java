package dev.weir.expressions.time;

import dev.weir.types.IntervalType;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A unit of time, as long as some months or else some microseconds. */
public enum Unit {
  YEAR(12, 0),
  QUARTER(3, 0),
  MONTH(1, 0),
  WEEK(0, 7 * Days.MICROS),
  DAY(0, Days.MICROS),
  HOUR(0, Days.HOUR),
  MINUTE(0, Days.MINUTE),
  SECOND(0, Days.SECOND),
  MILLISECOND(0, 1000),
  MICROSECOND(0, 1);

  public final int months;
  public final long micros;

  Unit(int months, long micros) {
    this.months = months;
    this.micros = micros;
  }

  /** Finds a unit by its name, singular or plural, in any case. */
  public static Optional<Unit> named(String name) {
    return Stream.of(values())
        .filter(unit -> name.equalsIgnoreCase(unit.name()) || name.equalsIgnoreCase(unit + "S"))
        .findFirst();
  }

  /** Returns the months or the microseconds in one of a field. */
  public static long sizeOf(IntervalType.Field field) {
    return switch (field) {
      case YEAR -> 12;
      case MONTH -> 1;
      case DAY -> Days.MICROS;
      case HOUR -> Days.HOUR;
      case MINUTE -> Days.MINUTE;
      case SECOND -> Days.SECOND;
    };
  }

  /** Returns the months or the microseconds of which each value of a type is a multiple. */
  public static long grain(IntervalType type) {
    return type.end() == IntervalType.Field.SECOND ? 1 : sizeOf(type.end());
  }

  /** Returns the field of an interval that counts this unit. */
  public IntervalType.Field field() {
    return switch (this) {
      case YEAR -> IntervalType.Field.YEAR;
      case QUARTER, MONTH -> IntervalType.Field.MONTH;
      case WEEK, DAY -> IntervalType.Field.DAY;
      case HOUR -> IntervalType.Field.HOUR;
      case MINUTE -> IntervalType.Field.MINUTE;
      case SECOND, MILLISECOND, MICROSECOND -> IntervalType.Field.SECOND;
    };
  }

  /** Finds a unit as {@code trunc} and {@code date_trunc} name it. */
  public static Optional<Unit> toTruncate(String name) {
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "YYYY", "YY" -> Optional.of(YEAR);
      case "MM", "MON" -> Optional.of(MONTH);
      case "DD" -> Optional.of(DAY);
      default -> named(name).filter(unit -> unit.name().equalsIgnoreCase(name));
    };
  }

  /** Returns the first day of the unit, a day or longer, that holds a day. */
  public long firstDay(long days) {
    if (this == WEEK || this == DAY) {
      return this == DAY ? days : days - Days.weekday(days);
    }
    long month = Days.months(days);
    return Days.firstOf(
        this == MONTH ? month : month - Math.floorMod(month, this == YEAR ? 12 : 3));
  }

  public boolean isShorterThanADay() {
    return months == 0 && micros < Days.MICROS;
  }
}
