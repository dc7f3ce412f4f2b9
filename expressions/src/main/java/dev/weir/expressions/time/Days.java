package dev.weir.expressions.time;

import dev.weir.memory.Raw;
import java.time.Month;
import java.time.Year;

/** Arithmetic on days since 1970-01-01, with no objects. */
public final class Days {
  public static final long SECOND = 1_000_000;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;

  /** The microseconds in a day. */
  public static final long MICROS = 24 * HOUR;

  /** The seconds in a day. */
  public static final long SECONDS = 86_400;

  private static final long ERA_DAYS = 146_097;

  /** Counting from a 1 March this many eras back keeps every number positive. */
  private static final long ERAS = 1_000_000;

  private static final long ORIGIN = 719_468 + ERAS * ERA_DAYS;

  private static final int MARCH_TO_JANUARY = 306;

  /** Multiplying by this and dropping 32 bits divides the quarter days of a century by 1461. */
  private static final long BY_1461 = (1L << 32) / 1461 + 1;

  private static final short[] MONTHS_AND_DAYS = new short[512];

  static {
    for (int day = 0; day < 366; day++) {
      // Months from March have a length of 30.6 days on average, and the leap day comes last.
      int fifths = day * 5 + 2;
      MONTHS_AND_DAYS[day] = (short) ((fifths / 153 + 3) << 5 | (fifths % 153 / 5 + 1));
    }
  }

  private Days() {}

  /** Returns 512 times the year, counted as if it began on 1 March, plus the days since then. */
  private static long fromMarch(long days) {
    long quarterDays = 4 * (days + ORIGIN) + 3;
    long century = quarterDays / ERA_DAYS;
    int inCentury = (int) (quarterDays - century * ERA_DAYS) | 3;
    int year = (int) ((inCentury * BY_1461) >>> 32);
    return ((century - 4 * ERAS) * 100 + year) << 9 | (inCentury - year * 1461) >> 2;
  }

  /** Returns 1 for January and February, which end such a year, and else 0. */
  private static int isEarly(long fromMarch) {
    return (MARCH_TO_JANUARY - 1 - ((int) fromMarch & 511)) >>> 31;
  }

  /** Returns 32 times the month, from 3 for March to 14, plus the day of the month. */
  private static int monthAndDay(long fromMarch) {
    return MONTHS_AND_DAYS[(int) fromMarch & 511];
  }

  /** Returns 32 times the months since the year 0, plus the day of the month. */
  private static long civil(long days) {
    long fromMarch = fromMarch(days);
    return ((fromMarch >> 9) * 12 - 1) * 32 + monthAndDay(fromMarch);
  }

  /** Returns the whole months since the start of the year 0. */
  public static long months(long days) {
    return civil(days) >> 5;
  }

  public static long year(long days) {
    long fromMarch = fromMarch(days);
    return (fromMarch >> 9) + isEarly(fromMarch);
  }

  public static int month(long days) {
    long fromMarch = fromMarch(days);
    return (monthAndDay(fromMarch) >> 5) - 12 * isEarly(fromMarch);
  }

  public static int quarter(long days) {
    return (month(days) + 2) / 3;
  }

  public static int dayOfMonth(long days) {
    return monthAndDay(fromMarch(days)) & 31;
  }

  public static long dayOfYear(long days) {
    long fromMarch = fromMarch(days);
    long year = fromMarch >> 9;
    long leap = ((year & (year % 25 == 0 ? 15 : 3)) - 1) >>> 63;
    return (fromMarch & 511) + 60 + leap - isEarly(fromMarch) * (365 + leap);
  }

  /** Returns 0 for Monday and 6 for Sunday. */
  public static int weekday(long days) {
    return Math.floorMod(days + 3, 7);
  }

  /** Returns the Thursday of the same week, whose year is the one that ISO 8601 gives the week. */
  public static long thursday(long days) {
    return days - weekday(days) + 3;
  }

  public static long week(long days) {
    return (dayOfYear(thursday(days)) + 6) / 7;
  }

  /** Returns the first day of a month that is counted as {@link #months} does. */
  public static long firstOf(long months) {
    long sinceOrigin = months - 2 + ERAS * 400 * 12;
    long year = sinceOrigin / 12;
    return year * 365
        + year / 4
        - year / 100
        + year / 400
        + (153 * (sinceOrigin - year * 12) + 2) / 5
        - ORIGIN;
  }

  public static long lastOfMonth(long days) {
    return firstOf(months(days) + 1) - 1;
  }

  /** Keeps the day of the month, or takes the last if the new month is too short for it. */
  public static long plusMonths(long days, int more) {
    long civil = civil(days);
    long months = (civil >> 5) + more;
    long day = firstOf(months) + (civil & 31) - 1;
    return (civil & 31) <= 28 ? day : Math.min(day, firstOf(months + 1) - 1);
  }

  public static boolean exists(int year, int month, int day) {
    return month >= 1
        && month <= 12
        && day >= 1
        && day <= Month.of(month).length(Year.isLeap(year));
  }

  public static long of(int year, int month, int day) {
    return firstOf(year * 12L + month - 1) + day - 1;
  }

  public static long ofMicros(long micros) {
    return Math.floorDiv(micros, MICROS);
  }

  public static long timeOfDay(long micros) {
    return Math.floorMod(micros, MICROS);
  }

  /** Writes a time that is some seconds later, and returns whether it fits. */
  public static boolean putMoved(long out, long micros, int seconds) {
    long more = seconds * SECOND;
    long sum = micros + more;
    Raw.putLong(out, sum);
    return ((micros ^ sum) & (more ^ sum)) >= 0;
  }
}
