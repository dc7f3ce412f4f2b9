package dev.weir.expressions.time;

import dev.weir.core.Inert;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.decimal.Decimals;
import dev.weir.vectors.Values;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pattern of Spark's, such as {@code yyyy-MM-dd HH:mm}, which writes times. */
public final class TimePattern {
  static final List<String> MONTHS =
      Stream.of(Month.values())
          .map(month -> month.getDisplayName(TextStyle.FULL, Locale.US))
          .toList();
  static final List<String> WEEKDAYS =
      Stream.of(DayOfWeek.values())
          .map(day -> day.getDisplayName(TextStyle.FULL, Locale.US))
          .toList();
  static final List<String> HALVES = List.of("AM", "PM");
  static final List<String> ERAS = List.of("BC", "AD");
  static final List<String> LONG_ERAS = List.of("Before Christ", "Anno Domini");
  private static final List<String> QUARTERS =
      List.of("1st quarter", "2nd quarter", "3rd quarter", "4th quarter");

  /** Shared, since each builds a large table of names when it first reads one. */
  private static final Map<String, DateTimeFormatter> ZONE_NAMES =
      Stream.of("VV", "z", "zz", "zzz", "zzzz", "O", "OOOO", "ZZZZ")
          .collect(
              Collectors.toMap(
                  letters -> letters,
                  letters ->
                      new DateTimeFormatterBuilder()
                          .parseCaseInsensitive()
                          .appendPattern(letters)
                          .toFormatter(Locale.US)));

  /** No character of a pattern gives more of text than this. */
  public static final long MOST_GROWTH = 16;

  private static final Pattern PART =
      Pattern.compile("'((?:[^']++|'')*+)'|([a-zA-Z])\\2*+|[^'{}#]");
  private static final Pattern KNOWN =
      Pattern.compile(
          "y{1,6}|[GMLEQqz]{1,4}|[dHhKkms]{1,2}|D{1,3}|S{1,9}|[aF]|[XxZ]{1,5}|VV|O|OOOO");

  static final int MOST_SECTIONS = 32;
  private static final long YEAR_ZERO = Days.of(0, 1, 1) * Days.MICROS;
  private static final long YEAR_TEN_THOUSAND = Days.of(10_000, 1, 1) * Days.MICROS;

  final Part[] parts;
  final @Nullable FixedPattern fixed;

  /** Whether years are counted within their era, and so have no sign. */
  final boolean hasEra;

  /**
   * A letter and how often it is repeated, a bracket of an optional section with a count of 1, or
   * with a count of 0 a character to take as it is.
   *
   * @param names what reads and writes the name of a zone
   */
  record Part(char letter, int count, @Nullable DateTimeFormatter names) {
    Part(char letter, int count) {
      this(letter, count, count == 0 ? null : ZONE_NAMES.get(String.valueOf(letter).repeat(count)));
    }
  }

