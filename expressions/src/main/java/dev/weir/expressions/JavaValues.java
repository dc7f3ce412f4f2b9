package dev.weir.expressions;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.time.Unit;
import dev.weir.types.ArrayType;
import dev.weir.types.CalendarInterval;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.IntervalType;
import dev.weir.types.StructField;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Values;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks a caller's Java objects, and turns them into the one class that each type uses. */
public final class JavaValues {
  private static final Map<Class<?>, DataType> TYPES =
      Map.ofEntries(
          Map.entry(Boolean.class, DataTypes.BooleanType),
          Map.entry(Byte.class, DataTypes.ByteType),
          Map.entry(Short.class, DataTypes.ShortType),
          Map.entry(Integer.class, DataTypes.IntegerType),
          Map.entry(Long.class, DataTypes.LongType),
          Map.entry(Float.class, DataTypes.FloatType),
          Map.entry(Double.class, DataTypes.DoubleType),
          Map.entry(BigDecimal.class, new DecimalType(38, 18)),
          Map.entry(BigInteger.class, new DecimalType(38, 0)),
          Map.entry(String.class, DataTypes.StringType),
          Map.entry(Character.class, DataTypes.StringType),
          Map.entry(byte[].class, DataTypes.BinaryType),
          Map.entry(LocalDate.class, DataTypes.DateType),
          Map.entry(Duration.class, DataTypes.createDayTimeIntervalType()),
          Map.entry(Period.class, DataTypes.createYearMonthIntervalType()),
          Map.entry(CalendarInterval.class, DataTypes.CalendarIntervalType),
          Map.entry(Instant.class, DataTypes.TimestampType),
          Map.entry(LocalDateTime.class, DataTypes.TimestampNTZType));

  private JavaValues() {}

  /** Returns the type of a column whose values are of a class, which is not primitive. */
  public static DataType typeOfClass(Class<?> javaClass) {
    DataType type = TYPES.get(javaClass);
    if (type != null) {
      return type;
    }
    if (Enum.class.isAssignableFrom(javaClass)) {
      return DataTypes.StringType;
    }
    if (Date.class.isAssignableFrom(javaClass)) {
      return DataTypes.DateType;
    }
    if (Timestamp.class.isAssignableFrom(javaClass)) {
      return DataTypes.TimestampType;
    }
    throw new WeirException(
        ErrorCode.TYPE_MISMATCH, "No column type holds a " + javaClass.getTypeName() + ".");
  }

  /** Returns the class of the values of a kind of column. */
  public static Class<?> classOf(DataType.Kind kind) {
    return TYPES.entrySet().stream()
        .filter(entry ->
            entry.getValue().kind() == kind
                && entry.getKey() != BigInteger.class
                && entry.getKey() != Character.class)
        .<Class<?>>map(Map.Entry::getKey)
        .findAny()
        .orElse(Void.class);
  }

  static DataType typeOf(Object value) {
    if (value instanceof NestedValue nested) {
      return nested.type();
    } else if (value.getClass().isArray() && !(value instanceof byte[])) {
      return typeOfArray(value.getClass());
    }
    if (!(value instanceof BigDecimal number)) {
      return typeOfClass(value.getClass());
    }
    int scale = Math.max(number.scale(), 0);
    long digits = Math.max((long) number.precision() - number.scale(), 0) + scale;
    if (digits > DecimalType.MAX_PRECISION) {
      throw new WeirException(
          ErrorCode.ARITHMETIC_OVERFLOW,
          "The number " + SqlText.shorten(number.toString()) + " has more than 38 digits.");
    }
    return new DecimalType((int) digits, scale);
  }

  private static DataType typeOfArray(Class<?> array) {
    Class<?> element = MethodType.methodType(array.getComponentType()).wrap().returnType();
    return new ArrayType(
        element.isArray() && element != byte[].class ? typeOfArray(element) : typeOfClass(element));
  }

