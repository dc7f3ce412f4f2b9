package dev.weir;

/** The part of {@link functions} for dates and timestamps. */
class DateFunctions extends TextFunctions {
  DateFunctions() {}

  /** Gives the year. */
  public static Column year(Column column) {
    return call("year", column);
  }

  /** Gives the quarter, from 1. */
  public static Column quarter(Column column) {
    return call("quarter", column);
  }

  /** Gives the month, from 1. */
  public static Column month(Column column) {
    return call("month", column);
  }

  /** Gives the day of the month. */
  public static Column dayofmonth(Column column) {
    return call("dayofmonth", column);
  }

  /** Gives the day of the month, as {@link #dayofmonth} does. */
  public static Column day(Column column) {
    return call("day", column);
  }

  /** Gives the day of the year, from 1. */
  public static Column dayofyear(Column column) {
    return call("dayofyear", column);
  }

  /** Gives 1 for Sunday to 7 for Saturday. */
  public static Column dayofweek(Column column) {
    return call("dayofweek", column);
  }

  /** Gives 0 for Monday to 6 for Sunday. */
  public static Column weekday(Column column) {
    return call("weekday", column);
  }

  /** Gives the week as ISO 8601 numbers it. */
  public static Column weekofyear(Column column) {
    return call("weekofyear", column);
  }

  /** Gives the hour in UTC. */
  public static Column hour(Column column) {
    return call("hour", column);
  }

  /** Gives the minute. */
  public static Column minute(Column column) {
    return call("minute", column);
  }

  /** Gives the whole second. */
  public static Column second(Column column) {
    return call("second", column);
  }

  /** Gives the day in UTC on which the query starts. */
  public static Column current_date() {
    return call("current_date");
  }

  /** Gives the time at which the query starts. */
  public static Column current_timestamp() {
    return call("current_timestamp");
  }

  /** Adds a constant number of days. */
  public static Column date_add(Column column, int days) {
    return call("date_add", column, days);
  }

  /** Adds days. */
  public static Column date_add(Column column, Column days) {
    return call("date_add", column, days);
  }

  /** Subtracts a constant number of days. */
  public static Column date_sub(Column column, int days) {
    return call("date_sub", column, days);
  }

  /** Subtracts days. */
  public static Column date_sub(Column column, Column days) {
    return call("date_sub", column, days);
  }

  /** Counts the days between two dates. */
  public static Column datediff(Column end, Column start) {
    return call("datediff", end, start);
  }

  /** Adds months, stopping at the end of a shorter one. */
  public static Column add_months(Column column, int months) {
    return call("add_months", column, months);
  }

  /** Gives the months between two times, taking a month's part as of 31 days. */
  public static Column months_between(Column end, Column start) {
    return call("months_between", end, start);
  }

  /** Gives the last day of the month. */
  public static Column last_day(Column column) {
    return call("last_day", column);
  }

  /** Gives the next date that falls on a day of the week, such as Mon. */
  public static Column next_day(Column column, String weekday) {
    return call("next_day", column, weekday);
  }

  /** Gives the first date of the year, quarter, month or week. */
  public static Column trunc(Column column, String unit) {
    return call("trunc", column, unit);
  }

  /** Gives the timestamp at which a unit, such as the hour, starts. */
  public static Column date_trunc(String unit, Column column) {
    return call("date_trunc", unit, column);
  }

  /** Makes a date, or fails if there is none. */
  public static Column make_date(Column year, Column month, Column day) {
    return call("make_date", year, month, day);
  }

  /** Casts to a date. */
  public static Column to_date(Column column) {
    return call("to_date", column);
  }

  /** Reads a date in a pattern such as dd/MM/yyyy. */
  public static Column to_date(Column column, String pattern) {
    return call("to_date", column, pattern);
  }

  /** Casts to a timestamp. */
  public static Column to_timestamp(Column column) {
    return call("to_timestamp", column);
  }

  /** Reads a timestamp in a pattern such as dd/MM/yyyy HH:mm. */
  public static Column to_timestamp(Column column, String pattern) {
    return call("to_timestamp", column, pattern);
  }

  /** Writes a date or timestamp in a pattern. */
  public static Column date_format(Column column, String pattern) {
    return call("date_format", column, pattern);
  }

  /** Gives the seconds since 1970. */
  public static Column unix_timestamp(Column column) {
    return call("unix_timestamp", column);
  }

  /** Reads a time in a pattern, and gives its seconds since 1970. */
  public static Column unix_timestamp(Column column, String pattern) {
    return call("unix_timestamp", column, pattern);
  }

  /** Writes seconds since 1970 as yyyy-MM-dd HH:mm:ss. */
  public static Column from_unixtime(Column column) {
    return call("from_unixtime", column);
  }

  /** Writes seconds since 1970 in a pattern. */
  public static Column from_unixtime(Column column, String pattern) {
    return call("from_unixtime", column, pattern);
  }

  /** Makes a timestamp from seconds since 1970. */
  public static Column timestamp_seconds(Column column) {
    return call("timestamp_seconds", column);
  }

  /** Gives what the clocks of a zone show at a time in UTC. */
  public static Column from_utc_timestamp(Column column, String zone) {
    return call("from_utc_timestamp", column, zone);
  }

  /** Gives the time in UTC at which the clocks of a zone show a time. */
  public static Column to_utc_timestamp(Column column, String zone) {
    return call("to_utc_timestamp", column, zone);
  }
}
