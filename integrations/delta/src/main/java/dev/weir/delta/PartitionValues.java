package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.KeyParser;
import dev.weir.formats.PartitionNames;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.StructField;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** The text in which a log keeps the values of partition columns. */
final class PartitionValues {
  private PartitionValues() {}

  /** Returns what makes a value of the text of a column, which is neither null nor empty. */
  static KeyParser parser(StructField column, Path table) {
    return text -> {
      try {
        return parse(column.dataType(), text);
      } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
        throw new WeirException(
            ErrorCode.MALFORMED_FILE,
            "The log of %s gives the partition column `%s` the value '%s', which is no %s."
                .formatted(table, column.name(), text, column.dataType()),
            e);
      }
    };
  }

  private static Object parse(DataType type, String text) {
    Object value =
        switch (type.kind()) {
          case BOOLEAN -> bool(text);
          case TINYINT -> Byte.valueOf(text);
          case SMALLINT -> Short.valueOf(text);
          case INT -> Integer.valueOf(text);
          case BIGINT -> Long.valueOf(text);
          case FLOAT -> Float.valueOf(text.replaceFirst("inf$", "Infinity"));
          case DOUBLE -> Double.valueOf(text.replaceFirst("inf$", "Infinity"));
          case DECIMAL -> decimal((DecimalType) type, new BigDecimal(text));
          case STRING -> text;
          case BINARY -> text.getBytes(StandardCharsets.UTF_8);
          case DATE -> LocalDate.parse(text);
          case TIMESTAMP -> TimeText.instant(text);
          case TIMESTAMP_NTZ -> TimeText.local(text);
          case VOID, ARRAY, MAP, STRUCT -> throw new IllegalArgumentException();
        };
    if (Storage.of(type) != Storage.VIEW) {
      // A date or time may be past what its bits hold.
      var _ = Values.lowBits(type, value);
    }
    return value;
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

  /** Returns the log's text for the name of a folder that Weir wrote. */
  static @Nullable String ofFolder(StructField column, String folder) {
    String text = PartitionNames.value(folder);
    if (text == null && !column.nullable()) {
      throw NullChecks.violation(column.name());
    } else if (text != null && text.isEmpty()) {
      throw new WeirException(
          ErrorCode.INVALID_CAST,
          "The partition column `%s` has an empty string, which Delta reads as null. Use nullif(%<s, '') if that will do."
              .formatted(column.name()));
    }
    return text != null && column.dataType().equals(DataTypes.TimestampType)
        ? TimeText.zoned(TimeText.instant(text))
        : text;
  }
}
