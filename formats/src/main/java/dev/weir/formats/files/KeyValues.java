package dev.weir.formats.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.text.IntervalText;
import dev.weir.expressions.time.Zone;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of partition columns, from the text that any engine gives them. */
public final class KeyValues {
  private static final List<DataType> SIMPLE =
      List.of(
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          DataTypes.StringType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType);
  private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d+),(\\d+)\\)");

  private KeyValues() {}

  /** Returns the type of a key by its SQL name, or throws IllegalArgumentException. */
  static DataType typeNamed(String name) {

    Matcher decimal = DECIMAL.matcher(name);
    return decimal.matches()
        ? new DecimalType(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)))
        : SIMPLE.stream()
            .filter(type -> type.simpleString().equals(name))
            .findAny()
            .or(() -> IntervalText.typeNamed(name))
            .orElseThrow(IllegalArgumentException::new);
  }

  /** Takes a timestamp with no offset for UTC. */
  public static Optional<Object> parse(DataType type, String text) {
    return parse(type, text, Zone.UTC);
  }

  /** Returns the value of some text, or nothing if the type has no such value. */
  public static Optional<Object> parse(DataType type, String text, Zone zone) {
    try {
      Object value = valueOf(type, text, zone);
      if (Storage.of(type) != Storage.VIEW) {
        // A date or time may be past what its bits hold.
        var _ = Values.lowBits(type, value);
      }
      return Optional.of(value);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException _) {
      return Optional.empty();
    }
  }

  private static Object valueOf(DataType type, String text, Zone zone) {
    return switch (type.kind()) {
      case BOOLEAN -> bool(text);
      case TINYINT -> Byte.valueOf(text);
      case SMALLINT -> Short.valueOf(text);
      case INT -> Integer.valueOf(text);
      case BIGINT -> Long.valueOf(text);
      case FLOAT -> Float.valueOf(floating(text));
      case DOUBLE -> Double.valueOf(floating(text));
      case DECIMAL -> decimal((DecimalType) type, new BigDecimal(text));
      case STRING -> text;
      case BINARY -> text.getBytes(UTF_8);
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP -> TimeText.instant(text, zone);
      case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL ->
          Optional.ofNullable(IntervalText.cast(text, type))
              .orElseThrow(IllegalArgumentException::new);
      case TIMESTAMP_NTZ -> TimeText.local(text);
      case VOID, CALENDAR_INTERVAL, ARRAY, MAP, STRUCT -> throw new IllegalArgumentException();
    };
  }

  private static String floating(String text) {
    return text.equals("nan") ? "NaN" : text.replaceFirst("inf$", "Infinity");
  }

  private static Boolean bool(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException();
    }
    return Boolean.valueOf(text);
  }

  private static BigDecimal decimal(DecimalType type, BigDecimal value) {
    BigDecimal least = value.stripTrailingZeros();
    if (least.scale() > type.scale()
        || (least.signum() != 0
            && (long) least.precision() - least.scale() > type.precision() - type.scale())) {
      throw new IllegalArgumentException();
    }
    return least.setScale(type.scale());
  }

  /** Returns what is equal for two folders just if their values are, as {@code 01} and 1 are. */
  public static Optional<Object> identity(DataType type, String folder) {
    String text = PartitionNames.value(folder);
    if (text == null) {
      return Optional.empty();
    }
    boolean whole = type.kind().isNumeric() && text.matches("[-+]?\\d+\\.0*");
    return Optional.of(
        parse(type, whole ? text.substring(0, text.indexOf('.')) : text, Zone.current())
            .<Object>map(value -> isZero(value) ? 0 : value)
            .orElse(text));
  }

  /** The two zeros of a floating-point type are one value, and sort as one. */
  static boolean isZero(Object value) {
    return (value instanceof Double || value instanceof Float)
        && ((Number) value).doubleValue() == 0;
  }

  /** Returns a type that holds the values of both, or null to leave it to the folders' text. */
  public static @Nullable DataType common(DataType old, DataType given) {
    if (old.equals(given) || old.equals(DataTypes.StringType)) {
      return old;
    }
    boolean exact =
        Stream.of(old, given)
            .allMatch(type ->
                type.kind().isNumeric()
                    && !type.equals(DataTypes.FloatType)
                    && !type.equals(DataTypes.DoubleType));
    return exact ? Coercion.common(old, given) : null;
  }
}
