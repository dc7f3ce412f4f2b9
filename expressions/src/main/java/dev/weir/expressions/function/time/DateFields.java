package dev.weir.expressions.function.time;

import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.alias;
import static dev.weir.expressions.function.Signature.DATE;
import static dev.weir.expressions.function.Signature.INT;
import static dev.weir.expressions.function.Signature.LONG;

import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Days;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.types.IntervalType;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;

/** The parts of dates and timestamps, and timestamps as numbers. */
public final class DateFields {
  private static final DecimalType SECONDS = new DecimalType(8, 6);

  private DateFields() {}

  public static List<Definition> functions() {
    return List.of(
        ofDate("year", Days::year),
        ofDate("quarter", Days::quarter),
        ofDate("month", Days::month),
        ofDate("dayofmonth", Days::dayOfMonth),
        alias("day", "dayofmonth"),
        ofDate("dayofyear", Days::dayOfYear),
        ofDate("dayofweek", days -> Days.weekday(days + 1) + 1),
        ofDate("weekday", Days::weekday),
        ofDate("weekofyear", Days::week),
        ofDate("year of week", days -> Days.year(Days.thursday(days))),
        ofDate("unix_date", days -> days),
        ofClock(INT, "hour", micros -> Days.timeOfDay(micros) / Days.HOUR),
        ofClock(INT, "minute", micros -> Math.floorMod(micros, Days.HOUR) / Days.MINUTE),
        ofClock(INT, "second", micros -> Math.floorMod(micros, Days.MINUTE) / Days.SECOND),
        ofClock(SECONDS, "exact second", micros -> Math.floorMod(micros, Days.MINUTE)),
        ofTime(LONG, "unix_seconds", micros -> Math.floorDiv(micros, Days.SECOND)),
        ofTime(LONG, "unix_millis", micros -> Math.floorDiv(micros, 1000)),
        ofTime(LONG, "unix_micros", micros -> micros),
        Definition.rewrite("extract", 2, 2, DateFields::extract),
        alias("date_part", "extract"),
        alias("datepart", "extract"));
  }

  private static Definition ofDate(String name, LongUnaryOperator field) {
    return Signature.of(INT, name, DATE).with(STRICT, PURE).is(new Numbers.Mapping(4, field, 4));
  }

  private static Definition ofTime(DataType type, String name, LongUnaryOperator field) {
    // A timestamp_ntz counts as if it were in UTC.
    return Definition.scalar(
        Definition.function(name, STRICT, PURE),
        1,
        1,
        all -> all.call(type, all.time(0)),
        _ -> new Numbers.Mapping(8, field, Coercion.width(type)));
  }

  /** Defines a part of the time of day, which only a timestamp has in a zone. */
  private static Definition ofClock(DataType type, String name, LongUnaryOperator field) {
    int width = Coercion.width(type);
    return Definition.scalar(
        Definition.function(name, STRICT, PURE),
        1,
        1,
        all -> all.zonedCall(type, List.of(all.time(0))),
        call ->
            call.zone().isDefault()
                ? new Numbers.Mapping(8, field, width)
                : new InZone(field, width));
  }

  private record InZone(LongUnaryOperator field, int width) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long time, long second, long third) {
      long micros = Raw.getLong(time);
      // A day towards 1970 has the same time of day, and room for any offset.
      long near = micros - Long.signum(micros) * Days.MICROS;
      return Numbers.putExact(
          out, width, field.applyAsLong(near + site.zone().offset(micros) * Days.SECOND));
    }
  }

  private static Expression field(Arguments arguments, IntervalType.Field field, String ofTime) {
    return arguments.type(1).kind().isInterval()
        ? Intervals.extract(arguments, field)
        : arguments.apply(ofTime, arguments.get(1));
  }

  private static Expression extract(Arguments arguments) {
    if (arguments.get(0) instanceof Literal(var value, DataType _) && value == null) {
      return new Literal(null, Signature.DOUBLE);
    }
    Expression time = arguments.get(1);
    return switch (arguments.constantText(0).toUpperCase(Locale.ROOT)) {
      case "YEAR", "Y", "YEARS", "YR", "YRS" -> field(arguments, IntervalType.Field.YEAR, "year");
      case "YEAROFWEEK" -> arguments.apply("year of week", time);
      case "QUARTER", "QTR" -> arguments.apply("quarter", time);
      case "MONTH", "MON", "MONS", "MONTHS" -> field(arguments, IntervalType.Field.MONTH, "month");
      case "WEEK", "W", "WEEKS" -> arguments.apply("weekofyear", time);
      case "DAY", "D", "DAYS" -> field(arguments, IntervalType.Field.DAY, "day");
      case "DAYOFWEEK", "DOW" -> arguments.apply("dayofweek", time);
      case "DAYOFWEEK_ISO", "DOW_ISO" ->
          arguments.apply("+", arguments.apply("weekday", time), Literal.of(1));
      case "DOY" -> arguments.apply("dayofyear", time);
      case "HOUR", "H", "HOURS", "HR", "HRS" -> field(arguments, IntervalType.Field.HOUR, "hour");
      case "MINUTE", "M", "MIN", "MINS", "MINUTES" ->
          field(arguments, IntervalType.Field.MINUTE, "minute");
      case "SECOND", "S", "SEC", "SECONDS", "SECS" ->
          field(arguments, IntervalType.Field.SECOND, "exact second");
      default ->
          throw arguments.mismatch(
              "needs one of YEAR, YEAROFWEEK, QUARTER, MONTH, WEEK, DAY, DOW, DOW_ISO, DOY, HOUR, MINUTE or SECOND");
    };
  }
}
