package dev.weir.expressions.text;

import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.decimal.WideInteger;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Writes values as Spark's cast to string does. An instance serves one thread. */
public final class TextFormatter {
  private static final long MICROS = 1_000_000;
  private static final long DAY = 86_400 * MICROS;

  private final StringBuilder text = new StringBuilder();
  private final WideInteger wide = new WideInteger();

  /** Returns the text of a Java value of any column type. Bytes are read as UTF-8. */
  public static String format(Object value) {
    return switch (value) {
      case BigDecimal number -> number.toPlainString();
      case byte[] bytes -> new String(bytes, StandardCharsets.UTF_8);
      case LocalDate date -> new TextFormatter().date(date.toEpochDay()).toString();
      case Instant time -> new TextFormatter().timestamp(Values.micros(time)).toString();
      case LocalDateTime time -> format(time.toInstant(ZoneOffset.UTC));
      case NestedValue nested -> format(nested);
      default -> value.toString();
    };
  }

  private static String format(NestedValue nested) {
    DataType.Kind kind = nested.type().kind();
    StringBuilder text = new StringBuilder(kind == DataType.Kind.ARRAY ? "[" : "{");
    int position = 0;
    for (Object member : nested.members()) {
      text.append(
          position == 0 ? "" : kind == DataType.Kind.MAP && position % 2 == 1 ? " -> " : ", ");
      text.append(member == null ? "null" : format(member));
      position++;
    }
    return text.append(kind == DataType.Kind.ARRAY ? ']' : '}').toString();
  }

  /**
   * Returns the ASCII text of the value at an address, which is not a null, string or binary. The
   * text is valid until the next call.
   */
  public CharSequence format(DataType type, long value) {
    text.setLength(0);
    return switch (type.kind()) {
      case BOOLEAN -> text.append(Raw.getByte(value) != 0);
      case TINYINT, SMALLINT, INT, BIGINT -> text.append(Raw.get(value, Storage.of(type).width()));
      case FLOAT -> text.append(Raw.getFloat(value));
      case DOUBLE -> text.append(Raw.getDouble(value));
      case DECIMAL -> decimal((DecimalType) type, value);
      case DATE -> date(Raw.getInt(value));
      case TIMESTAMP, TIMESTAMP_NTZ -> timestamp(Raw.getLong(value));
      case VOID, STRING, BINARY, ARRAY, MAP, STRUCT ->
          throw new IllegalArgumentException("Not formatted: " + type);
    };
  }

  private StringBuilder decimal(DecimalType type, long value) {
    WideInteger number = wide.load(value, Storage.of(type).width());
    text.append(number.isNegative() ? "-" : "");
    int start = text.length();
    long last = number.divide(Decimals.power(18));
    long middle = number.divide(Decimals.power(18));
    if (!number.isZero()) {
      text.append(Math.abs(number.toLong()));
    }
    if (middle != 0 || text.length() > start) {
      padded(middle, text.length() > start ? 18 : 1);
    }
    padded(last, text.length() > start ? 18 : 1);
    while (text.length() - start <= type.scale()) {
      text.insert(start, '0');
    }
    return type.scale() == 0 ? text : text.insert(text.length() - type.scale(), '.');
  }

  private StringBuilder date(long days) {
    LocalDate date = LocalDate.ofEpochDay(days);
    int year = date.getYear();
    if (year < 0 || year > 9999) {
      text.append(year < 0 ? '-' : '+');
    }
    padded(Math.abs(year), 4).append('-');
    padded(date.getMonthValue(), 2).append('-');
    return padded(date.getDayOfMonth(), 2);
  }

  private StringBuilder timestamp(long micros) {
    date(Math.floorDiv(micros, DAY)).append(' ');
    long seconds = Math.floorMod(micros, DAY) / MICROS;
    padded(seconds / 3600, 2).append(':');
    padded(seconds / 60 % 60, 2).append(':');
    padded(seconds % 60, 2);
    long fraction = Math.floorMod(micros, MICROS);
    if (fraction != 0) {
      int digits = 6;
      for (; fraction % 10 == 0; fraction /= 10) {
        digits--;
      }
      text.append('.');
      padded(fraction, digits);
    }
    return text;
  }

  private StringBuilder padded(long value, int digits) {
    for (int place = digits - 1; place > 0 && value < Decimals.power(place); place--) {
      text.append('0');
    }
    return text.append(value);
  }
}
