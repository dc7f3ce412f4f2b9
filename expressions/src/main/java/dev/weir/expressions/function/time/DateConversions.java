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
import dev.weir.errors.WeirException;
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
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.PatternParser;
import dev.weir.expressions.time.TimePattern;
import dev.weir.expressions.time.Zone;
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
        rewrite("current_timezone", 0, 0, all -> Literal.of(Zone.current().toString())),
        Signature.of(DATE, "make_date", INT, INT, INT)
            .with(STRICT, MAY_FAIL)
            .is(DateConversions::makeDate),
        rewrite("make_timestamp", 1, 7, DateConversions::makeTimestamp),
        Control.lenient("make_timestamp"),
        Control.lenient("make_timestamp_ltz"),
        Control.lenient("make_timestamp_ntz"),
        alias("make_timestamp_ltz", "make_timestamp"),
        rewrite("convert_timezone", 2, 3, DateConversions::convertZone),
        rewrite("make_timestamp_ntz", 2, 6, DateConversions::makeLocal),
        Signature.of(Intervals.DAY_TIME, "time of day", INT, INT, new DecimalType(16, 6))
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
            .inZone()
            .prepares(PatternParser::new, DateConversions::parse),
        Signature.of(TIMESTAMP, "try_parse time", STRING, STRING, BOOLEAN)
            .with(NULL_ON_ERROR, MAY_FAIL)
            .inZone()
            .prepares(PatternParser::new, DateConversions::parse),
        rewrite("to_unix_timestamp", 1, 2, DateConversions::toSeconds),
        rewrite(
            "unix_timestamp",
            0,
            2,
            all -> all.size() == 0 ? all.apply("unix_seconds", all.apply("now")) : toSeconds(all)),
        Signature.of(STRING, "date_format", TIMESTAMP, STRING)
            .with(STRICT, MAY_FAIL)
            .inZone()
            .prepares(TimePattern::new, DateConversions::format),
        Signature.of(STRING, "from_unixtime", LONG, STRING)
            .orElse(USUAL.label())
            .means(all ->
                all.apply("date_format", all.apply("timestamp_seconds", all.get(0)), all.get(1))),
        Signature.of(STRING, "dayname", DATE).means(all -> nameOf(all, "E")),
        Signature.of(STRING, "monthname", DATE).means(all -> nameOf(all, "MMM")));
  }

  private static Expression nameOf(Arguments date, String pattern) {
    return Zone.UTC.bind(() -> date.apply("date_format", date.get(0), Literal.of(pattern)));
  }

  private static Expression convertZone(Arguments arguments) {
    int last = arguments.size() - 1;
    Expression local = arguments.as(last, LOCAL);
    Expression instant =
        last == 1 ? Casts.cast(local, TIMESTAMP) : instant(arguments, local, arguments.get(0));
    return Zone.UTC.bind(() ->
        Casts.cast(arguments.apply("from_utc_timestamp", instant, arguments.get(last - 1)), LOCAL));
  }

  /** Returns the instant of a local time in a zone that is not the session's. */
  private static Expression instant(Arguments arguments, Expression local, Expression zone) {
    return Zone.UTC.bind(() -> arguments.apply("to_utc_timestamp", local, zone));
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
    boolean hasZone = arguments.size() == 3 || arguments.size() == 7;
    Expression local =
        makeLocal(
            hasZone
                ? arguments.with(
                    arguments.function(), arguments.all().subList(0, arguments.size() - 1))
                : arguments);
    return hasZone
        ? instant(arguments, local, arguments.all().getLast())
        : Casts.cast(local, TIMESTAMP);
  }

  /**
   * Takes six fields, or a date and perhaps a time of day. Weir has no such type, so that can only
   * be null.
   */
  private static Expression makeLocal(Arguments arguments) {
    if (arguments.size() == 6) {
      Expression day =
          Casts.cast(arguments.apply("make_date", arguments.all().subList(0, 3)), LOCAL);
      return arguments.apply(
          "+", day, arguments.apply("time of day", arguments.all().subList(3, 6)));
    }
    if (arguments.size() > 2) {
      throw arguments.mismatch("needs a date, or a year, month, day, hour, minute and second");
    }
    if (arguments.size() == 2 && arguments.type(1).kind() != DataType.Kind.VOID) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "`"
              + arguments.function()
              + "` of a date and a TIME is not supported. Add an interval to the date.");
    }
    Expression day = Casts.cast(arguments.as(0, DATE), LOCAL);
    return arguments.size() == 1 ? day : new Literal(null, LOCAL);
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
          if (all.size() == 2 && Coercion.isTime(all.type(0)) && !type.equals(DATE)) {
            // With a pattern, Spark keeps the microseconds of one kind of timestamp as those of the
            // other.
            Expression time = all.time(0);
            return Zone.UTC.bind(() -> Casts.cast(time, type, lenient));
          }
          if (all.size() == 1 || Coercion.isTime(all.type(0))) {
            boolean asItIs =
                Coercion.isTime(all.type(0))
                    || (type.equals(TIMESTAMP) && all.type(0).kind().isNumeric());
            return Casts.cast(asItIs ? all.get(0) : all.string(0), type, lenient);
          }
          Expression text = all.string(0);
          Zone zone = type.equals(LOCAL) ? Zone.UTC : Zone.current();
          return zone.bind(() ->
              Casts.cast(
                  all.apply(
                      lenient ? "try_parse time" : "parse time",
                      text,
                      all.get(1),
                      Literal.of(!type.equals(LOCAL))),
                  type));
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
    long micros = parser.parsePlain(Views.data(text), Views.length(text), site.zone());
    if (micros == PatternParser.NONE) {
      micros = parser.parse(site.chars(text), Raw.getByte(zoned) != 0 ? site.zone() : null);
    }
    return micros == PatternParser.NONE
        ? site.fail(ErrorCode.INVALID_CAST)
        : Numbers.putExact(out, 8, micros);
  }

  private static boolean format(Site site, long out, long time, long pattern, long third) {
    TimePattern form = site.prepared(pattern, TimePattern.class);
    long micros = Raw.getLong(time);
    long local = micros + site.zone().offset(micros) * Days.SECOND;
    int length = form.fixedLength(local);
    if (length > 0) {
      form.write(local, site.startBytes(out, length));
      return site.finishBytes(out);
    }
    site.checkText(TimePattern.MOST_GROWTH * Views.length(pattern));
    form.format(micros, site.zone(), site.startText());
    return site.finishText(out);
  }
}
