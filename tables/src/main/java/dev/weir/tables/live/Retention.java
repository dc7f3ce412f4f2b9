package dev.weir.tables.live;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Values;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Set;

/**
 * Which rows a table keeps.
 *
 * @param rows how many of the newest, or {@link Long#MAX_VALUE}
 * @param column a column of dates or times, or -1
 * @param age how far behind the clock that column may be
 */
public record Retention(long rows, int column, Duration age) {
  public static final Retention ALL = new Retention(Long.MAX_VALUE, -1, Duration.ZERO);

  public Retention withRows(long most) {
    if (most < 0) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "A number of rows cannot be " + most + ".");
    }
    return new Retention(most, column, age);
  }

  public Retention withAge(StructType schema, String name, Duration most) {
    int found = schema.fieldIndex(name);
    DataType type = schema.field(found).dataType();
    if (!Set.of(DataType.Kind.DATE, DataType.Kind.TIMESTAMP, DataType.Kind.TIMESTAMP_NTZ)
        .contains(type.kind())) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "Rows are kept by a date or a timestamp, and `%s` is of type %s.".formatted(name, type));
    }
    if (most.isNegative()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "The age of rows cannot be " + most + ".");
    }
    return new Retention(rows, found, most);
  }

  /** Returns the least value of the column that is kept at some time, as it is stored. */
  long cutoff(StructType schema, Instant now) {
    try {
      Instant oldest = now.minus(age);
      return schema.field(column).dataType().kind() == DataType.Kind.DATE
          ? LocalDate.ofInstant(oldest, ZoneOffset.UTC).toEpochDay()
          : Values.micros(oldest);
    } catch (ArithmeticException | DateTimeException _) {
      // The age reaches back before any value.
      return Long.MIN_VALUE;
    }
  }
}
