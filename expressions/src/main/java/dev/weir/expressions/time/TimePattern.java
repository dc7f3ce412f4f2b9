package dev.weir.expressions.time;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.decimal.Decimals;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pattern of Spark's, such as {@code yyyy-MM-dd HH:mm}, which writes times in UTC. */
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

  private static final Pattern PART =
      Pattern.compile("'((?:[^']++|'')*+)'|([a-zA-Z])\\2*+|[^'\\[\\]{}#]");
  private static final Pattern KNOWN =
      Pattern.compile(
          "y{1,6}|[ML]{1,4}|[dHhKkms]{1,2}|D{1,3}|S{1,9}|a|E{1,4}|[Qq]{1,2}|[XxZ]{1,3}");

  private static final long YEAR_ZERO = Days.of(0, 1, 1) * Days.MICROS;
  private static final long YEAR_TEN_THOUSAND = Days.of(10_000, 1, 1) * Days.MICROS;

  final Part[] parts;
  final @Nullable FixedPattern fixed;

  /** A letter and how often it is repeated, or with a count of 0 a character to take as it is. */
  record Part(char letter, int count) {}

  public TimePattern(String pattern) {
    List<Part> found = new ArrayList<>();
    Matcher part = PART.matcher(pattern);
    for (int at = 0; at < pattern.length(); at = part.end()) {
      if (!part.region(at, pattern.length()).lookingAt()
          || (part.group(2) != null && !KNOWN.matcher(part.group()).matches())) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            "Weir cannot use the time pattern '%s' from character %d on. It knows y, M, d, D, E, Q, H, h, k, K, m, s, S, a, X, x, Z and quoted text."
                .formatted(SqlText.shorten(pattern), at + 1));
      } else if (part.group(2) != null) {
        found.add(new Part(pattern.charAt(at) == 'L' ? 'M' : pattern.charAt(at), part.end() - at));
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
  }

  /** Returns the bytes of a time's text if each has a fixed place, and else 0. */
  public int fixedLength(long micros) {
    return fixed == null || micros < YEAR_ZERO || micros >= YEAR_TEN_THOUSAND ? 0 : fixed.length();
  }

  /** Writes a time that has a {@link #fixedLength} at an address. */
  public void write(long micros, long text) {
    Objects.requireNonNull(fixed).write(micros, text);
  }

  public void format(long micros, StringBuilder out) {
    long days = Days.ofMicros(micros);
    long time = Days.timeOfDay(micros);
    for (Part part : parts) {
      if (part.count == 0) {
        out.append(part.letter);
      } else {
        format(part.letter, part.count, days, time, out);
      }
    }
  }

  private static void format(char letter, int count, long days, long time, StringBuilder out) {
    switch (letter) {
      case 'y' -> year(Days.year(days), count, out);
      case 'E' -> name(WEEKDAYS.get(Days.weekday(days)), count, out);
      case 'a' -> out.append(HALVES.get((int) (time / Days.HOUR / 12)));
      case 'X' -> out.append('Z');
      case 'x' -> out.append(count == 1 ? "+00" : count == 2 ? "+0000" : "+00:00");
      case 'Z' -> out.append("+0000");
      default -> {
        if (letter == 'M' && count > 2) {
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
