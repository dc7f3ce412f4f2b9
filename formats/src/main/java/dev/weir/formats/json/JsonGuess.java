package dev.weir.formats.json;

import dev.weir.expressions.decimal.Decimals;
import dev.weir.formats.Doubles;
import dev.weir.tables.ColumnStatistics;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The narrowest type that loses nothing from the values seen under one name. */
public final class JsonGuess {
  /** How JSON's writers spell the numbers that it lacks. */
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  /** Past these, a value is kept as its text: such an object is a map, with data for its names. */
  private static final int MOST_FIELDS = 1000;

  private static final int DEEPEST = 32;

  private final Map<String, JsonGuess> fields = new LinkedHashMap<>();
  private @Nullable JsonGuess elements;
  private boolean objects;
  private boolean booleans;
  private boolean numbers;
  private boolean texts;
  private boolean notFinite;
  private boolean fractions;
  private boolean fitsLong = true;
  private boolean fitsDouble = true;
  private long integerDigits;
  private long scale;
  private long values;
  private long characters;

  /** Takes in the value that a cursor is at. */
  public void see(JsonCursor in) {
    int first = in.peek();
    if (first == '{' || first == '[') {
      seeMembers(in, first);
      return;
    }
    in.skip();
    if (JsonCursor.isNumber(first)) {
      seeNumber(in);
    } else if (in.isString(first)) {
      values++;
      characters += in.length;
      boolean isNumber =
          !texts && in.length <= "-Infinity".length() && NOT_FINITE.contains(in.shown());
      notFinite |= isNumber;
      // Beside values of another type, an empty string is a null.
      texts |= in.length > 0 && !isNumber;
    } else {
      booleans |= first != 'n';
    }
  }

  /** Returns whether it, or a part of it, has shown only values that many types could hold. */
  boolean isUndecided() {
    if (texts || booleans || numbers) {
      return false;
    }
    return elements != null
        ? elements.isUndecided()
        : fields.isEmpty() || fields.values().stream().anyMatch(JsonGuess::isUndecided);
  }

  /** Returns whether a double keeps the last number. */
  static boolean fitsDouble(JsonCursor number) {
    // Zeros before the first other digit do not count.
    int digits =
        number.digits <= Storage.INT64_DIGITS && number.plain
            ? Long.toString(number.mantissa).length()
            : number.digits;
    if (!number.isFinite()
        || (number.plain
            && number.digits < 100
            && digits <= Doubles.safeDigits(number.digits - number.scale))) {
      return true;
    }
    BigDecimal exact = exact(number);
    if (exact == null) {
      return false;
    }
    // An exponent of two digits is far within a double's range.
    return (Math.abs((long) exact.scale()) < 200
            && exact.precision() <= Doubles.safeDigits(number.digits - number.scale))
        || Doubles.printsAs(exact);
  }

  private static @Nullable BigDecimal exact(JsonCursor number) {
    try {
      return number.length > 1000 ? null : new BigDecimal(number.shown());
    } catch (NumberFormatException | ArithmeticException _) {
      return null;
    }
  }

  /**
   * Returns how many of the last number's digits follow the point, once its exponent has moved
   * that.
   */
  static long scale(JsonCursor number) {
    BigDecimal exact = number.plain ? null : exact(number);
    return exact == null ? number.scale : exact.scale();
  }

  private void seeMembers(JsonCursor in, int first) {
    texts |= in.depth >= DEEPEST;
    if (texts) {
      in.skip();
    } else if (first == '[') {
      elements = elements == null ? new JsonGuess() : elements;
      for (boolean more = in.enter(']'); more; more = in.more(']')) {
        elements.see(in);
      }
    } else {
      objects = true;
      for (boolean more = in.enter('}'); more; more = in.more('}')) {
        in.name();
        texts |= fields.size() > MOST_FIELDS;
        (texts ? this : fields.computeIfAbsent(in.shown(), _ -> new JsonGuess())).see(in);
      }
    }
  }

  private void seeNumber(JsonCursor number) {
    numbers = true;
    notFinite |= !number.isFinite();
    fitsLong &= number.isInteger();
    fractions |= !number.isInteger();
    if (number.plain && number.digits <= Doubles.SAFE_DIGITS) {
      integerDigits =
          Math.max(
              integerDigits,
              number.mantissa < Decimals.power(number.scale) ? 0 : number.digits - number.scale);
      scale = Math.max(scale, number.scale);
    } else if (number.isFinite()) {
      BigDecimal exact = exact(number);
      texts |= exact == null;
      if (exact != null) {
        fitsLong &= exact.unscaledValue().bitLength() < Long.SIZE;
        fitsDouble = fitsDouble && fitsDouble(number);
        integerDigits = Math.max(integerDigits, (long) exact.precision() - exact.scale());
        scale = Math.max(scale, exact.scale());
      }
    }
  }

  /**
   * Returns the type as Spark's {@code schema_of_json} spells it, with fields in the order of their
   * names.
   */
  public String sparkType() {
    boolean mixed =
        texts
            || (objects ? 1 : 0)
                    + (elements == null ? 0 : 1)
                    + (booleans ? 1 : 0)
                    + (numbers ? 1 : 0)
                    + (values > 0 ? 1 : 0)
                > 1;
    if (mixed || values > 0) {
      return "STRING";
    }
    if (elements != null) {
      return "ARRAY<" + elements.sparkType() + ">";
    }
    if (objects) {
      return new TreeMap<>(fields)
          .entrySet().stream()
              .map(field ->
                  (field.getKey().matches("[A-Za-z_]\\w*")
                          ? field.getKey()
                          : "`" + field.getKey().replace("`", "``") + "`")
                      + ": "
                      + field.getValue().sparkType())
              .filter(field -> !field.matches("(?s).*: (ARRAY<)*STRUCT<>+"))
              .collect(Collectors.joining(", ", "STRUCT<", ">"));
    }
    return booleans
        ? "BOOLEAN"
        : !numbers
            ? "STRING"
            : fitsLong
                ? "BIGINT"
                : fractions || integerDigits > DecimalType.MAX_PRECISION
                    ? "DOUBLE"
                    : "DECIMAL(" + integerDigits + ",0)";
  }

  static StructType struct(Map<String, JsonGuess> fields) {
    return new StructType(
        fields.entrySet().stream()
            .map(field -> new StructField(field.getKey(), field.getValue().type(), true))
            .toList());
  }

  ColumnStatistics statistics() {
    return values == 0
        ? ColumnStatistics.UNKNOWN
        : ColumnStatistics.ofLength((double) characters / (double) values);
  }

  DataType type() {
    if (objects || elements != null) {
      boolean mixed =
          texts
              || booleans
              || numbers
              || notFinite
              || (objects && (elements != null || fields.isEmpty()));
      return mixed
          ? DataTypes.StringType
          : elements != null ? new ArrayType(elements.type()) : struct(fields);
    } else if (texts || booleans == numbers) {
      return DataTypes.StringType;
    } else if (booleans) {
      return notFinite ? DataTypes.StringType : DataTypes.BooleanType;
    } else if (fitsLong && !notFinite) {
      return DataTypes.LongType;
    } else if (fitsDouble) {
      return DataTypes.DoubleType;
    }
    return notFinite || integerDigits + scale > DecimalType.MAX_PRECISION
        ? DataTypes.StringType
        : new DecimalType(DecimalType.MAX_PRECISION, (int) scale);
  }
}
