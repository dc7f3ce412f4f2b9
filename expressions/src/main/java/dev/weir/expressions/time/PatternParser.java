package dev.weir.expressions.time;

import dev.weir.core.Inert;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.decimal.Decimals;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads times in one pattern, for one thread. What the pattern lacks is as in 1970-01-01 00:00. */
public final class PatternParser {
  public static final long NONE = Long.MIN_VALUE;

  private static final int ABSENT = Integer.MIN_VALUE;
  private static final String LETTERS = "GyMdDHKamsSX";

  /** By a letter, its place among those. */
  private static final int[] PLACES = IntStream.range(0, 128).map(LETTERS::indexOf).toArray();

  private final TimePattern.Part[] parts;

  private final @Nullable FixedPattern fixed;

  /** For each part, how many digits the fields that follow it at once need. */
  private final int[] reserved;

  private final int[] fields = new int[LETTERS.length()];
  private CharSequence text = "";
  private int at;
  private final boolean hasEra;

  /** The zone that the text named, if it is not a plain offset. */
  private @Nullable ZoneId named;

  /** For each optional section that is open, the fields as they were before it. */
  private final int[][] saved;

  public PatternParser(String pattern) {
    TimePattern parsed = new TimePattern(pattern);
    parts = parsed.parts;
    if (Stream.of(parts).anyMatch(part -> part.count() > 0 && "EFQ".indexOf(part.letter()) >= 0)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "E, F and Q can only be written, so '" + Inert.shorten(pattern) + "' cannot be read.");
    }
    fixed = parsed.fixed;
    hasEra = parsed.hasEra;
    saved =
        new int
            [(int)
                Math.min(
                    TimePattern.MOST_SECTIONS, pattern.chars().filter(each -> each == '[').count())]
            [LETTERS.length()];
    reserved = new int[parts.length];
    for (int part = parts.length - 1; part > 0; part--) {
      int count = parts[part].count();
      boolean digits =
          "yMdDHhKkmsS".indexOf(parts[part].letter()) >= 0
              && count > 0
              && (parts[part].letter() != 'M' || count <= 2);
      reserved[part - 1] = digits ? reserved[part] + count : 0;
    }
  }

  /** Like {@link #parse} for native bytes, and quicker, but gives {@link #NONE} on any doubt. */
  public long parsePlain(long data, int length, Zone zone) {
    long local = fixed == null ? NONE : fixed.parse(data, length);
    return local == NONE ? NONE : local - zone.offsetOfLocal(local) * Days.SECOND;
  }

  /**
   * Returns microseconds since 1970, or {@link #NONE}.
   *
   * @param zone that of text which names none; or null for the local time, whatever it names
   */
  public long parse(CharSequence value, @Nullable Zone zone) {
    text = value;
    at = 0;
    named = null;
    Arrays.fill(fields, ABSENT);
    if (!readSection(0, 0)) {
      return NONE;
    }
    long days = days();
    int half = get('a', 0);
    int hour = get('H', get('K', 0) + 12 * half);
    if (at < text.length()
        || days == NONE
        || Math.abs(days) >= Long.MAX_VALUE / Days.MICROS - 1
        || get('a', hour / 12) != hour / 12) {
      return NONE;
    }
    long local =
        days * Days.MICROS
            + hour * Days.HOUR
            + get('m', 0) * Days.MINUTE
            + get('s', 0) * Days.SECOND
            + get('S', 0);
    return zone == null
        ? local
        : local
            - (named == null
                    ? get('X', zone.offsetOfLocal(local))
                    : Zone.of(named).offsetOfLocal(local))
                * Days.SECOND;
  }

  /** Returns whether the text last read had a time of day. */
  public boolean hadTime() {
    return get('H', get('K', get('m', get('s', get('S', -1))))) >= 0;
  }

  /**
   * Reads the parts from one on, up to the bracket that closes their section. An optional section
   * that does not match reads nothing.
   */
  private boolean readSection(int first, int depth) {
    for (int part = first; part < parts.length && !isBracket(part, ']'); part++) {
      if (isBracket(part, '[')) {
        int start = at;
        ZoneId before = named;
        System.arraycopy(fields, 0, saved[depth], 0, fields.length);
        if (!readSection(part + 1, depth + 1)) {
          at = start;
          named = before;
          System.arraycopy(saved[depth], 0, fields, 0, fields.length);
        }
        for (int open = 1; open > 0 && ++part < parts.length; ) {
          open += isBracket(part, '[') ? 1 : isBracket(part, ']') ? -1 : 0;
        }
      } else if (!(parts[part].count() == 0 ? skip(parts[part].letter()) : read(part))) {
        return false;
      }
    }
    return true;
  }

  private boolean isBracket(int part, char bracket) {
    return parts[part].letter() == bracket && parts[part].count() > 0;
  }

  private long days() {
    int year = get('y', 1970);
    if (hasEra && year < 1) {
      return NONE;
    }
    year = get('G', 1) == 0 && get('y', 0) != 0 ? 1 - year : year;
    if (get('D', 0) == 0) {
      return Days.exists(year, get('M', 1), get('d', 1))
          ? Days.of(year, get('M', 1), get('d', 1))
          : NONE;
    }
    long days = Days.of(year, 1, get('D', 1));
    boolean agrees =
        Days.year(days) == year
            && get('M', Days.month(days)) == Days.month(days)
            && get('d', Days.dayOfMonth(days)) == Days.dayOfMonth(days);
    return agrees ? days : NONE;
  }

  private int get(char letter, int otherwise) {
    int value = fields[PLACES[letter]];
    return value == ABSENT ? otherwise : value;
  }

  /** Keeps a value, unless it is out of range or the field already has another. */
  private boolean set(char letter, int value, int least, int most) {
    boolean valid = value >= least && value <= most && get(letter, value) == value;
    fields[PLACES[letter]] = value;
    return valid;
  }

  private boolean read(int part) {
    char letter = parts[part].letter();
    int count = parts[part].count();
    return switch (letter) {
      case 'y' -> count == 2 ? set('y', 2000 + digits(2, 2), 2000, 2099) : year(part, count);
      case 'M' ->
          set('M', count > 2 ? name(TimePattern.MONTHS, count == 4) + 1 : number(part, 2), 1, 12);
      case 'd' -> set('d', number(part, 2), 1, 31);
      case 'D' -> set('D', number(part, 3), 1, 366);
      case 'H' -> set('H', number(part, 2), 0, 23);
      case 'K' -> set('K', number(part, 2), 0, 11);
      case 'k' -> clockHour('H', number(part, 2), 24);
      case 'h' -> clockHour('K', number(part, 2), 12);
      case 'm', 's' -> set(letter, number(part, 2), 0, 59);
      case 'a' -> set('a', name(TimePattern.HALVES, true), 0, 1);
      case 'S' -> fraction(count);
      case 'G' -> set('G', name(count == 4 ? TimePattern.LONG_ERAS : TimePattern.ERAS, true), 0, 1);
      default -> {
        DateTimeFormatter names = parts[part].names();
        yield names == null ? offset(parts[part]) : zoneName(names);
      }
    };
  }

  private boolean clockHour(char letter, int hour, int last) {
    return hour >= 1 && hour <= last && set(letter, hour % last, 0, last);
  }

  /** With four letters or more, only a sign allows more digits than that. */
  private boolean year(int part, int count) {
    boolean negative = skip('-');
    boolean longer = count > 3 && !negative && skip('+');
    int year =
        count > 3 && !negative && !longer
            ? digits(count, count)
            : digits(longer ? count + 1 : count, room(part, 9));
    return year >= 0 && set('y', negative ? -year : year, -999_999, 999_999);
  }

  private int number(int part, int widest) {
    return digits(parts[part].count(), room(part, parts[part].count() == 1 ? 9 : widest));
  }

  /** Returns how many digits a field may take, leaving some for the fields that follow at once. */
  private int room(int part, int most) {
    if (reserved[part] == 0) {
      return most;
    }
    int run = 0;
    while (at + run < text.length() && isDigit(text.charAt(at + run))) {
      run++;
    }
    return Math.min(run - reserved[part], most);
  }

  private boolean fraction(int count) {
    int start = at;
    long value = digits(1, count);
    return value >= 0
        && set('S', (int) (value * Decimals.power(9 - (at - start)) / 1000), 0, 999_999);
  }

  private boolean zoneName(DateTimeFormatter names) {
    ParsePosition position = new ParsePosition(at);
    try {
      TemporalAccessor parsed = at < text.length() ? names.parseUnresolved(text, position) : null;
      if (parsed == null) {
        return false;
      }
      at = position.getIndex();
      named = parsed.query(TemporalQueries.zone());
      return true;
    } catch (DateTimeException _) {
      return false;
    }
  }

  private boolean offset(TimePattern.Part part) {
    if (TimePattern.hasZulu(part) && skip('Z')) {
      return set('X', 0, 0, 0);
    }
    int style = TimePattern.offsetStyle(part);
    boolean colons = style == 3 || style == 5;
    int sign = skip('-') ? -1 : skip('+') ? 1 : 0;
    int hours = digits(2, 2);
    int minutes = sixtieths(colons, style == 1);
    int seconds = style < 4 ? 0 : sixtieths(colons, true);
    return sign != 0
        && (hours | minutes | seconds) >= 0
        && set('X', sign * ((hours * 60 + minutes) * 60 + seconds), -18 * 3600, 18 * 3600);
  }

  /** Reads the minutes or the seconds of an offset, or returns -1. */
  private int sixtieths(boolean colon, boolean optional) {
    int start = at;
    int value = !colon || skip(':') ? digits(2, 2) : -1;
    if (value < 0 && optional) {
      at = start;
      return 0;
    }
    return value < 60 ? value : -1;
  }

  /** Returns the place in a list of the name that comes next, or of its first 3 letters; or -1. */
  private int name(List<String> names, boolean whole) {
    int start = at;
    for (int place = 0; place < names.size(); place++) {
      String name = names.get(place);
      int length = whole ? name.length() : 3;
      at = start;
      while (at - start < length && skip(name.charAt(at - start))) {
        if (at - start == length) {
          return place;
        }
      }
    }
    return -1;
  }

  /** Returns -1 if there are too few. */
  private int digits(int least, int most) {
    int start = at;
    int value = 0;
    while (at - start < most && at < text.length() && isDigit(text.charAt(at))) {
      value = value * 10 + text.charAt(at++) - '0';
    }
    return at - start < least ? -1 : value;
  }

  private static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }

  private boolean skip(char expected) {
    boolean found =
        at < text.length()
            && (text.charAt(at) == expected
                || Character.toLowerCase(text.charAt(at)) == Character.toLowerCase(expected));
    at += found ? 1 : 0;
    return found;
  }
}
