package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.expressions.table.ColumnStatistics;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Set;

/** The narrowest type that loses nothing from the values seen under one name. */
final class JsonGuess {
  /** How JSON's writers spell the numbers that it lacks. */
  static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  /** The most digits that programs print of a double. */
  private static final int DOUBLE_DIGITS = 17;

  private static final long LARGEST_EXACT = 1L << 53;

  private boolean booleans;
  private boolean numbers;
  private boolean texts;
  private boolean notFinite;
  private boolean fitsLong = true;
  private boolean fitsDouble = true;
  private long integerDigits;
  private long scale;
  private long values;
  private long characters;

  void see(JsonParser value) throws IOException {
    switch (value.currentToken()) {
      case VALUE_NULL -> {}
      case VALUE_TRUE, VALUE_FALSE -> booleans = true;
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
        numbers = true;
        notFinite |= value.isNaN() && NOT_FINITE.contains(value.getText());
        seeNumber(value);
      }
      default -> {
        values++;
        characters += value.getTextLength();
        notFinite |= NOT_FINITE.contains(value.getText());
        texts |= !NOT_FINITE.contains(value.getText());
      }
    }
  }

  private void seeNumber(JsonParser value) throws IOException {
    boolean whole = value.isExpectedNumberIntToken();
    fitsLong &= whole && value.getNumberType() != JsonParser.NumberType.BIG_INTEGER;
    try {
      BigDecimal number = new BigDecimal(value.getText());
      fitsDouble &=
          whole
              ? number.abs().compareTo(BigDecimal.valueOf(LARGEST_EXACT)) <= 0
              : number.stripTrailingZeros().precision() <= DOUBLE_DIGITS
                  && Double.isFinite(number.doubleValue());
      integerDigits = Math.max(integerDigits, (long) number.precision() - number.scale());
      scale = Math.max(scale, number.scale());
    } catch (NumberFormatException | ArithmeticException _) {
      texts |= !NOT_FINITE.contains(value.getText());
    }
  }

  ColumnStatistics statistics() {
    return values == 0
        ? ColumnStatistics.UNKNOWN
        : ColumnStatistics.ofLength((double) characters / (double) values);
  }

  DataType type() {
    if (texts || booleans == numbers) {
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
