package dev.weir.expressions.function.time;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.DATE;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Call;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.Zone;
import dev.weir.memory.Raw;
import dev.weir.types.DataType.Kind;
import dev.weir.types.IntervalType;
import dev.weir.types.IntervalType.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moving a time by an interval, and the interval between two. Months and days are those of the
 * zone's calendar, so a day need not be 24 hours.
 */
public final class TimeShifts {
  private TimeShifts() {}

  public static List<Definition> functions() {
    return List.of(
        Definition.scalar(
            function("shift time", STRICT, MAY_FAIL),
            2,
            2,
            all -> all.zonedCall(all.type(0), all.all()),
            TimeShifts::shift),
        Definition.scalar(
            function("shift date", STRICT, MAY_FAIL),
            2,
            2,
            all -> all.call(DATE, all.all()),
            call -> new ShiftDate(call.argument(1).type().kind())),
        Definition.scalar(
            function("time between", STRICT, MAY_FAIL),
            2,
            2,
            all ->
                all.zonedCall(
                    all.type(0).equals(DATE)
                        ? new IntervalType(Field.DAY, Field.DAY)
                        : Intervals.DAY_TIME,
                    all.all()),
            TimeShifts::between));
  }

  private static Scalar shift(Call call) {
    Kind step = call.argument(1).type().kind();
    return step == Kind.DAY_TIME_INTERVAL && call.zone().isDefault()
        ? (_, out, time, micros, _) -> Numbers.putSum(out, Raw.getLong(time), Raw.getLong(micros))
        : new ShiftTime(step, !call.zone().isDefault());
  }

  private static Scalar between(Call call) {
    if (call.argument(0).type().equals(DATE)) {
      return (_, out, end, start, _) ->
          Numbers.putProduct(out, 8, (long) Raw.getInt(end) - Raw.getInt(start), Days.MICROS);
    }
    return call.zone().isDefault()
        ? (_, out, end, start, _) -> putDifference(out, Raw.getLong(end), Raw.getLong(start))
        : (site, out, end, start, _) ->
            putDifference(out, Raw.getLong(end), Raw.getLong(start))
                && Days.putMoved(
                    out,
                    Raw.getLong(out),
                    site.zone().offset(Raw.getLong(end)) - site.zone().offset(Raw.getLong(start)));
  }

  private static boolean putDifference(long out, long left, long right) {
    Raw.putLong(out, left - right);
    return ((left ^ right) & (left ^ (left - right))) >= 0;
  }

  // These give the parts of an interval at an address. Families are told apart with == because the
  // JIT folds that.

  static int months(Kind family, long interval) {
    return family == Kind.YEAR_MONTH_INTERVAL
        ? Raw.getInt(interval)
        : family == Kind.CALENDAR_INTERVAL ? Intervals.months(interval) : 0;
  }

  static long days(Kind family, long interval) {
    return family == Kind.DAY_TIME_INTERVAL
        ? Raw.getLong(interval) / Days.MICROS
        : family == Kind.CALENDAR_INTERVAL ? Intervals.days(interval) : 0;
  }

  static long micros(Kind family, long interval) {
    return family == Kind.DAY_TIME_INTERVAL
        ? Raw.getLong(interval) % Days.MICROS
        : family == Kind.CALENDAR_INTERVAL ? Raw.getLong(interval) : 0;
  }

  /**
   * Writes a time that is later by some months, then days, and then microseconds. A null zone is
   * UTC.
   */
  static boolean putShifted(
      long out, @Nullable Zone zone, long time, int months, long days, long micros) {
    Raw.putLong(out, time);
    return (months == 0 || moveDate(out, zone, months, 0))
        && (days == 0 || moveDate(out, zone, 0, days))
        && Numbers.putSum(out, Raw.getLong(out), micros);
  }

  /** Changes the date of the timestamp at an address, and keeps its time of day. */
  private static boolean moveDate(long time, @Nullable Zone zone, int months, long days) {
    int offset = zone == null ? 0 : zone.offset(Raw.getLong(time));
    if (!Days.putMoved(time, Raw.getLong(time), offset)) {
      return false;
    }
    long local = Raw.getLong(time);
    long day = Days.ofMicros(local);
    return Numbers.putTime(
            time,
            months == 0 ? day + days : Days.plusMonths(day, months),
            local - day * Days.MICROS)
        && (zone == null
            || Days.putMoved(
                time, Raw.getLong(time), -zone.offsetOfLocal(Raw.getLong(time), offset)));
  }

  private record ShiftTime(Kind step, boolean zoned) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long time, long by, long third) {
      return putShifted(
          out,
          zoned ? site.zone() : null,
          Raw.getLong(time),
          months(step, by),
          days(step, by),
          micros(step, by));
    }
  }

  private record ShiftDate(Kind step) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long date, long by, long third) {
      long start =
          step == Kind.DAY_TIME_INTERVAL
              ? Raw.getInt(date)
              : Days.plusMonths(Raw.getInt(date), months(step, by));
      return (step == Kind.CALENDAR_INTERVAL && micros(step, by) != 0)
          ? site.fail(ErrorCode.INVALID_ARGUMENT)
          : Numbers.putExact(out, 4, start + days(step, by));
    }
  }
}
