package dev.weir.formats.json;

import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.text.TextParser;
import dev.weir.formats.Doubles;
import dev.weir.formats.TimeFormats;
import dev.weir.formats.output.Bytes;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.lang.foreign.ValueLayout;
import java.util.Base64;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns the JSON value that a cursor is at into one that is not nested, for one thread. */
final class JsonValues {
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Set<String> NOT_FINITE =
      Set.of("NaN", "Infinity", "+Infinity", "-Infinity", "INF", "+INF", "-INF");

  /** Is stored as microseconds in 64 bits, just as a timestamp is. */
  private static final DataType SECONDS = new DecimalType(Storage.INT64_DIGITS, 6);

  private final JsonCursor in;
  private final JsonReader.Fit fit;
  private final TimeFormats formats;
  private final TimeFormats.Parser patterns;
  private final TextParser parser;
  private final Bytes copied;

  JsonValues(JsonCursor in, JsonReader.Fit fit, TimeFormats formats, Workspace workspace) {
    this.in = in;
    this.fit = fit;
    this.formats = formats;
    parser = new TextParser(formats.zone());
    patterns = formats.parser();
    copied = new Bytes(workspace);
  }

  /**
   * Writes the value that starts with a byte and is not null, or returns false if it does not fit.
   */
  boolean store(int first, DataType type, DataType.Kind kind, int width, long to, ByteHeap heap) {
    if (in.isString(first)) {
      in.string();
      if (kind != DataType.Kind.STRING) {
        return storeString(type, to, heap);
      }
      in.view(to, heap);
      return true;
    } else if (kind == DataType.Kind.STRING) {
      copied.clear();
      in.copy(copied, fit != JsonReader.Fit.SPARK);
      Views.copy(to, copied.address(), Math.toIntExact(copied.size()), heap);
      return true;
    } else if (JsonCursor.isNumber(first)) {
      in.number();
      return storeNumber(type, kind, width, to);
    }
    in.skip();
    Raw.putByte(to, (byte) (first == 't' ? 1 : 0));
    return kind == DataType.Kind.BOOLEAN && (first == 't' || first == 'f');
  }

  /** Writes the last name as the key of a map. */
  boolean storeName(DataType type, long to, ByteHeap heap) {
    if (type.kind() != DataType.Kind.STRING) {
      return !type.kind().isNested() && storeString(type, to, heap);
    }
    in.view(to, heap);
    return true;
  }

  private boolean storeNumber(DataType type, DataType.Kind kind, int width, long to) {
    if (kind.isIntegral() && in.isInteger() && in.digits <= Storage.INT64_DIGITS) {
      return Numbers.putExact(to, width, in.negative ? -in.mantissa : in.mantissa);
    } else if (kind == DataType.Kind.DOUBLE && in.plain && in.digits <= Doubles.SAFE_DIGITS) {
      // Both are exact, so their quotient is the nearest double.
      double magnitude = (double) in.mantissa / Decimals.doublePower(in.scale);
      Raw.putDouble(to, in.negative ? -magnitude : magnitude);
      return true;
    }
    return switch (kind) {
      // As in Spark, a number is a count of seconds since 1970, which only a timestamp can be.
      case TIMESTAMP -> (fit != JsonReader.Fit.SPARK || in.isInteger()) && parse(SECONDS, to);
      case BOOLEAN -> fit == JsonReader.Fit.CAST && parse(type, to);
      case DOUBLE -> (fit != JsonReader.Fit.EXACT || JsonGuess.fitsDouble(in)) && parse(type, to);
      case DECIMAL ->
          parse(type, to)
              && (fit != JsonReader.Fit.EXACT
                  || JsonGuess.scale(in) <= ((DecimalType) type).scale());
      default -> kind.isNumeric() && parse(type, to);
    };
  }

  private boolean storeString(DataType type, long to, ByteHeap heap) {
    return switch (type.kind()) {
      case VOID -> false;
      case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL -> parse(type, to);
      case BINARY -> storeBase64(to, heap);
      case DATE, TIMESTAMP, TIMESTAMP_NTZ -> storeTime(type, to);
      case FLOAT, DOUBLE ->
          (fit == JsonReader.Fit.CAST || NOT_FINITE.contains(in.shown())) && parse(type, to);
      case DECIMAL -> fit != JsonReader.Fit.EXACT && parse(type, to);
      default -> fit == JsonReader.Fit.CAST && parse(type, to);
    };
  }

  private boolean parse(DataType type, long to) {
    return parser.parse(type, in.text, in.length, to);
  }

  private boolean storeBase64(long to, ByteHeap heap) {
    try {
      byte[] bytes =
          Base64.getDecoder()
              .decode(Raw.segment(in.text, in.length).toArray(ValueLayout.JAVA_BYTE));
      Views.copy(to, bytes, 0, bytes.length, heap);
      return true;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  private boolean storeTime(DataType type, long to) {
    if (formats.isEmpty()) {
      return parse(type, to);
    }
    String time = in.shown().strip();
    boolean mayCast =
        !formats.isSet(type.kind() != DataType.Kind.DATE)
            || (fit != JsonReader.Fit.SPARK
                && formats.allowsIso()
                && ISO_DATE.matcher(time).lookingAt());
    return patterns.parse(time, type.kind(), to) || (mayCast && parse(type, to));
  }
}
