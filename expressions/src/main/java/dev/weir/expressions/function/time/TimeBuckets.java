package dev.weir.expressions.function.time;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Definition.rewrite;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.ListMaker;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.text.IntervalText;
import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.Zone;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.CalendarInterval;
import dev.weir.types.DataType;
import dev.weir.types.DataType.Kind;
import dev.weir.types.IntervalType;
import dev.weir.types.StructType;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Values;
import java.time.Duration;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;

/**
 * The spans of equal length that a time falls in. The planner makes {@code window} and {@code
 * session_window} of the steps here.
 */
public final class TimeBuckets {
  /**
   * Takes the arguments of {@code window}, and gives the start of the one window that holds the
   * time.
   */
  public static final String START = "window start";

  /** Takes the same, and gives the starts of all that do. */
  public static final String STARTS = "window starts";

  /** Takes a start and a length, and gives the window. */
  public static final String WINDOW = "window from";

  /** Takes what may be windowed, and gives its timestamp. */
  public static final String TIME = "window instant";

  /** Takes a timestamp and a gap, and gives the end of its session. */
  public static final String SESSION_END = "session end";

  private TimeBuckets() {}

  public static List<Definition> functions() {
    return List.of(
        Definition.scalar(
            function("time_bucket", STRICT, MAY_FAIL),
            2,
            3,
            TimeBuckets::bucket,
            call ->
                call.argument(0).type().kind() == Kind.DAY_TIME_INTERVAL && call.zone().isDefault()
                    ? TimeBuckets::fixed
                    : new OnCalendar(call.argument(0).type().kind())),
        rewrite(START, 2, 4, TimeBuckets::lastStart),
        new Definition(
            function(STARTS, STRICT, MAY_FAIL),
            3,
            4,
            all ->
                all.call(
                    new ArrayType(time(all).type()),
                    lastStart(all),
                    time(all),
                    Literal.of(new long[] {length(all, 1), length(all, 2)})),
            (call, context) -> new ListMaker(call, TimeBuckets::starts, context, lengths(call))),
        rewrite(
            WINDOW,
            2,
            2,
            all ->
                all.apply(
                    "named_struct",
                    Literal.of("start"),
                    all.repeated(0, 2),
                    Literal.of("end"),
                    later(all, all.get(0), length(all, 1)))),
        rewrite(TIME, 1, 1, TimeBuckets::time),
        rewrite(
            SESSION_END,
            2,
            2,
            all ->
                all.apply(
                    "+", all.get(0), all.type(1).kind().isInterval() ? all.get(1) : gap(all))),
        rewrite("window_time", 1, 1, TimeBuckets::lastInstant),
        misplaced("window"),
        misplaced("session_window"));
  }

  private static Definition misplaced(String name) {
    return rewrite(
        name,
        2,
        name.equals("window") ? 4 : 2,
        _ -> {
          throw new WeirException(
              ErrorCode.INVALID_QUERY,
              "`" + name + "` can stand only in a select list or in GROUP BY.");
        });
  }

  private static Expression later(Arguments all, Expression time, long micros) {
    return Zone.UTC.bind(
        () -> all.apply("+", time, Literal.of(Duration.of(micros, ChronoUnit.MICROS))));
  }

  private static Expression lastInstant(Arguments all) {
    if (!(all.type(0) instanceof StructType window
        && List.of(window.fieldNames()).equals(List.of("start", "end"))
        && Coercion.isTime(window.field(1).dataType()))) {
      throw all.mismatch("needs what window or session_window gave");
    }
    return later(all, all.apply(Builtin.FIELD.sqlName(), all.get(0), Literal.of("end")), -1);
  }

  private static Expression time(Arguments all) {
    return all.type(0) instanceof StructType ? lastInstant(all) : all.time(0);
  }

  private static Expression gap(Arguments all) {
    if (all.get(1) instanceof Literal(String text, DataType _)
        && IntervalText.calendar(text) == null) {
      throw notALength(all.get(1));
    }
    return all.as(1, Intervals.CALENDAR);
  }

  private static WeirException notALength(Expression given) {
    return new WeirException(
        ErrorCode.INVALID_ARGUMENT,
        SqlText.quote(given)
            + " is not a length of time for a window, such as '10 minutes'. That is a constant, of weeks or shorter units.");
  }