  /** Takes a map for a map, and for an array or a struct a collection or a Java array. */
  private static NestedValue nest(Object value, DataType type) {
    List<@Nullable Object> given = new ArrayList<>();
    boolean isMap = type.kind() == DataType.Kind.MAP;
    switch (value) {
      case NestedValue nested when nested.type().kind() == type.kind() ->
          given.addAll(nested.members());
      case Map<?, ?> map when isMap ->
          map.forEach((key, member) -> given.addAll(Arrays.asList(key, member)));
      case Collection<?> members when !isMap -> given.addAll(members);
      case Object array when array.getClass().isArray() && !isMap ->
          IntStream.range(0, java.lang.reflect.Array.getLength(array))
              .forEach(at -> given.add(java.lang.reflect.Array.get(array, at)));
      default -> throw mismatch(value, type);
    }
    List<DataType> types = type.memberTypes();
    if (type.kind() == DataType.Kind.STRUCT && given.size() != types.size()) {
      throw mismatch(value, type);
    }
    for (int at = 0; at < given.size(); at++) {
      Object member = given.get(at);
      if (member == null && isMap && at % 2 == 0) {
        throw new WeirException(ErrorCode.TYPE_MISMATCH, "A map's key cannot be null.");
      }
      given.set(at, member == null ? null : convert(member, types.get(at % types.size())));
    }
    return NestedValue.of(type, given);
  }

  private static WeirException mismatch(Object value, DataType type) {
    return new WeirException(
        ErrorCode.TYPE_MISMATCH,
        "A " + value.getClass().getTypeName() + " is not a value of type " + type + ".");
  }

  /** Returns a value as a column holds it, and refuses a null unless that is nullable. */
  public static @Nullable Object convert(@Nullable Object value, StructField field) {
    if (value == null && !field.nullable()) {
      throw new WeirException(ErrorCode.TYPE_MISMATCH, "The column is not nullable.");
    }
    return value == null ? null : convert(value, field.dataType());
  }

  /** Returns a value as the type holds it, sharing nothing that the caller could change. */
  public static Object convert(Object value, DataType type) {
    if (type.kind().isNested()) {
      return nest(value, type);
    }
    try {
      Object converted = widen(standard(value), type);
      if (TYPES.getOrDefault(converted.getClass(), DataTypes.NullType).kind() != type.kind()
          || type.kind() == DataType.Kind.VOID) {
        throw mismatch(value, type);
      }
      return converted;
    } catch (ArithmeticException | DateTimeException e) {
      throw new WeirException(
          ErrorCode.ARITHMETIC_OVERFLOW,
          SqlText.shorten(value.toString()) + " does not fit the type " + type + ".",
          e);
    }
  }

  private static Object standard(Object value) {
    return switch (value) {
      case Character letter -> letter.toString();
      case Enum<?> constant -> constant.name();
      case byte[] bytes -> bytes.clone();
      case BigInteger number -> new BigDecimal(number);
      case Date date -> standard(SqlTimes.local(date, TimeZone.getDefault()).toLocalDate());
      case Timestamp time -> standard(SqlTimes.instant(time));
      case LocalDate date -> {
        if (date.toEpochDay() != (int) date.toEpochDay()) {
          throw new ArithmeticException();
        }
        yield date;
      }
      case Instant time -> Values.instant(Values.micros(time));
      case LocalDateTime time ->
          LocalDateTime.ofInstant(
              (Instant) standard(time.toInstant(ZoneOffset.UTC)), ZoneOffset.UTC);
      default -> value;
    };
  }

  private static Object widen(Object value, DataType type) {
    boolean small = value instanceof Integer || value instanceof Short || value instanceof Byte;
    if (type instanceof DecimalType decimal && (small || value instanceof Long)) {
      return fit(BigDecimal.valueOf(((Number) value).longValue()), decimal);
    }
    return switch (type.kind()) {
      case DECIMAL -> value instanceof BigDecimal number ? fit(number, (DecimalType) type) : value;
      case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL ->
          value instanceof Period || value instanceof Duration
              ? fit(value, (IntervalType) type)
              : value;
      case INT -> small ? (Object) ((Number) value).intValue() : value;
      case BIGINT -> small ? (Object) ((Number) value).longValue() : value;
      case DOUBLE ->
          small || value instanceof Float ? (Object) ((Number) value).doubleValue() : value;
      default -> value;
    };
  }

  /** Drops what is finer than a microsecond, as for a timestamp, and refuses to drop more. */
  private static Object fit(Object interval, IntervalType type) {
    DataType own = typeOfClass(interval.getClass());
    long count = Values.lowBits(own, interval);
    if (own.kind() == type.kind()
        && (count % Unit.grain(type) != 0
            || (interval instanceof Period period && !period.equals(period.withDays(0))))) {
      throw new ArithmeticException();
    }
    return Values.ofBits(own, count, 0);
  }

  private static BigDecimal fit(BigDecimal number, DecimalType type) {
    BigDecimal rounded = Decimals.round(number, type);
    if (rounded == null) {
      throw new ArithmeticException();
    }
    return rounded;
  }
}
