package dev.weir.expressions.text;

import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.decimal.WideInteger;
import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.Zone;
import dev.weir.memory.Raw;
import dev.weir.types.CalendarInterval;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.IntervalType;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.List;

/** Writes values as Spark's cast to string does. An instance serves one thread. */
public final class TextFormatter {
  private static final long MICROS = 1_000_000;

  private final StringBuilder text = new StringBuilder();
  private final WideInteger wide = new WideInteger();

  private final Zone zone;

  public TextFormatter(Zone zone) {
    this.zone = zone;
  }

  /**
   * Returns the text of a Java value of any column type, in UTC and with all of an interval's
   * fields.
   */
  public static String format(Object value) {
    return format(DataTypes.NullType, value, Zone.UTC);
  }

  /**
   * Returns the text of a Java value, whose type gives an interval's fields. Bytes are read as
   * UTF-8.
   */
  public static String format(DataType type, Object value, Zone zone) {
    return switch (value) {
      case BigDecimal number -> number.toPlainString();
      case byte[] bytes -> new String(bytes, StandardCharsets.UTF_8);
      case LocalDate date -> new TextFormatter(zone).date(date.toEpochDay()).toString();
      case Instant time -> new TextFormatter(zone).timestamp(Values.micros(time), zone).toString();
      case LocalDateTime time -> format(time.toInstant(ZoneOffset.UTC));
      case Duration _, Period _ -> {
        IntervalType fields =
            type instanceof IntervalType own
                ? own
                : value instanceof Period
                    ? DataTypes.createYearMonthIntervalType()
                    : DataTypes.createDayTimeIntervalType();
        yield IntervalText.write(fields, Values.lowBits(fields, value), new StringBuilder())
            .toString();
      }
      case CalendarInterval interval -> IntervalText.write(interval);
      case NestedValue nested -> format(nested, zone);
      default -> value.toString();
    };
  }

  private static String format(NestedValue nested, Zone zone) {
    DataType.Kind kind = nested.type().kind();
    List<DataType> types = nested.type().memberTypes();
    StringBuilder text = new StringBuilder(kind == DataType.Kind.ARRAY ? "[" : "{");
    int position = 0;
    for (Object member : nested.members()) {
      text.append(
          position == 0 ? "" : kind == DataType.Kind.MAP && position % 2 == 1 ? " -> " : ", ");
      text.append(
          member == null ? "null" : format(types.get(position % types.size()), member, zone));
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
      case TIMESTAMP -> timestamp(Raw.getLong(value), zone);
      case TIMESTAMP_NTZ -> timestamp(Raw.getLong(value), Zone.UTC);
      case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL ->
          IntervalText.write((IntervalType) type, Raw.get(value, Storage.of(type).width()), text);
      case CALENDAR_INTERVAL -> format(Values.read(type, value));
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
    long year = Days.year(days);
    if (year < 0 || year > 9999) {
      text.append(year < 0 ? '-' : '+');
    }
    padded(Math.abs(year), 4).append('-');
    padded(Days.month(days), 2).append('-');
    return padded(Days.dayOfMonth(days), 2);
  }

  private StringBuilder timestamp(long micros, Zone shown) {
    long local = shown.localSeconds(micros);
    date(Math.floorDiv(local, Days.SECONDS)).append(' ');
    long seconds = Math.floorMod(local, Days.SECONDS);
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
    if (digits == 2 && value < 100) {
      return text.append((char) ('0' + value / 10)).append((char) ('0' + value % 10));
    }
    for (int place = digits - 1; place > 0 && value < Decimals.power(place); place--) {
      text.append('0');
    }
    return text.append(value);
  }
}
