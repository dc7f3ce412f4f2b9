package dev.weir.expressions.text;

import dev.weir.core.SettingParsers;
import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.Zone;
import dev.weir.memory.Raw;
import java.time.LocalDate;

/** Reads the date or timestamp at a cursor. */
final class TimeParser {
  private static final long NONE = Long.MIN_VALUE;
  private static final long MICROS = 1_000_000;
  private static final int LARGEST_OFFSET = 18 * 3600;
  private static final int LONGEST_ZONE = 64;

  private final TextCursor text;

  private final Zone zone;

  TimeParser(TextCursor text, Zone zone) {
    this.zone = zone;
    this.text = text;
  }

  boolean date(long out) {
    long day = day(7);
    Raw.putInt(out, (int) day);
    return day == (int) day && (text.atEnd() || text.skip(' ') || text.skip('T'));
  }

  /** Returns the days since 1970. Only a date with all three parts may have text after it. */
  private long day(int yearDigits) {
    boolean negative = text.skipSign();
    int digits = text.digits(4, yearDigits);
    int month = part('-', 1);
    int day = part('-', 1);
    int year = negative ? -digits : digits;
    if (digits < 0 || month < 1 || month > 12 || day < 1) {
      return NONE;
    }
    return Days.exists(year, month, day) ? Days.of(year, month, day) : NONE;
  }

  /** Reads a separator and one or two digits; returns a default at the end, and else -1. */
  private int part(char separator, int absent) {
    if (text.atEnd()) {
      return absent;
    }
    return text.skip(separator) ? text.digits(1, 2) : -1;
  }

  boolean timestamp(boolean applyZone, long out) {
    boolean hasNoDate =
        applyZone && (text.skip('T') || text.isAhead(1, ':') || text.isAhead(2, ':'));
    // As in Spark, a time of day alone is one of today.
    long day = hasNoDate ? LocalDate.now(zone.id()).toEpochDay() : day(6);
    int hour = hasNoDate ? text.digits(1, 2) : part(text.peek() == 'T' ? 'T' : ' ', 0);
    int minute = part(':', 0);
    int second = part(':', 0);
    if (day == NONE || (hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
      return false;
    }
    long fraction = 0;
    if (text.skip('.')) {
      for (long unit = MICROS / 10; text.atDigit(); unit /= 10) {
        fraction += text.takeDigit() * unit;
      }
    }
    long seconds = day * 86_400 + hour * 3600L + minute * 60L + second;
    long offset = text.atEnd() ? zone.offsetOfLocal(saturated(seconds)) : offset(seconds);
    if (offset == NONE) {
      return false;
    }
    seconds -= applyZone ? offset : 0;
    long micros = seconds * MICROS + fraction;
    Raw.putLong(out, micros);
    return Math.floorDiv(micros, MICROS) == seconds;
  }

  /** Reads a zone, and returns how many seconds it is ahead of UTC at a local time. */
  private long offset(long localSeconds) {
    text.open(text.at, (int) (text.end - text.at));
    long start = text.at;
    if (text.is("utc") || (text.skip('Z') && text.atEnd())) {
      return 0;
    }
    if (text.peek() == '+' || text.peek() == '-') {
      boolean negative = text.skipSign();
      int hours = text.digits(1, 2);
      int minutes = part(':', 0);
      long seconds = hours * 3600L + minutes * 60L;
      if (text.atEnd() && (hours | minutes) >= 0 && minutes < 60 && seconds <= LARGEST_OFFSET) {
        return negative ? -seconds : seconds;
      }
    }
    if (text.end - start > LONGEST_ZONE) {
      return NONE;
    }
    try {
      return Zone.of(SettingParsers.zone(text.from(start))).offsetOfLocal(saturated(localSeconds));
    } catch (IllegalArgumentException _) {
      return NONE;
    }
  }

  /** A local time may lie just outside the range of a timestamp while its instant does not. */
  private static long saturated(long seconds) {
    return Math.clamp(seconds, Long.MIN_VALUE / MICROS, Long.MAX_VALUE / MICROS) * MICROS;
  }
}
