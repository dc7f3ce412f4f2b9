package dev.weir.formats;

import dev.weir.core.SettingParsers;
import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.PatternParser;
import dev.weir.expressions.time.Zone;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import java.io.Serializable;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options {@code dateFormat}, {@code timestampFormat}, {@code timestampNTZFormat} and {@code
 * timeZone} of CSV and JSON.
 *
 * @param date the pattern of dates, if one is set
 * @param timestamp the pattern of timestamps, if one is set
 * @param local the pattern of a timestamp_ntz, if it has another
 * @param zone in which timestamps are written, and read if they name none
 */
public record TimeFormats(
    @Nullable String date, @Nullable String timestamp, @Nullable String local, Zone zone)
    implements Serializable {
  private static final Pattern YEAR_DAY_MONTH = Pattern.compile("[yu].*d.*[ML]");

  public static TimeFormats of(Options options) {
    return new TimeFormats(
        find(options, "dateFormat"),
        find(options, "timestampFormat"),
        find(options, "timestampNTZFormat"),
        options
            .find("timeZone", "a zone such as Europe/Oslo", SettingParsers::zone)
            .map(Zone::of)
            .orElseGet(Zone::current));
  }

  private static @Nullable String find(Options options, String name) {
    return options
        .find(name, "a pattern such as d/M/yyyy", text -> new TimeFormat(text).pattern)
        .orElse(null);
  }

  /** Returns whether the options bear on a type. */
  public static boolean applyTo(DataType type) {
    return switch (type.kind()) {
      case DATE, TIMESTAMP, TIMESTAMP_NTZ -> true;
      default -> false;
    };
  }

  public boolean isEmpty() {
    return date == null && timestamp == null && local == null;
  }

  /** Returns whether a pattern is set for timestamps, or else for dates. */
  public boolean isSet(boolean forTimestamps) {
    return (forTimestamps ? timestamp : date) != null;
  }

  /** Returns whether text that misses the patterns may be read as ISO 8601, in their order. */
  public boolean allowsIso() {
    return Stream.of(date, timestamp, local)
        .noneMatch(pattern ->
            pattern != null && YEAR_DAY_MONTH.matcher(TimeFormat.letters(pattern)).find());
  }

  /** Returns what writes a kind of time, or null if no pattern is set. */
  public @Nullable DateTimeFormatter printer(DataType.Kind kind) {
    String pattern =
        kind == DataType.Kind.DATE
            ? date
            : kind == DataType.Kind.TIMESTAMP_NTZ && local != null ? local : timestamp;
    return pattern == null ? null : TimeFormat.formatter(TimeFormat.withSignedYears(pattern));
  }

  public Parser parser() {
    return new Parser(this);
  }

  /** Reads text in either pattern, for one thread. */
  public static final class Parser {
    private final List<TimeFormat> formats;
    private final List<TimeFormat> localFormats;
    private boolean hasTime;

    private final Zone zone;

    private Parser(TimeFormats patterns) {
      zone = patterns.zone;
      formats =
          Stream.of(patterns.date, patterns.timestamp)
              .filter(Objects::nonNull)
              .map(TimeFormat::new)
              .toList();
      localFormats =
          patterns.local == null ? formats.reversed() : List.of(new TimeFormat(patterns.local));
    }

    /** Writes a date or a timestamp, or returns false if the text is in neither pattern. */
    public boolean parse(String text, DataType.Kind kind, long to) {
      boolean isDate = kind == DataType.Kind.DATE;
      for (TimeFormat format :
          isDate ? formats : kind == DataType.Kind.TIMESTAMP ? formats.reversed() : localFormats) {
        long micros = format.parse(text, kind == DataType.Kind.TIMESTAMP ? zone : null);
        if (micros != PatternParser.NONE) {
          hasTime = format.hasTime;
          if (isDate) {
            Raw.putInt(to, (int) Days.ofMicros(micros));
          } else {
            Raw.putLong(to, micros);
          }
          return true;
        }
      }
      return false;
    }

    /** Returns whether the text last read had a time of day. */
    public boolean hasTime() {
      return hasTime;
    }
  }
}
