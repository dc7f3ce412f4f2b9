package dev.weir.types;

import dev.weir.types.DataType.Kind;
import java.util.List;

/** The column types, and factories for schemas. Compare types with {@code equals}. */
public final class DataTypes {
  /** {@code void}: always null. */
  public static final DataType NullType = new SimpleType(Kind.VOID);

  /** {@code boolean}, as {@link Boolean}. */
  public static final DataType BooleanType = new SimpleType(Kind.BOOLEAN);

  /** {@code tinyint}, as {@link Byte}. */
  public static final DataType ByteType = new SimpleType(Kind.TINYINT);

  /** {@code smallint}, as {@link Short}. */
  public static final DataType ShortType = new SimpleType(Kind.SMALLINT);

  /** {@code int}, as {@link Integer}. */
  public static final DataType IntegerType = new SimpleType(Kind.INT);

  /** {@code bigint}, as {@link Long}. */
  public static final DataType LongType = new SimpleType(Kind.BIGINT);

  /** {@code float}, as {@link Float}. */
  public static final DataType FloatType = new SimpleType(Kind.FLOAT);

  /** {@code double}, as {@link Double}. */
  public static final DataType DoubleType = new SimpleType(Kind.DOUBLE);

  /** {@code string}, as {@link String}. */
  public static final DataType StringType = new SimpleType(Kind.STRING);

  /** {@code binary}, as {@code byte[]}. */
  public static final DataType BinaryType = new SimpleType(Kind.BINARY);

  /** {@code date}, as {@link java.time.LocalDate}. */
  public static final DataType DateType = new SimpleType(Kind.DATE);

  /** {@code timestamp}, as {@link java.time.Instant}. */
  public static final DataType TimestampType = new SimpleType(Kind.TIMESTAMP);

  /** {@code timestamp_ntz}, as {@link java.time.LocalDateTime}. */
  public static final DataType TimestampNTZType = new SimpleType(Kind.TIMESTAMP_NTZ);

  /** {@code interval}, as {@link CalendarInterval}. */
  public static final DataType CalendarIntervalType = new SimpleType(Kind.CALENDAR_INTERVAL);

  private DataTypes() {}

  /** Returns {@code interval day to second}, whose values are {@link java.time.Duration}s. */
  public static IntervalType createDayTimeIntervalType() {
    return new IntervalType(IntervalType.Field.DAY, IntervalType.Field.SECOND);
  }

  /** Returns {@code interval year to month}, whose values are {@link java.time.Period}s. */
  public static IntervalType createYearMonthIntervalType() {
    return new IntervalType(IntervalType.Field.YEAR, IntervalType.Field.MONTH);
  }

  /** Returns {@code decimal(precision,scale)}, whose values are {@link java.math.BigDecimal}s. */
  public static DecimalType createDecimalType(int precision, int scale) {
    return new DecimalType(precision, scale);
  }

  /** Returns {@code array<element>}, whose values are {@link List}s. */
  public static ArrayType createArrayType(DataType element) {
    return new ArrayType(element);
  }

  /** Returns {@code map<key,value>}, whose values are {@link java.util.Map}s. */
  public static MapType createMapType(DataType key, DataType value) {
    return new MapType(key, value);
  }

  /** Returns a column of a schema. */
  public static StructField createStructField(String name, DataType type, boolean nullable) {
    return new StructField(name, type, nullable);
  }

  /** Returns a schema of these columns. */
  public static StructType createStructType(List<StructField> fields) {
    return new StructType(fields);
  }

  /** Makes a schema of an array of columns. */
  public static StructType createStructType(StructField[] fields) {
    return new StructType(List.of(fields));
  }
}
