package dev.weir.expressions.function.time;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.rewrite;
import static dev.weir.expressions.function.Signature.BOOLEAN;
import static dev.weir.expressions.function.Signature.DATE;
import static dev.weir.expressions.function.Signature.DOUBLE;
import static dev.weir.expressions.function.Signature.INT;
import static dev.weir.expressions.function.Signature.LONG;
import static dev.weir.expressions.function.Signature.STRING;
import static dev.weir.expressions.function.Signature.TIMESTAMP;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.Unit;
import dev.weir.expressions.time.Zone;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moving dates and timestamps, and the distances between them. */
public final class DateArithmetic {
  private static final double MONTH_SECONDS = 31 * 86_400;

  private DateArithmetic() {}

  public static List<Definition> functions() {
    return List.of(
        rewrite("date_add", 2, 3, DateArithmetic::add),
        Definition.alias("dateadd", "date_add"),
        Signature.of(DATE, "date_sub", DATE, INT).means(all -> all.apply("-", all.all())),
        rewrite("datediff", 2, 3, DateArithmetic::difference),
        Definition.alias("date_diff", "datediff"),
        rewrite("timestampadd", 3, 3, DateArithmetic::add),
        rewrite("timestampdiff", 3, 3, DateArithmetic::difference),
        Definition.alias("timediff", "timestampdiff"),
        Signature.of(INT, "days between", DATE, DATE)
            .with(STRICT, PURE)
            .is((_, out, end, start, _) ->
                Numbers.putExact(out, 4, Raw.getInt(end) - Raw.getInt(start))),
        Signature.of(LONG, "whole months", TIMESTAMP, TIMESTAMP)
            .with(STRICT, PURE)
            .is(DateArithmetic::wholeMonths),
        Signature.of(DATE, "add_months", DATE, INT)
            .with(STRICT, MAY_FAIL)
            .is((_, out, date, months, _) ->
                Numbers.putExact(out, 4, Days.plusMonths(Raw.getInt(date), Raw.getInt(months)))),
        Signature.of(DOUBLE, "months_between", TIMESTAMP, TIMESTAMP, BOOLEAN)
            .orElse(true)
            .with(STRICT, PURE)
            .inZone()
            .is(DateArithmetic::monthsBetween),
        Signature.of(DATE, "last_day", DATE)
            .with(STRICT, MAY_FAIL)
            .is(new Numbers.Mapping(4, Days::lastOfMonth, 4)),
        Signature.of(DATE, "next_day", DATE, STRING)
            .with(STRICT, MAY_FAIL)
            .prepares(DateArithmetic::weekday, DateArithmetic::nextDay),
        Signature.of(DATE, "trunc", DATE, STRING)
            .with(MAY_BE_NULL, MAY_FAIL)
            .prepares(Unit::toTruncate, DateArithmetic::truncateDate),
        Signature.of(TIMESTAMP, "date_trunc", STRING, TIMESTAMP).means(DateArithmetic::truncation),
        Signature.of(TIMESTAMP, "truncate to micros", TIMESTAMP, Signature.LONG)
            .with(STRICT, MAY_FAIL)
            .is((_, out, time, size, _) -> {
              long start = Raw.getLong(time) - Math.floorMod(Raw.getLong(time), Raw.getLong(size));
              return Numbers.putExact(out, 8, start) && start <= Raw.getLong(time);
            }),
        Signature.of(TIMESTAMP, "truncate to local micros", TIMESTAMP, LONG)
            .with(STRICT, MAY_FAIL)
            .inZone()
            .is((site, out, time, size, _) ->
                truncateClock(site.zone(), out, Raw.getLong(time), Raw.getLong(size))),
        Signature.of(TIMESTAMP, "truncate to unit", STRING, TIMESTAMP)
            .with(MAY_BE_NULL, MAY_FAIL)
            .inZone()
            .prepares(Unit::toTruncate, DateArithmetic::truncateTime),
        Signature.of(TIMESTAMP, "from_utc_timestamp", TIMESTAMP, STRING)
            .with(STRICT, MAY_FAIL)
            .prepares(Zone::named, new ShiftZone(false)),
        Signature.of(TIMESTAMP, "to_utc_timestamp", TIMESTAMP, STRING)
            .with(STRICT, MAY_FAIL)
            .prepares(Zone::named, new ShiftZone(true)));
  }

  private static Unit unit(Arguments arguments) {
    String name = arguments.constantText(0);
    return Unit.named(name.equalsIgnoreCase("dayofyear") ? "day" : name)
        .orElseThrow(() -> arguments.mismatch("needs a unit, one of " + List.of(Unit.values())));
  }

  private static Expression add(Arguments arguments) {
    if (arguments.size() == 2) {
      return arguments.apply("+", arguments.as(0, DATE), arguments.integer(1));
    }
    Unit unit = unit(arguments);
    Expression time = arguments.time(2);
    Expression step = arguments.apply("*", Intervals.one(unit), arguments.as(1, LONG));
    // Hours are time that passes, however many days they come to.
    return (unit.isShorterThanADay() ? Zone.UTC : Zone.current())
        .bind(() -> arguments.apply("+", time, step));
  }

