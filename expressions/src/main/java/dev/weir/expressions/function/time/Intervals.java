package dev.weir.expressions.function.time;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Definition.rewrite;
import static dev.weir.expressions.function.Signature.INT;
import static dev.weir.expressions.function.Signature.LONG;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.Unit;
import dev.weir.memory.Raw;
import dev.weir.types.CalendarInterval;
import dev.weir.types.DataType;
import dev.weir.types.DataType.Kind;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.IntervalType;
import dev.weir.types.IntervalType.Field;
import dev.weir.vectors.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Making intervals, and taking them apart. */
public final class Intervals {
  static final IntervalType DAY_TIME = DataTypes.createDayTimeIntervalType();
  static final IntervalType YEAR_MONTH = DataTypes.createYearMonthIntervalType();
  static final DataType CALENDAR = DataTypes.CalendarIntervalType;

  private static final DecimalType SECONDS = new DecimalType(18, 6);

  /** Turns an interval into its months or microseconds, and back. */
  private static final ScalarFunction RECOUNT = function("interval count", STRICT, MAY_FAIL);

  /** Takes a count, how many make one of a field, and how many of those make one of the next. */
  private static final ScalarFunction PART = function("interval part", STRICT, MAY_FAIL);

  private static final ScalarFunction AS_CALENDAR = function("as calendar interval", STRICT, PURE);

  private Intervals() {}

  public static List<Definition> functions() {
    return List.of(
        Definition.scalar(
            RECOUNT,
            1,
            1,
            all -> count(all.get(0)),
            call ->
                new Recount(Coercion.width(call.argument(0).type()), Coercion.width(call.type()))),
        rewrite(
            "make_ym_interval",
            0,
            2,
            all -> sum(all, YEAR_MONTH, all.all(), Field.YEAR, Field.MONTH)),
        rewrite(
            "make_dt_interval",
            0,
            4,
            all ->
                sum(all, DAY_TIME, all.all(), Field.DAY, Field.HOUR, Field.MINUTE, Field.SECOND)),
        Definition.scalar(
            AS_CALENDAR,
            1,
            1,
            all -> asCalendar(all.get(0)),
            call -> new AsCalendar(call.argument(0).type().kind())),
        Definition.scalar(PART, 3, 3, all -> all.call(LONG, all.all()), Intervals::part),
        rewrite("make_interval", 0, 7, Intervals::calendar),
        Control.lenient("make_interval"),
        Signature.of(CALENDAR, "calendar interval", INT, INT, LONG)
            .with(STRICT, PURE)
            .is((_, out, months, days, micros) ->
                putCalendar(out, Raw.getInt(months), Raw.getInt(days), Raw.getLong(micros))),
        Signature.of(LONG, "calendar months", CALENDAR)
            .with(STRICT, PURE)
            .is((_, out, value, _, _) -> Numbers.putExact(out, 8, months(value))),
        Signature.of(LONG, "calendar days", CALENDAR)
            .with(STRICT, PURE)
            .is((_, out, value, _, _) ->
                Numbers.putExact(out, 8, days(value) + Raw.getLong(value) / Days.MICROS)),
        Signature.of(LONG, "calendar micros", CALENDAR)
            .with(STRICT, PURE)
            .is((_, out, value, _, _) -> Numbers.putExact(out, 8, Raw.getLong(value))));
  }

