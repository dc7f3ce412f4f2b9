package dev.weir.jdbc;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.SqlTimes;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.expressions.time.Zone;
import dev.weir.types.DataType;
import dev.weir.vectors.NestedValue;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.TimeZone;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Converts a value to the class that a caller asks for. A number that does not fit is an error. */
final class CellValues {
  private CellValues() {}

  /** The zone is that in which the {@code java.sql} classes show their dates and times. */
  static <T> T convert(Object value, Class<T> type, Supplier<TimeZone> zone) throws SQLException {
    try {
      Object converted =
          value instanceof NestedValue nested && type != String.class
              ? NestedCells.of(nested, zone)
              : type.isInstance(value) ? value : other(value, type, zone);
      if (type.isInstance(converted)) {
        return type.cast(converted);
      }
    } catch (ArithmeticException _) {
      throw SqlErrors.of(
          ErrorCode.ARITHMETIC_OVERFLOW,
          show(value) + " does not fit a " + type.getSimpleName() + ".");
    } catch (IllegalArgumentException | DateTimeException _) {
      throw unreadable(value, type);
    }
    throw unreadable(value, type);
  }

  /**
   * Returns a value as the session shows it, if it is asked for as text or as a local time; and
   * else as it is.
   */
  static Object inSession(Object value, DataType column, Class<?> wanted, Zone zone) {
    if (wanted == String.class) {
      return TextFormatter.format(column, value, zone);
    }
    return value instanceof Instant time
            && (wanted == LocalDateTime.class || wanted == LocalDate.class)
        ? LocalDateTime.ofInstant(time, zone.id())
        : wanted == Instant.class && (value instanceof LocalDate || value instanceof LocalDateTime)
            ? local(value).atZone(zone.id()).toInstant()
            : value;
  }

  private static SQLException unreadable(Object value, Class<?> type) {
    return SqlErrors.of(
        ErrorCode.INVALID_CAST, show(value) + " cannot be read as a " + type.getSimpleName() + ".");
  }

  private static String show(Object value) {
    return "'" + SqlText.shorten(TextFormatter.format(value)) + "'";
  }

  private static Object other(Object value, Class<?> type, Supplier<TimeZone> zone) {
    return switch (type.getName()) {
      case "java.lang.String" -> TextFormatter.format(value);
      case "[B" -> value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : value;
      case "java.lang.Boolean" -> isTrue(value);
      case "java.lang.Byte" -> whole(value).byteValueExact();
      case "java.lang.Short" -> whole(value).shortValueExact();
      case "java.lang.Integer" -> whole(value).intValueExact();
      case "java.lang.Long" ->
          value instanceof Integer number ? number.longValue() : whole(value).longValueExact();
      case "java.math.BigInteger" -> whole(value).toBigInteger();
      case "java.lang.Float" -> (float) nearest(value, Number::floatValue);
      case "java.lang.Double" -> nearest(value, Number::doubleValue);
      case "java.math.BigDecimal" -> decimal(value);
      case "java.time.LocalDate" -> local(value).toLocalDate();
      case "java.time.LocalDateTime" -> local(value);
      case "java.time.Instant" -> local(value).toInstant(ZoneOffset.UTC);
      case "java.time.OffsetDateTime" -> local(value).atOffset(ZoneOffset.UTC);
      case "java.sql.Date" -> {
        LocalDateTime shown =
            value instanceof Instant time
                ? SqlTimes.local(SqlTimes.timestamp(time), zone.get())
                : local(value);
        yield SqlTimes.date(shown.toLocalDate(), zone.get());
      }
      case "java.sql.Timestamp", "java.util.Date" ->
          value instanceof Instant time
              ? SqlTimes.timestamp(time)
              : SqlTimes.timestamp(local(value), zone.get());
      default -> value;
    };
  }

  private static boolean isFloating(Object value) {
    return value instanceof Double || value instanceof Float;
  }

  /**
   * Rounds to a float or a double. A fraction may lose its last digits, but an integer may not, and
   * no number may become zero or infinite.
   */
  private static double nearest(Object value, ToDoubleFunction<Number> round) {
    if (isFloating(value) && !Double.isFinite(((Number) value).doubleValue())) {
      return ((Number) value).doubleValue();
    }
    BigDecimal exact = decimal(value);
    double rounded = round.applyAsDouble(value instanceof Number number ? number : exact);
    boolean isInteger = !isFloating(value) && exact.scale() == 0;
    if (Double.isInfinite(rounded)
        || (rounded == 0 && exact.signum() != 0)
        || (isInteger && new BigDecimal(rounded).compareTo(exact) != 0)) {
      throw new ArithmeticException();
    }
    return rounded;
  }

  private static boolean isTrue(Object value) {
    return (value instanceof String text && text.matches("(?i)true|false"))
        ? Boolean.parseBoolean(text)
        : decimal(value).signum() != 0;
  }

  private static BigDecimal decimal(Object value) {
    return switch (value) {
      case BigDecimal number -> number;
      case Boolean flag -> flag ? BigDecimal.ONE : BigDecimal.ZERO;
      default -> new BigDecimal(value.toString().strip());
    };
  }

  private static BigDecimal whole(Object value) {
    BigDecimal number =
        isFloating(value) ? new BigDecimal(((Number) value).doubleValue()) : decimal(value);
    // Text such as 1e999999999 would take for ever to write out.
    long digits = (long) number.precision() - number.scale();
    if (digits > Double.MAX_EXPONENT) {
      throw new ArithmeticException();
    }
    return digits <= 0 ? BigDecimal.ZERO : number.setScale(0, RoundingMode.DOWN);
  }

  private static LocalDateTime local(Object value) {
    return switch (value) {
      case LocalDateTime time -> time;
      case LocalDate date -> date.atStartOfDay();
      case Instant time -> LocalDateTime.ofInstant(time, ZoneOffset.UTC);
      case String text when text.contains(":") ->
          LocalDateTime.parse(text.strip().replace(' ', 'T'));
      default -> LocalDate.parse(value.toString().strip()).atStartOfDay();
    };
  }
}
