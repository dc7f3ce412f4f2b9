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

/** Making intervals, and taking them apart. */
public final class Intervals {
  static final IntervalType DAY_TIME = DataTypes.createDayTimeIntervalType();
  static final IntervalType YEAR_MONTH = DataTypes.createYearMonthIntervalType();
  static final DataType CALENDAR = DataTypes.CalendarIntervalType;

  private static final DecimalType SECONDS = new DecimalType(18, 6);

  /** Turns an interval into its months or microseconds, and back. */
  private static final ScalarFunction RECOUNT = function("interval count", STRICT, MAY_FAIL);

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
    Expression sum = new Literal(Values.ofBits(type, 0, 0), type);
    for (int at = 0; at < counts.size(); at++) {
      Expression count =
          arguments
              .with(arguments.function(), counts)
              .as(at, fields[at] == Field.SECOND ? SECONDS : INT);
      Expression part = Casts.cast(count, new IntervalType(fields[at], fields[at]));
      sum = at == 0 ? Casts.cast(part, type) : arguments.apply("+", sum, part);
    }
    return sum;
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
            ? count(interval)
            : arguments.apply(
                field == Field.DAY
                    ? "calendar days"
                    : field.compareTo(Field.DAY) < 0 ? "calendar months" : "calendar micros",
                interval);
    Literal size = Literal.of(isCalendar && field == Field.DAY ? 1 : Unit.sizeOf(field));
    return switch (field) {
      case YEAR, DAY -> Casts.cast(arguments.apply("div", count, size), INT);
      case MONTH, HOUR, MINUTE ->
          Casts.cast(
              arguments.apply(
                  "%",
                  arguments.apply("div", count, size),
                  Literal.of(field == Field.MONTH ? 12 : field == Field.HOUR ? 24 : 60)),
              DataTypes.ByteType);
      case SECOND ->
          Casts.cast(
              of(arguments.apply("%", count, Literal.of(Days.MINUTE)), DAY_TIME),
              new DecimalType(8, 6));
    };
  }
}
