package dev.weir.expressions.time;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.SqlText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A constant length of time.
 *
 * @param timed whether it was written with a unit below a day, and so makes a date a timestamp
 */
public record Interval(int months, long micros, boolean timed) {
  private static final Pattern PART =
      Pattern.compile(
          "\\s*([-+]?)\\s*('?)\\s*([-+]?)\\s*(\\d{1,19}(?:\\.\\d{0,9})?|\\.\\d{1,9})\\s*\\2\\s*([a-z]+)\\s*");
  private static final Pattern RANGE =
      Pattern.compile(
          "\\s*([-+]?)\\s*'\\s*([-+]?)([^']{1,80}?)\\s*'\\s*([a-z]+)\\s+to\\s+([a-z]+)\\s*");
  private static final Pattern QUOTED = Pattern.compile("\\s*'\\s*(?:interval\\s)?([^']*)'\\s*");
  private static final Pattern WORD = Pattern.compile("[a-z]+");
  private static final List<Unit> FIELDS =
      List.of(Unit.YEAR, Unit.MONTH, Unit.DAY, Unit.HOUR, Unit.MINUTE, Unit.SECOND);

  /** What comes before each of those fields, and the least value that it cannot have there. */
  private static final String SEPARATORS = "?-? ::";

  private static final int[] BOUNDS = {0, 12, 0, 24, 60, 60};
  private static final Interval NONE = new Interval(0, 0, false);

  /** Reads what follows INTERVAL in SQL: {@code 3 days 4 hours}, {@code '1-6' year to month}. */
  public static Interval parse(String written) {
    String text = written.toLowerCase(Locale.ROOT);
    Matcher range = RANGE.matcher(text);
    Matcher quoted = QUOTED.matcher(text);
    try {
      return range.matches() ? range(range) : parts(quoted.matches() ? quoted.group(1) : text);
    } catch (ArithmeticException | IllegalArgumentException | NoSuchElementException _) {
      throw new WeirException(
          ErrorCode.SYNTAX_ERROR,
          "INTERVAL "
              + SqlText.shorten(written)
              + " is not a valid interval. Write one such as INTERVAL 3 DAYS.");
    }
  }

  /** Writes what follows INTERVAL in the standard form: {@code '1 02:00' DAY TO MINUTE}. */
  public static String label(String written) {
    IntSummaryStatistics named =
        WORD.matcher(written.toLowerCase(Locale.ROOT))
            .results()
            .flatMap(word -> Unit.named(word.group()).stream())
            .mapToInt(unit ->
                FIELDS.indexOf(
                    FIELDS.contains(unit)
                        ? unit
                        : unit.months > 0
                            ? Unit.MONTH
                            : unit.isShorterThanADay() ? Unit.SECOND : Unit.DAY))
            .summaryStatistics();
    Interval interval = parse(written);
    int first = named.getMin();
    int last = named.getMax();
    if (FIELDS.get(first).months > 0 && FIELDS.get(last).months == 0) {
      return written;
    }
    BigDecimal rest = BigDecimal.valueOf(interval.months + interval.micros);
    StringBuilder text = new StringBuilder(rest.signum() < 0 ? "'-" : "'");
    for (int field = first; field <= last; field++) {
      BigDecimal size = BigDecimal.valueOf(FIELDS.get(field).months + FIELDS.get(field).micros);
      BigDecimal count = rest.abs().divide(size, field == last ? 6 : 0, RoundingMode.DOWN);
      rest = rest.abs().remainder(size);
      text.append(field > first ? SEPARATORS.charAt(field) : "")
          .append(FIELDS.get(field).isShorterThanADay() && count.longValue() < 10 ? "0" : "")
          .append(count.stripTrailingZeros().toPlainString());
    }
    return text + "' " + FIELDS.get(first) + (first == last ? "" : " TO " + FIELDS.get(last));
  }

  private static Interval parts(String text) {
    Matcher part = PART.matcher(text);
    Interval sum = NONE;
    int at = 0;
    do {
      require(part.region(at, text.length()).lookingAt());
      sum =
          sum.plus(
              part.group(4),
              Unit.named(part.group(5)).orElseThrow(),
              isNegative(part.group(1), part.group(3)));
      at = part.end();
    } while (at < text.length());
    return sum;
  }

  private static Interval range(Matcher range) {
    int first = FIELDS.indexOf(Unit.named(range.group(4)).orElseThrow());
    int last = FIELDS.indexOf(Unit.named(range.group(5)).orElseThrow());
    require(first >= 0 && first < last);
    StringBuilder shape = new StringBuilder("(\\d+)");
    for (int field = first + 1; field <= last; field++) {
      shape.append('[').append(SEPARATORS.charAt(field)).append("](\\d\\d?(?:\\.\\d+)?)");
    }
    Matcher numbers = Pattern.compile(shape.toString()).matcher(range.group(3));
    require(numbers.matches());
    Interval sum = NONE;
    for (int field = first; field <= last; field++) {
      String number = numbers.group(field - first + 1);
      require(field == first || Double.parseDouble(number) < BOUNDS[field]);
      sum = sum.plus(number, FIELDS.get(field), isNegative(range.group(1), range.group(2)));
    }
    return sum;
  }

  private static boolean isNegative(String outer, String inner) {
    return outer.equals("-") != inner.equals("-");
  }

  private Interval plus(String number, Unit unit, boolean negative) {
    require(unit == Unit.SECOND || !number.contains("."));
    BigDecimal count = new BigDecimal(negative ? "-" + number : number);
    return new Interval(
        Math.addExact(months, count.multiply(BigDecimal.valueOf(unit.months)).intValueExact()),
        Math.addExact(
            micros,
            count.multiply(BigDecimal.valueOf(unit.micros)).toBigInteger().longValueExact()),
        timed || unit.isShorterThanADay());
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException();
    }
  }
}
