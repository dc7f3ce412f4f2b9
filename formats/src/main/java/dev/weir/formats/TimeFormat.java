package dev.weir.formats;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.WeirException;
import dev.weir.expressions.time.PatternParser;
import dev.weir.expressions.time.Zone;
import dev.weir.vectors.Values;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads times in one pattern as {@code to_timestamp} does, for one thread. A pattern with parts
 * that only {@code java.time} has, such as the names of weekdays, is left to that.
 */
final class TimeFormat {
  private static final Pattern QUOTED = Pattern.compile("'[^']*'");
  private static final Pattern YEAR_OR_QUOTED = Pattern.compile("y|'[^']*'");

  final String pattern;

  /** Whether the text last read had a time of day. */
  boolean hasTime;

  private @Nullable PatternParser parser;
  private @Nullable DateTimeFormatter formatter;

  /** Throws IllegalArgumentException if the pattern is not valid. */
  TimeFormat(String pattern) {
    this.pattern = pattern;

    try {
      parser = new PatternParser(pattern);
    } catch (WeirException _) {
      formatter = formatter(pattern);
    }
  }

  /** Returns a pattern without its quoted text. */
  static String letters(String pattern) {
    return QUOTED.matcher(pattern).replaceAll("");
  }

  /** Without an era, {@code java.time} would write the year before 1 as 1. */
  static String withSignedYears(String pattern) {
    return letters(pattern).contains("G")
        ? pattern
        : YEAR_OR_QUOTED
            .matcher(pattern)
            .replaceAll(
                found -> found.group().equals("y") ? "u" : Matcher.quoteReplacement(found.group()));
  }

  static DateTimeFormatter formatter(String pattern) {
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            .parseDefaulting(ChronoField.ERA, 1);
    if (letters(pattern).matches("[^aB]*[hK][^aB]*")) {
      builder.parseDefaulting(ChronoField.AMPM_OF_DAY, 0);
    }
    return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
  }

  /**
   * Returns microseconds since 1970, or {@link PatternParser#NONE}. With no zone, it gives the
   * local time.
   */
  long parse(String text, @Nullable Zone otherwise) {
    if (parser != null) {
      long micros = parser.parse(text, otherwise);
      hasTime = parser.hadTime();
      return micros;
    }
    try {
      TemporalAccessor parsed = requireNonNull(formatter).parse(text);
      hasTime =
          Stream.of(ChronoField.values())
              .anyMatch(field ->
                  field.isTimeBased()
                      && field != ChronoField.AMPM_OF_DAY
                      && parsed.isSupported(field));
      ZoneId zone =
          otherwise == null
              ? ZoneOffset.UTC
              : Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), otherwise.id());
      return Values.micros(
          LocalDate.from(parsed)
              .atTime(hasTime ? LocalTime.from(parsed) : LocalTime.MIDNIGHT)
              .atZone(zone)
              .toInstant());
    } catch (DateTimeException | ArithmeticException _) {
      return PatternParser.NONE;
    }
  }
}
