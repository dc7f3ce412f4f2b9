package dev.weir.expressions.text;

import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.Unit;
import dev.weir.types.CalendarInterval;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.IntervalType;
import dev.weir.types.IntervalType.Field;
import dev.weir.vectors.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Intervals as text: in fields, as in {@code '1 02:30' DAY TO MINUTE}, or in units, as in {@code 1
 * day 150 minutes}. Reading gives null for text that is not one, or that is too large.
 */
public final class IntervalText {
  /** No interval's text need be longer. */
  static final int LONGEST = 1000;

  private static final List<Field> FIELDS = List.of(Field.values());

  /** What comes before each field that is not the first. */
  private static final String SEPARATORS = "?-? ::";

  private static final Pattern PREFIX = Pattern.compile("(?i)\\s*interval\\s");
  private static final Pattern UNIT =
      Pattern.compile(
          "\\s*([-+]?)\\s*(\\d{1,19}(?:\\.\\d{0,9})?|\\.\\d{1,9})\\s+([a-zA-Z]+)(?:\\s+|\\z)");
  private static final Pattern LITERAL =
      Pattern.compile("(?i)interval\\s+([-+]?)'([^']*)'\\s+([a-z]+)(?:\\s+to\\s+([a-z]+))?");
  private static final Pattern NUMBER = Pattern.compile("(\\d{1,19})(?:\\.(\\d{1,9}))?");

  private IntervalText() {}

  /**
   * Reads what a cast takes: the type's own fields, bare or as a whole literal; or units, for a
   * calendar interval.
   */
  public static @Nullable Object cast(String text, DataType type) {
    if (!(type instanceof IntervalType fields)) {
      return calendar(text);
    }
    Matcher literal = LITERAL.matcher(text);
    if (!literal.matches()) {
      return fields(text, false, fields);
    }
    boolean same =
        literal.group(3).equalsIgnoreCase(fields.start().name())
            && (literal.group(4) == null
                ? fields.start() == fields.end()
                : fields.start() != fields.end()
                    && literal.group(4).equalsIgnoreCase(fields.end().name()));
    return same ? fields(literal.group(2), literal.group(1).equals("-"), fields) : null;
  }

  /** Reads a sign and a number for each of a type's fields, and gives a Period or a Duration. */
  public static @Nullable Object fields(String written, boolean negated, IntervalType type) {
    String text = written.trim();
    boolean negative = text.startsWith("-") != negated;
    int at = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    Matcher number = NUMBER.matcher(text);
    long total = 0;
    try {
      for (Field field : fieldsOf(type)) {
        boolean isFirst = field == type.start();
        if (!isFirst && (at == text.length() || text.charAt(at++) != separator(field))) {
          return null;
        }
        if (!number.region(at, text.length()).lookingAt()
            || (number.group(2) != null && field != Field.SECOND)) {
          return null;
        }
        at = number.end();
        long count = Long.parseLong(number.group(1));
        if (!isFirst
            && ((field != Field.MONTH && number.group(1).length() > 2)
                || count
                    >= Unit.sizeOf(FIELDS.get(FIELDS.indexOf(field) - 1)) / Unit.sizeOf(field))) {
          return null;
        }
        long fraction =
            number.group(2) == null
                ? 0
                : Long.parseLong((number.group(2) + "00000").substring(0, 6));
        // Counted below zero, where there is room for the smallest interval.
        total =
            Math.subtractExact(
                Math.subtractExact(total, Math.multiplyExact(count, Unit.sizeOf(field))), fraction);
      }
      return at == text.length() ? value(type, negative ? total : Math.negateExact(total)) : null;
    } catch (ArithmeticException | NumberFormatException _) {
      return null;
    }
  }

  private static List<Field> fieldsOf(IntervalType type) {
    return FIELDS.subList(FIELDS.indexOf(type.start()), FIELDS.indexOf(type.end()) + 1);
  }

  /** Finds a type by its own name, such as {@code interval day to hour}. */
  public static Optional<DataType> typeNamed(String name) {
    return Stream.of(DataTypes.createYearMonthIntervalType(), DataTypes.createDayTimeIntervalType())
        .flatMap(widest ->
            fieldsOf(widest).stream()
                .flatMap(start ->
                    fieldsOf(new IntervalType(start, widest.end())).stream()
                        .<DataType>map(end -> new IntervalType(start, end))))
        .filter(type -> type.simpleString().equals(name))
        .findAny();
  }

  private static char separator(Field field) {
    return SEPARATORS.charAt(FIELDS.indexOf(field));
  }

