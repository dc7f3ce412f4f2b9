package dev.weir.expressions.text;

import dev.weir.expressions.time.Zone;
import dev.weir.memory.Raw;
import dev.weir.types.CalendarInterval;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;

/**
 * Reads values from native UTF-8 bytes, for one thread. Each method writes the value at {@code out}
 * as a vector stores it, or returns false, having written anything, if the text is not such a value
 * or is out of range. Spaces and control characters around the text are ignored.
 */
public final class TextParser {
  private final TextCursor cursor = new TextCursor();
  private final NumberParser numbers = new NumberParser(cursor);
  private final TimeParser times;

  /** Takes the zone of timestamps that name none. */
  public TextParser(Zone zone) {
    times = new TimeParser(cursor, zone);
  }

  public TextParser() {
    this(Zone.UTC);
  }

  /** Reads a value of any type but string and binary, which need no parsing. */
  public boolean parse(DataType type, long data, int length, long out) {
    return switch (type.kind()) {
      case BOOLEAN -> parseBoolean(data, length, out);
      case TINYINT -> parseInteger(data, length, 1, out);
      case SMALLINT -> parseInteger(data, length, 2, out);
      case INT -> parseInteger(data, length, 4, out);
      case BIGINT -> parseInteger(data, length, 8, out);
      case FLOAT -> parseFloat(data, length, out);
      case DOUBLE -> parseDouble(data, length, out);
      case DECIMAL -> parseDecimal(data, length, (DecimalType) type, out);
      case DATE -> parseDate(data, length, out);
      case TIMESTAMP -> parseTimestamp(data, length, true, out);
      case TIMESTAMP_NTZ -> parseTimestamp(data, length, false, out);
      case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL ->
          parseInterval(data, length, type, out);
      case VOID, STRING, BINARY, ARRAY, MAP, STRUCT ->
          throw new IllegalArgumentException("Not parsed: " + type);
    };
  }

  private boolean parseInterval(long data, int length, DataType type, long out) {
    TextCursor text = cursor.open(data, length);
    Object value =
        text.end - text.at > IntervalText.LONGEST
            ? null
            : IntervalText.cast(text.from(text.at), type);
    if (value == null) {
      return false;
    }
    Raw.put(out, Math.min(Long.BYTES, Storage.of(type).width()), Values.lowBits(type, value));
    if (value instanceof CalendarInterval) {
      Raw.putLong(out + Long.BYTES, Values.highBits(type, value));
    }
    return true;
  }

  /** Reads true, t, yes, y or 1, or false, f, no, n or 0, in any case. */
  public boolean parseBoolean(long data, int length, long out) {
    TextCursor text = cursor.open(data, length);
    boolean yes = text.is("true") || text.is("t") || text.is("yes") || text.is("y") || text.is("1");
    Raw.putByte(out, (byte) (yes ? 1 : 0));
    return yes || text.is("false") || text.is("f") || text.is("no") || text.is("n") || text.is("0");
  }

  /** Reads an optional sign and digits into an integer of 1, 2, 4 or 8 bytes. */
  public boolean parseInteger(long data, int length, int width, long out) {
    cursor.open(data, length);
    return numbers.integer(width, out);
  }

  /** Reads what {@link #parseDouble} does, to the nearest float. */
  public boolean parseFloat(long data, int length, long out) {
    cursor.open(data, length);
    return numbers.floating(true, out);
  }

  /** Reads what Java does, {@code 1.5d} included, or inf, infinity or nan in any case. */
  public boolean parseDouble(long data, int length, long out) {
    cursor.open(data, length);
    return numbers.floating(false, out);
  }

  /** Reads a number with an optional point and exponent, rounding half up to the type's scale. */
  public boolean parseDecimal(long data, int length, DecimalType type, long out) {
    cursor.open(data, length);
    return numbers.decimal(type, out);
  }

  /** Reads {@code yyyy[-m[-d]]}. After a whole date, a space or T and anything else is ignored. */
  public boolean parseDate(long data, int length, long out) {
    cursor.open(data, length);
    return times.date(out);
  }

  /**
   * Reads a date, which may go on with a space or T and {@code h[:m[:s[.fraction][zone]]]}.
   *
   * @param applyZone whether a zone moves the time to UTC, or is only checked
   */
  public boolean parseTimestamp(long data, int length, boolean applyZone, long out) {
    cursor.open(data, length);
    return times.timestamp(applyZone, out);
  }
}
