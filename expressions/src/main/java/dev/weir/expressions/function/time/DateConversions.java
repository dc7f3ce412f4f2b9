package dev.weir.expressions.function.time;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.NULL_ON_ERROR;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.alias;
import static dev.weir.expressions.function.Definition.rewrite;
import static dev.weir.expressions.function.Signature.BOOLEAN;
import static dev.weir.expressions.function.Signature.DATE;
import static dev.weir.expressions.function.Signature.INT;
import static dev.weir.expressions.function.Signature.LONG;
import static dev.weir.expressions.function.Signature.STRING;
import static dev.weir.expressions.function.Signature.TIMESTAMP;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.PatternParser;
import dev.weir.expressions.time.TimePattern;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Views;
import java.util.List;

/** Dates and timestamps from and to text and numbers, and the clock. */
public final class DateConversions {
  private static final DataType LOCAL = DataTypes.TimestampNTZType;
  private static final Literal USUAL = Literal.of("yyyy-MM-dd HH:mm:ss");

  private DateConversions() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            Builtin.CURRENT_TIMESTAMP, 0, 0, all -> all.call(TIMESTAMP), DateConversions::now),
        alias("now", "current_timestamp"),
        rewrite("current_date", 0, 0, all -> Casts.cast(all.apply("now"), DATE)),
        alias("curdate", "current_date"),
        rewrite("localtimestamp", 0, 0, all -> Casts.cast(all.apply("now"), LOCAL)),
        rewrite("current_timezone", 0, 0, all -> Literal.of(all.context().zone().getId())),
        Signature.of(DATE, "make_date", INT, INT, INT)
            .with(STRICT, MAY_FAIL)
            .is(DateConversions::makeDate),
        rewrite("make_timestamp", 6, 7, DateConversions::makeTimestamp),
        alias("make_timestamp_ltz", "make_timestamp"),
        rewrite("convert_timezone", 2, 3, DateConversions::convertZone),
        rewrite("make_timestamp_ntz", 6, 6, all -> Casts.cast(makeTimestamp(all), LOCAL)),
        Signature.of(LONG, "time of day", INT, INT, new DecimalType(16, 6))
            .with(STRICT, MAY_FAIL)
            .is(DateConversions::timeOfDay),
        Signature.of(DATE, "date_from_unix_date", INT)
            .with(STRICT, PURE)
            .is(new Numbers.Mapping(4, days -> days, 4)),
        Signature.of(TIMESTAMP, "timestamp_micros", LONG)
            .with(STRICT, PURE)
            .is(new Numbers.Mapping(8, micros -> micros, 8)),
        Signature.of(TIMESTAMP, "timestamp_millis", LONG)
            .means(
                all -> all.apply("timestamp_micros", all.apply("*", all.get(0), Literal.of(1000)))),
        rewrite("timestamp_seconds", 1, 1, DateConversions::fromSeconds),
        parser("to_date", DATE, false),
        parser("try_to_date", DATE, true),
        parser("to_timestamp", TIMESTAMP, false),
        parser("try_to_timestamp", TIMESTAMP, true),
        parser("to_timestamp_ntz", LOCAL, false),
        alias("to_timestamp_ltz", "to_timestamp"),
        Signature.of(TIMESTAMP, "parse time", STRING, STRING, BOOLEAN)
            .with(STRICT, MAY_FAIL)
            .prepares(PatternParser::new, DateConversions::parse),
        Signature.of(TIMESTAMP, "try_parse time", STRING, STRING, BOOLEAN)
            .with(NULL_ON_ERROR, MAY_FAIL)
            .prepares(PatternParser::new, DateConversions::parse),
        rewrite("to_unix_timestamp", 1, 2, DateConversions::toSeconds),
        rewrite(
            "unix_timestamp",
            0,
            2,
            all -> all.size() == 0 ? all.apply("unix_seconds", all.apply("now")) : toSeconds(all)),
        Signature.of(STRING, "date_format", TIMESTAMP, STRING)
            .with(STRICT, MAY_FAIL)
            .prepares(TimePattern::new, DateConversions::format),
        Signature.of(STRING, "from_unixtime", LONG, STRING)
            .orElse(USUAL.label())
            .means(all ->
                all.apply("date_format", all.apply("timestamp_seconds", all.get(0)), all.get(1))),
        Signature.of(STRING, "dayname", DATE)
            .means(all -> all.apply("date_format", all.get(0), Literal.of("E"))),
        Signature.of(STRING, "monthname", DATE)
            .means(all -> all.apply("date_format", all.get(0), Literal.of("MMM"))));
  }

  private static Expression convertZone(Arguments arguments) {
    int last = arguments.size() - 1;
    Expression time = Casts.cast(arguments.as(last, LOCAL), TIMESTAMP);
    Expression utc = last == 1 ? time : arguments.apply("to_utc_timestamp", time, arguments.get(0));
    return Casts.cast(arguments.apply("from_utc_timestamp", utc, arguments.get(last - 1)), LOCAL);
  }

  private static Evaluator now(Call call, CompileContext context) {
    return context.compile(Literal.of(context.now()));
  }

  private static boolean makeDate(Site site, long out, long year, long month, long day) {
    return Days.exists(Raw.getInt(year), Raw.getInt(month), Raw.getInt(day))
        ? Math.abs((long) Raw.getInt(year)) < 10_000_000
            && Numbers.putExact(
                out, 4, Days.of(Raw.getInt(year), Raw.getInt(month), Raw.getInt(day)))
        : site.fail(ErrorCode.INVALID_ARGUMENT);
  }

  private static Expression makeTimestamp(Arguments arguments) {
    Expression day =
        Casts.cast(arguments.apply("make_date", arguments.all().subList(0, 3)), TIMESTAMP);
    Expression local =
        arguments.apply(
            "shift time",
            day,
            Literal.of(0),
            arguments.apply("time of day", arguments.all().subList(3, 6)));
    return arguments.size() == 7
        ? arguments.apply("to_utc_timestamp", local, arguments.get(6))
        : local;
  }

  /** A second of exactly 60 is the start of the next minute. */
  private static boolean timeOfDay(Site site, long out, long hours, long minutes, long seconds) {
    int hour = Raw.getInt(hours);
    int minute = Raw.getInt(minutes);
    long micros = Raw.getLong(seconds);
    return ((hour | minute | micros) < 0 || hour > 23 || minute > 59 || micros > Days.MINUTE)
        ? site.fail(ErrorCode.INVALID_ARGUMENT)
        : Numbers.putExact(out, 8, hour * Days.HOUR + minute * Days.MINUTE + micros);
  }

  private static Expression fromSeconds(Arguments arguments) {
    Expression seconds = arguments.number(0);
    if (!seconds.type().kind().isFloating()) {
      return Casts.cast(seconds, TIMESTAMP);
    }
    Expression finite =
        arguments.apply(
            "<",
            arguments.apply("abs", arguments.repeated(0, 2)),
            Literal.of(Double.POSITIVE_INFINITY));
    return arguments.apply("if", finite, Casts.cast(seconds, TIMESTAMP), Literal.NULL);
  }

  /** With no pattern these are casts. */
  private static Definition parser(String name, DataType type, boolean lenient) {
    return rewrite(
        name,
        1,
        2,
        all -> {
          if (all.size() == 1 || Coercion.isTime(all.type(0))) {
            boolean asItIs =
                Coercion.isTime(all.type(0))
                    || (type.equals(TIMESTAMP) && all.type(0).kind().isNumeric());
            return Casts.cast(asItIs ? all.get(0) : all.string(0), type, lenient);
          }
          return Casts.cast(
              all.apply(
                  lenient ? "try_parse time" : "parse time",
                  all.get(0),
                  all.get(1),
                  Literal.of(!type.equals(LOCAL))),
              type);
        });
  }

  private static Expression toSeconds(Arguments arguments) {
    Expression time =
        arguments.apply(
            "to_timestamp", arguments.get(0), arguments.size() == 2 ? arguments.get(1) : USUAL);
    // Spark rounds towards zero here, and down in unix_seconds.
    return arguments.apply("div", arguments.apply("unix_micros", time), Literal.of(Days.SECOND));
  }

  private static boolean parse(Site site, long out, long text, long pattern, long zoned) {
    PatternParser parser = site.prepared(pattern, PatternParser.class);
    long micros = parser.parsePlain(Views.data(text), Views.length(text));
    if (micros == PatternParser.NONE) {
      micros = parser.parse(site.chars(text), Raw.getByte(zoned) != 0);
    }
    return micros == PatternParser.NONE
        ? site.fail(ErrorCode.INVALID_CAST)
        : Numbers.putExact(out, 8, micros);
  }

  private static boolean format(Site site, long out, long time, long pattern, long third) {
    TimePattern form = site.prepared(pattern, TimePattern.class);
    long micros = Raw.getLong(time);
    int length = form.fixedLength(micros);
    if (length > 0) {
      form.write(micros, site.startBytes(out, length));
      return site.finishBytes(out);
    }
    site.checkText(3L * Views.length(pattern));
    form.format(micros, site.startText());
    return site.finishText(out);
  }
}