  /** Returns the microseconds that an argument of {@code window} stands for. */
  private static long length(Arguments all, int position) {
    Object given = all.get(position) instanceof Literal constant ? constant.value() : null;
    return switch (given instanceof String text ? IntervalText.calendar(text) : given) {
      case CalendarInterval(int months, int days, long micros)
          when months == 0 && Math.abs((double) days * Days.MICROS + (double) micros) < 0x1p62 ->
          days * Days.MICROS + micros;
      case Duration length -> Values.lowBits(Intervals.DAY_TIME, length);
      case Number micros when all.type(position).kind().isIntegral() -> micros.longValue();
      case null, default -> throw notALength(all.get(position));
    };
  }

  /** Windows are counted from 1970 in UTC, whatever the session's zone. */
  private static Expression lastStart(Arguments all) {
    long size = length(all, 1);
    long slide = all.size() > 2 ? length(all, 2) : size;
    long offset = all.size() > 3 ? length(all, 3) : 0;
    if (slide <= 0 || slide > size || offset >= slide || offset <= -slide) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "A window must slide by more than nothing and at most its length, and be offset by less than that.");
    }
    Expression time = time(all);
    return Zone.UTC.bind(() ->
        all.apply(
            "time_bucket",
            Literal.of(Duration.of(slide, ChronoUnit.MICROS)),
            time,
            new Literal(Values.ofBits(time.type(), offset, 0), time.type())));
  }

  /** Returns a call's length of windows, and how far they slide. */
  private static long[] lengths(Call call) {
    return ((NestedValue) Objects.requireNonNull(((Literal) call.argument(2)).value()))
        .members().stream().mapToLong(each -> (Long) Objects.requireNonNull(each)).toArray();
  }

  private static boolean starts(Site site, long out, long last, long time, long third) {
    long[] lengths = site.attachment(long[].class);
    long count =
        Math.max(0, Math.ceilDiv(lengths[0] - (Raw.getLong(time) - Raw.getLong(last)), lengths[1]));
    var _ = site.startList();
    long to = site.addElements(count);
    site.spend(count);
    for (long at = 0; at < count; at++) {
      if (!Numbers.putSum(to + at * Long.BYTES, Raw.getLong(last), -at * lengths[1])) {
        return false;
      }
    }
    return site.finishList(out);
  }

  private static Expression bucket(Arguments all) {
    if (!(all.type(0) instanceof IntervalType)) {
      throw all.mismatch("needs an interval of months or of days as its size");
    }
    Expression time = all.time(1);
    Expression origin =
        all.size() == 3
            ? all.as(2, time.type())
            : Casts.cast(Literal.of(LocalDate.EPOCH), time.type());
    return all.zonedCall(time.type(), List.of(all.get(0), time, origin));
  }

  private static boolean fixed(Site site, long out, long size, long time, long origin) {
    long length = Raw.getLong(size);
    long since = Raw.getLong(time) - Raw.getLong(origin);
    if (length <= 0) {
      return site.fail(ErrorCode.INVALID_ARGUMENT);
    }
    return ((Raw.getLong(time) ^ Raw.getLong(origin)) & (Raw.getLong(time) ^ since)) >= 0
        && Numbers.putSum(out, Raw.getLong(time), -Math.floorMod(since, length));
  }

  /** Buckets whose months or days are those of the zone's calendar. */
  private record OnCalendar(Kind family) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long size, long time, long origin) {
      boolean ofMonths = family == Kind.YEAR_MONTH_INTERVAL;
      long length = ofMonths ? Raw.getInt(size) : Raw.getLong(size);
      if (length <= 0 || (!ofMonths && length < Days.MICROS)) {
        return length <= 0
            ? site.fail(ErrorCode.INVALID_ARGUMENT)
            : fixed(site, out, size, time, origin);
      }
      Zone zone = site.zone();
      long instant = Raw.getLong(time);
      long from = Raw.getLong(origin);
      long to = zone.day(instant);
      // No bucket after this one can start by the time, and one of the few before it does.
      long last =
          Math.floorDiv(
              ofMonths
                  ? Days.months(to) - Days.months(zone.day(from))
                  : instant
                      - from
                      + 2 * Days.HOUR
                      + Math.abs(zone.offset(instant) - zone.offset(from)) * Days.SECOND,
              length);
      for (long count = last; count > last - 4; count--) {
        long span = count * length;
        if (!TimeShifts.putShifted(
            out,
            zone.isDefault() ? null : zone,
            from,
            ofMonths ? (int) span : 0,
            ofMonths ? 0 : span / Days.MICROS,
            ofMonths ? 0 : span % Days.MICROS)) {
          return false;
        }
        if (Raw.getLong(out) <= instant) {
          return true;
        }
      }
      return false;
    }
  }
}