  private static Expression difference(Arguments arguments) {
    if (arguments.size() == 2) {
      return arguments.apply("days between", arguments.as(0, DATE), arguments.as(1, DATE));
    }
    Unit unit = unit(arguments);
    Expression start = onClocks(arguments.as(1, TIMESTAMP));
    Expression end = onClocks(arguments.as(2, TIMESTAMP));
    return unit.months > 0
        ? arguments.apply(
            "div", arguments.apply("whole months", start, end), Literal.of(unit.months))
        : arguments.apply(
            "div",
            arguments.apply(
                "-", arguments.apply("unix_micros", end), arguments.apply("unix_micros", start)),
            Literal.of(unit.micros));
  }

  /** Returns the timestamp that shows in UTC what another shows in the session's zone. */
  private static Expression onClocks(Expression time) {
    Expression local = Casts.cast(time, DataTypes.TimestampNTZType);
    return Zone.current().isDefault() ? time : Zone.UTC.bind(() -> Casts.cast(local, TIMESTAMP));
  }

  private static boolean wholeMonths(Site site, long out, long start, long end, long third) {
    long from = Days.ofMicros(Raw.getLong(start));
    long to = Days.ofMicros(Raw.getLong(end));
    // A day that is not complete does not count.
    int later = Long.signum(Days.timeOfDay(Raw.getLong(end)) - Days.timeOfDay(Raw.getLong(start)));
    to += later == Long.signum(from - to) ? later : 0;
    long days =
        (Days.months(to) - Days.months(from)) * 32 + Days.dayOfMonth(to) - Days.dayOfMonth(from);
    return Numbers.putExact(out, 8, days / 32);
  }

  private static boolean monthsBetween(Site site, long out, long end, long start, long rounded) {
    Zone zone = site.zone();
    long to = zone.day(Raw.getLong(end));
    long from = zone.day(Raw.getLong(start));
    double months = (double) (Days.months(to) - Days.months(from));
    long days = (long) Days.dayOfMonth(to) - Days.dayOfMonth(from);
    if (days != 0 && (Days.dayOfMonth(to + 1) != 1 || Days.dayOfMonth(from + 1) != 1)) {
      long seconds =
          days * 86_400
              + secondsOfDay(zone, Raw.getLong(end), to)
              - secondsOfDay(zone, Raw.getLong(start), from);
      months += (double) seconds / MONTH_SECONDS;
      months = Raw.getByte(rounded) == 0 ? months : (double) Math.round(months * 1e8) / 1e8;
    }
    return Numbers.putFloating(out, 8, months);
  }

  /** Returns the whole seconds that have passed since a time's day began. */
  private static long secondsOfDay(Zone zone, long time, long day) {
    return Math.floorDiv(time, Days.SECOND)
        - day * Days.SECONDS
        + zone.offsetOfLocal(day * Days.MICROS);
  }

  private static DayOfWeek weekday(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    return Stream.of(DayOfWeek.values())
        .filter(day ->
            day.name().equals(upper)
                || ((upper.length() == 2 || upper.length() == 3) && day.name().startsWith(upper)))
        .findFirst()
        .orElseThrow(() ->
            new WeirException(
                ErrorCode.INVALID_ARGUMENT,
                "'" + SqlText.shorten(name) + "' is not a day of the week."));
  }

  private static boolean nextDay(Site site, long out, long date, long name, long third) {
    long next = Raw.getInt(date) + 1L;
    return Numbers.putExact(
        out,
        4,
        next
            + Math.floorMod(
                site.prepared(name, DayOfWeek.class).getValue() - 1 - Days.weekday(next), 7));
  }

  private static @Nullable Unit unit(Site site, long name) {
    Optional<?> unit = site.prepared(name, Optional.class);
    return (Unit) unit.orElse(null);
  }

  private static boolean truncateDate(Site site, long out, long date, long name, long third) {
    Unit unit = unit(site, name);
    return (unit == null || unit == Unit.DAY || unit.isShorterThanADay())
        ? site.giveNull()
        : Numbers.putExact(out, 4, unit.firstDay(Raw.getInt(date)));
  }

  /** A constant unit of a day or less is a number, which no row need look up. */
  private static Expression truncation(Arguments arguments) {
    Unit unit =
        arguments.get(0) instanceof Literal(String name, DataType _)
            ? Unit.toTruncate(name).orElse(null)
            : null;
    return unit != null && (unit == Unit.DAY || unit.isShorterThanADay())
        ? arguments.apply(
            Zone.current().isDefault() || unit.micros <= Days.SECOND
                ? "truncate to micros"
                : "truncate to local micros",
            arguments.get(1),
            Literal.of(unit.micros))
        : arguments.apply("truncate to unit", arguments.all());
  }

  private static boolean truncateTime(Site site, long out, long name, long time, long third) {
    Unit unit = unit(site, name);
    long micros = Raw.getLong(time);
    if (unit == null) {
      return site.giveNull();
    }
    Zone zone = site.zone();
    return (unit == Unit.DAY || unit.isShorterThanADay())
        ? truncateClock(zone, out, micros, unit.micros)
        : zone.putStartOfDay(out, unit.firstDay(zone.day(micros)));
  }

  private static boolean truncateClock(Zone zone, long out, long time, long size) {
    int offset = zone.offset(time);
    long local = time + offset * Days.SECOND;
    long start = local - Math.floorMod(local, size);
    return Days.putMoved(out, time, offset)
        && start <= local
        && Days.putMoved(out, start, -zone.offsetOfLocal(start, offset));
  }

  private record ShiftZone(boolean toUtc) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long time, long name, long third) {
      Zone zone = site.prepared(name, Zone.class);
      return toUtc
          ? zone.putInstant(out, Raw.getLong(time))
          : zone.putLocal(out, Raw.getLong(time));
    }
  }
}