  private static Object value(IntervalType type, long count) {
    return Values.ofBits(
        type, type.kind() == DataType.Kind.YEAR_MONTH_INTERVAL ? Math.toIntExact(count) : count, 0);
  }

  /**
   * Reads numbers of units, and makes something of the value and the type that spans them. Months
   * with days make a calendar interval.
   */
  public static <T> @Nullable T units(String text, BiFunction<Object, DataType, T> maker) {
    SortedSet<Field> named = new TreeSet<>();
    CalendarInterval sum = sum(text, named);
    if (sum == null) {
      return null;
    }
    if (named.first().compareTo(Field.DAY) < 0 && named.last().compareTo(Field.DAY) >= 0) {
      return maker.apply(sum, DataTypes.CalendarIntervalType);
    }
    IntervalType type = new IntervalType(named.first(), named.last());
    try {
      return maker.apply(
          value(
              type,
              Math.addExact(Math.multiplyExact(sum.days(), Days.MICROS), sum.microseconds())
                  + sum.months()),
          type);
    } catch (ArithmeticException _) {
      return null;
    }
  }

  /** Reads numbers of units, and keeps months, days and shorter units apart. */
  public static @Nullable CalendarInterval calendar(String text) {
    // Only a literal may count quarters, which Spark does not know.
    return text.toLowerCase(Locale.ROOT).contains("quarter") ? null : sum(text, new TreeSet<>());
  }

  private static @Nullable CalendarInterval sum(String text, Set<Field> named) {
    if (text.length() > LONGEST) {
      return null;
    }
    Matcher prefix = PREFIX.matcher(text);
    Matcher part = UNIT.matcher(text);
    int at = prefix.lookingAt() ? prefix.end() : 0;
    int months = 0;
    int days = 0;
    long micros = 0;
    try {
      do {
        Unit unit =
            part.region(at, text.length()).lookingAt()
                ? Unit.named(part.group(3)).orElse(null)
                : null;
        if (unit == null || (unit != Unit.SECOND && part.group(2).contains("."))) {
          return null;
        }
        BigDecimal count = new BigDecimal(part.group(1) + part.group(2));
        if (unit.isShorterThanADay()) {
          micros =
              Math.addExact(
                  micros,
                  count.multiply(BigDecimal.valueOf(unit.micros)).toBigInteger().longValueExact());
        } else {
          months = Math.addExact(months, Math.multiplyExact(count.intValueExact(), unit.months));
          days =
              Math.addExact(
                  days,
                  Math.multiplyExact(count.intValueExact(), (int) (unit.micros / Days.MICROS)));
        }
        named.add(unit.field());
        at = part.end();
      } while (at < text.length());
    } catch (ArithmeticException _) {
      return null;
    }
    return new CalendarInterval(months, days, micros);
  }

  /** Adds the literal of some months or microseconds. */
  static StringBuilder write(IntervalType type, long count, StringBuilder text) {
    text.append(count < 0 ? "INTERVAL '-" : "INTERVAL '");
    // Unsigned, since the smallest interval has no opposite.
    long rest = Math.abs(count);
    for (Field field : fieldsOf(type)) {
      long whole = Long.divideUnsigned(rest, Unit.sizeOf(field));
      rest -= whole * Unit.sizeOf(field);
      if (field != type.start()) {
        text.append(separator(field));
      }
      text.append(whole < 10 && field.compareTo(Field.DAY) > 0 ? "0" : "").append(whole);
    }
    if (type.end() == Field.SECOND && rest != 0) {
      int point = text.length();
      text.append(Days.SECOND + rest).setCharAt(point, '.');
      while (text.charAt(text.length() - 1) == '0') {
        text.setLength(text.length() - 1);
      }
    }
    text.append("' ").append(type.start());
    return type.start() == type.end() ? text : text.append(" TO ").append(type.end());
  }

  static String write(CalendarInterval interval) {
    long micros = interval.microseconds();
    long[] counts = {
      interval.months() / 12,
      interval.months() % 12,
      interval.days(),
      micros / Days.HOUR,
      micros % Days.HOUR / Days.MINUTE,
      micros % Days.MINUTE
    };
    StringJoiner text = new StringJoiner(" ").setEmptyValue("0 seconds");
    for (int at = 0; at < counts.length; at++) {
      Field field = FIELDS.get(at);
      if (counts[at] != 0) {
        text.add(
                BigDecimal.valueOf(counts[at], field == Field.SECOND ? 6 : 0)
                    .stripTrailingZeros()
                    .toPlainString())
            .add(field.name().toLowerCase(Locale.ROOT) + "s");
      }
    }
    return text.toString();
  }
}
