package dev.weir.expressions.time;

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