  public TimePattern(String pattern) {
    List<Part> found = new ArrayList<>();
    Matcher part = PART.matcher(pattern);
    int depth = 0;
    for (int at = 0; at < pattern.length(); at = part.end()) {
      char first = pattern.charAt(at);
      depth += first == '[' ? 1 : first == ']' ? -1 : 0;
      if (depth < 0
          || depth > MOST_SECTIONS
          || !part.region(at, pattern.length()).lookingAt()
          || (part.group(2) != null && !KNOWN.matcher(part.group()).matches())) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            "Weir cannot use the time pattern '%s' from character %d on. It knows G, y, Q, q, M, L, d, D, E, F, a, H, h, k, K, m, s, S, V, z, O, X, x, Z, [optional parts] and quoted text."
                .formatted(Inert.shorten(pattern), at + 1));
      } else if (part.group(2) != null || first == '[' || first == ']') {
        found.add(new Part(first == 'L' ? 'M' : first == 'q' ? 'Q' : first, part.end() - at));
      } else {
        String text =
            part.group(1) == null
                ? part.group()
                : part.group(1).isEmpty() ? "'" : part.group(1).replace("''", "'");
        text.chars().forEach(character -> found.add(new Part((char) character, 0)));
      }
    }
    parts = found.toArray(Part[]::new);
    fixed = FixedPattern.of(parts);
    hasEra = found.stream().anyMatch(each -> each.letter == 'G' && each.count > 0);
  }

  /** Returns the bytes of a time's text if each has a fixed place, and else 0. */
  public int fixedLength(long micros) {
    return fixed == null || micros < YEAR_ZERO || micros >= YEAR_TEN_THOUSAND ? 0 : fixed.length();
  }

  /** Writes a time that has a {@link #fixedLength} at an address. */
  public void write(long micros, long text) {
    Objects.requireNonNull(fixed).write(micros, text);
  }

  public void format(long micros, Zone zone, StringBuilder out) {
    int offset = zone.offset(micros);
    long seconds = Math.floorDiv(micros, Days.SECOND) + offset;
    long days = Math.floorDiv(seconds, Days.SECONDS);
    long time = (seconds - days * Days.SECONDS) * Days.SECOND + Math.floorMod(micros, Days.SECOND);
    for (Part part : parts) {
      if (part.count == 0) {
        out.append(part.letter);
      } else if (part.names != null) {
        part.names.formatTo(Values.instant(micros).atZone(zone.id()), out);
      } else if (part.letter == 'X' || part.letter == 'x' || part.letter == 'Z') {
        offset(part, offset, out);
      } else {
        format(part.letter, part.count, days, time, out);
      }
    }
  }

  /** Returns how many X's write an offset as a part does. */
  static int offsetStyle(Part part) {
    return part.letter == 'Z' && part.count < 4 ? 2 : part.count;
  }

  /** Returns whether a part writes an offset of zero as Z. */
  static boolean hasZulu(Part part) {
    return part.letter == 'X' || (part.letter == 'Z' && part.count == 5);
  }

  private static void offset(Part part, int offset, StringBuilder out) {
    int style = offsetStyle(part);
    int minutes = Math.abs(offset) / 60;
    int seconds = style < 4 ? 0 : Math.abs(offset) % 60;
    if (minutes + seconds == 0 && hasZulu(part)) {
      out.append('Z');
      return;
    }
    String colon = style == 3 || style == 5 ? ":" : "";
    padded(minutes / 60, 2, out.append(offset < 0 && minutes + seconds > 0 ? '-' : '+'));
    if (style > 1 || minutes % 60 != 0) {
      padded(minutes % 60, 2, out.append(colon));
    }
    if (seconds != 0) {
      padded(seconds, 2, out.append(colon));
    }
  }

  private void format(char letter, int count, long days, long time, StringBuilder out) {
    switch (letter) {
      case '[', ']' -> {}
      case 'G' -> out.append((count == 4 ? LONG_ERAS : ERAS).get(Days.year(days) > 0 ? 1 : 0));
      case 'y' ->
          year(hasEra && Days.year(days) <= 0 ? 1 - Days.year(days) : Days.year(days), count, out);
      case 'E' -> name(WEEKDAYS.get(Days.weekday(days)), count, out);
      case 'a' -> out.append(HALVES.get((int) (time / Days.HOUR / 12)));
      default -> {
        if (letter == 'Q' && count == 4) {
          out.append(QUARTERS.get(Days.quarter(days) - 1));
        } else if (letter == 'Q' && count == 3) {
          out.append('Q').append(Days.quarter(days));
        } else if (letter == 'M' && count > 2) {
          name(MONTHS.get(Days.month(days) - 1), count, out);
        } else {
          padded(number(letter, count, days, time), count, out);
        }
      }
    }
  }

  private static long number(char letter, int count, long days, long time) {
    return switch (letter) {
      case 'M' -> Days.month(days);
      case 'd' -> Days.dayOfMonth(days);
      case 'D' -> Days.dayOfYear(days);
      case 'F' -> (Days.dayOfMonth(days) + 6) / 7;
      case 'H' -> time / Days.HOUR;
      case 'k' -> (time / Days.HOUR + 23) % 24 + 1;
      case 'K' -> time / Days.HOUR % 12;
      case 'h' -> (time / Days.HOUR + 11) % 12 + 1;
      case 'm' -> time / Days.MINUTE % 60;
      case 's' -> time / Days.SECOND % 60;
      case 'S' -> time % Days.SECOND * 1000 / Decimals.power(9 - count);
      default -> Days.quarter(days);
    };
  }

  private static void year(long year, int count, StringBuilder out) {
    if (count != 2 && (year < 0 || (count > 3 && year >= Decimals.power(count)))) {
      out.append(year < 0 ? '-' : '+');
    }
    padded(count == 2 ? Math.abs(year) % 100 : Math.abs(year), count, out);
  }

  private static void name(String name, int count, StringBuilder out) {
    out.append(name, 0, count == 4 ? name.length() : 3);
  }

  private static void padded(long value, int digits, StringBuilder out) {
    if (digits == 2 && value < 100) {
      out.append((char) ('0' + value / 10)).append((char) ('0' + value % 10));
      return;
    }
    for (int place = digits - 1; place > 0 && value < Decimals.power(place); place--) {
      out.append('0');
    }
    out.append((int) value);
  }
}
