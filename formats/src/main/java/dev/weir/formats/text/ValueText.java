package dev.weir.formats.text;

import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.expressions.time.Zone;
import dev.weir.formats.TimeFormats;
import dev.weir.formats.output.Bytes;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Views;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The text of values that are neither strings nor nested, as CSV and JSON have it. For one thread.
 */
final class ValueText {
  private static final String BASE64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  /** In a function, the text is Spark's to the letter. A file keeps every digit of a time. */
  private final boolean inFunction;

  private final @Nullable DateTimeFormatter dates;
  private final @Nullable DateTimeFormatter timestamps;
  private final @Nullable DateTimeFormatter locals;
  private final Zone zone;
  private final TextFormatter formatter;
  private final StringBuilder text = new StringBuilder();

  ValueText(TimeFormats formats, boolean inFunction) {
    this.inFunction = inFunction;
    zone = formats.zone();
    formatter = new TextFormatter(zone);
    dates = formats.printer(DataType.Kind.DATE);
    timestamps = formats.printer(DataType.Kind.TIMESTAMP);
    locals = formats.printer(DataType.Kind.TIMESTAMP_NTZ);
  }

  /** Returns whether a type's text may hold any character, since it follows a pattern. */
  boolean isPatterned(DataType type) {
    return TimeFormats.applyTo(type) && printer(type) != null;
  }

  private @Nullable DateTimeFormatter printer(DataType type) {
    return type.kind() == DataType.Kind.DATE
        ? dates
        : type.kind() == DataType.Kind.TIMESTAMP ? timestamps : locals;
  }

  /** Returns text that is valid until the next call, and ASCII unless it is patterned. */
  CharSequence of(DataType type, long value) {
    return switch (type.kind()) {
      case BINARY -> base64(Views.data(value), Views.length(value));
      case DATE ->
          dates == null
              ? formatter.format(type, value)
              : dates.format(LocalDate.ofEpochDay(Raw.getInt(value)).atStartOfDay(ZoneOffset.UTC));
      case TIMESTAMP, TIMESTAMP_NTZ ->
          isPatterned(type)
              ? Objects.requireNonNull(printer(type))
                  .format(
                      Values.instant(Raw.getLong(value))
                          .atZone(
                              type.kind() == DataType.Kind.TIMESTAMP ? zone.id() : ZoneOffset.UTC))
              : inFunction ? iso(type, value) : exact(type, value);
      case DECIMAL ->
          inFunction && ((DecimalType) type).scale() > 6
              ? Values.read(type, value).toString()
              : formatter.format(type, value);
      default -> formatter.format(type, value);
    };
  }

  private CharSequence iso(DataType type, long value) {
    text.setLength(0);
    int space = text.append(formatter.format(type, value)).indexOf(" ");
    text.setCharAt(space, 'T');
    text.append(text.length() == space + " 00:00:00".length() ? ".000" : "00")
        .setLength(space + " 00:00:00.000".length());

    return type.kind() == DataType.Kind.TIMESTAMP
        ? text.append(ZoneOffset.ofTotalSeconds(zone.offset(Raw.getLong(value))).getId())
        : text;
  }

  /** Outside UTC a timestamp has its offset, so that it is the same instant to any reader. */
  private CharSequence exact(DataType type, long value) {
    CharSequence local = formatter.format(type, value);
    if (zone.isDefault() || type.kind() != DataType.Kind.TIMESTAMP) {
      return local;
    }
    text.setLength(0);
    return text.append(local)
        .append(ZoneOffset.ofTotalSeconds(zone.offset(Raw.getLong(value))).getId());
  }

  /** The JDK's encoder would make an array for each value. */
  private CharSequence base64(long data, int length) {
    text.setLength(0);
    for (int at = 0; at < length; at += 3) {
      int count = Math.min(3, length - at);
      int bits = Integer.reverseBytes((int) Views.load(data + at, count));
      for (int digit = 0; digit < 4; digit++) {
        text.append(digit <= count ? BASE64.charAt(bits >>> (26 - 6 * digit) & 63) : '=');
      }
    }
    return text;
  }

  /** Adds an integer's digits, without the formatter's buffer. */
  static void addInteger(long number, Bytes out) {
    // Taken below zero, where there is room for the smallest long.
    long rest = number < 0 ? number : -number;
    int digits = 1;
    while (digits <= Storage.INT64_DIGITS && rest <= -Decimals.power(digits)) {
      digits++;
    }
    int sign = number < 0 ? 1 : 0;
    long to = out.extend((long) sign + digits);
    Raw.putByte(to, (byte) '-');
    for (int at = sign + digits - 1; at >= sign; at--, rest /= 10) {
      Raw.putByte(to + at, (byte) ('0' - rest % 10));
    }
  }

  static void addUnicode(CharSequence text, Bytes out) {
    Utf8.encode(text, out.extend(Utf8.encode(text, 0)));
  }

  /** Returns bytes as {@code to_csv} shows them: {@code [4F 4B]}. */
  CharSequence spelledOut(long view) {
    text.setLength(0);
    text.append('[');
    for (int at = 0; at < Views.length(view); at++) {
      HexFormat.of()
          .withUpperCase()
          .toHexDigits(text.append(at == 0 ? "" : " "), Raw.getByte(Views.data(view) + at));
    }
    return text.append(']');
  }
}