  /** Returns the months or the microseconds of an interval, as a bigint. */
  public static Expression count(Expression interval) {
    if (!(interval.type() instanceof IntervalType)) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          SqlText.quote(interval)
              + " must be an interval of either months or days, but is "
              + interval.type()
              + ".");
    }
    return Call.of(RECOUNT, List.of(interval), LONG).failsOnlyIf(false);
  }

  /** Returns the interval of some months or microseconds. */
  public static Expression of(Expression count, DataType type) {
    return Call.of(RECOUNT, List.of(Casts.cast(count, LONG)), type)
        .failsOnlyIf(type.kind() == Kind.YEAR_MONTH_INTERVAL);
  }

  /** Returns the type of the same family that has all its fields. */
  public static IntervalType widest(DataType type) {
    return type.kind() == Kind.YEAR_MONTH_INTERVAL ? YEAR_MONTH : DAY_TIME;
  }

  static Expression asCalendar(Expression interval) {
    return interval.type() instanceof IntervalType
        ? Call.of(AS_CALENDAR, List.of(interval), CALENDAR)
        : interval;
  }

  /**
   * Returns whether an interval is, or is a sum with, one that was written with a unit below a day.
   */
  static boolean hasTimeOfDay(Expression interval) {
    if (interval.type() instanceof IntervalType type) {
      return type.end().compareTo(Field.DAY) > 0;
    }
    return switch (interval) {
      case Literal(CalendarInterval constant, DataType _) -> constant.microseconds() != 0;
      case Call call ->
          call.arguments().stream()
              .anyMatch(part -> part.type().kind().isInterval() && hasTimeOfDay(part));
      default -> false;
    };
  }

  private record AsCalendar(Kind family) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      return putCalendar(
          out,
          TimeShifts.months(family, value),
          TimeShifts.days(family, value),
          TimeShifts.micros(family, value));
    }
  }

  /** Returns one of a unit. */
  static Literal one(Unit unit) {
    IntervalType type = new IntervalType(unit.field(), unit.field());
    return new Literal(Values.ofBits(type, unit.months + unit.micros, 0), type);
  }

  private record Recount(int from, int to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      return Numbers.putExact(out, to, Raw.get(value, from));
    }
  }

  /** Returns the months of a calendar interval at an address, whose microseconds come first. */
  static int months(long calendar) {
    return Raw.getInt(calendar + 12);
  }

  static int days(long calendar) {
    return Raw.getInt(calendar + 8);
  }

  /** Writes a calendar interval, and returns whether its months and days fit. */
  static boolean putCalendar(long out, long months, long days, long micros) {
    Raw.putLong(out, micros);
    return Numbers.putExact(out + 8, 4, days) && Numbers.putExact(out + 12, 4, months);
  }

  private static Expression sum(
      Arguments arguments, IntervalType type, List<Expression> counts, Field... fields) {
    Expression sum = null;
    for (int at = 0; at < counts.size(); at++) {
      Expression count =
          arguments
              .with(arguments.function(), counts)
              .as(at, fields[at] == Field.SECOND ? SECONDS : INT);
      Expression part = Casts.cast(count, new IntervalType(fields[at], fields[at]));
      if (!counts.get(at).equals(Literal.of(0))) {
        sum = sum == null ? part : arguments.apply("+", sum, part);
      }
    }
    return sum == null ? new Literal(Values.ofBits(type, 0, 0), type) : Casts.cast(sum, type);
  }

  private static Expression calendar(Arguments given) {
    List<Expression> parts = new ArrayList<>(given.all());
    parts.addAll(Collections.nCopies(7 - given.size(), Literal.of(0)));
    Arguments all = given.with(given.function(), parts);
    return all.apply(
        "calendar interval",
        count(sum(all, YEAR_MONTH, parts.subList(0, 2), Field.YEAR, Field.MONTH)),
        all.apply("+", all.apply("*", all.as(2, INT), Literal.of(7)), all.as(3, INT)),
        count(sum(all, DAY_TIME, parts.subList(4, 7), Field.HOUR, Field.MINUTE, Field.SECOND)));
  }

  /** Returns one field of the second argument, without those that are larger. */
  static Expression extract(Arguments arguments, Field field) {
    Expression interval = arguments.get(1);
    if (interval.type() instanceof IntervalType type
        && (field.compareTo(type.start()) < 0 || field.compareTo(type.end()) > 0)) {
      throw arguments.mismatch("needs a field that " + type + " has");
    }
    boolean isCalendar = interval.type().equals(CALENDAR);
    Expression count =
        !isCalendar
            ? interval
            : arguments.apply(
                field == Field.DAY
                    ? "calendar days"
                    : field.compareTo(Field.DAY) < 0 ? "calendar months" : "calendar micros",
                interval);
    long size =
        field == Field.SECOND || (isCalendar && field == Field.DAY) ? 1 : Unit.sizeOf(field);
    long cycle =
        switch (field) {
          case YEAR, DAY -> Long.MAX_VALUE;
          case MONTH -> 12;
          case HOUR -> 24;
          case MINUTE -> 60;
          case SECOND -> Days.MINUTE;
        };
    DataType type =
        field == Field.SECOND
            ? new DecimalType(8, 6)
            : cycle == Long.MAX_VALUE ? INT : DataTypes.ByteType;
    return Call.of(PART, List.of(count, Literal.of(size), Literal.of(cycle)), type)
        .failsOnlyIf(isCalendar);
  }

  private static Scalar part(Call call) {
    return new Part(
        Coercion.width(call.argument(0).type()),
        constant(call, 1),
        constant(call, 2),
        Coercion.width(call.type()));
  }

  private static long constant(Call call, int position) {
    return (Long) Objects.requireNonNull(((Literal) call.argument(position)).value());
  }

  /** Its divisors are constants of the loop, which the JIT turns into products. */
  private record Part(int from, long size, long cycle, int to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long count, long second, long third) {
      long whole = Raw.get(count, from) / size;
      return Numbers.putExact(out, to, cycle == Long.MAX_VALUE ? whole : whole % cycle);
    }
  }
}
