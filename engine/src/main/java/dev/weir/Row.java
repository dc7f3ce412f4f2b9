package dev.weir;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.expressions.time.Zone;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable row on the heap, whose values are of the classes that {@link
 * dev.weir.types.DataTypes} lists. Columns count from 0. A typed getter fails on a value of another
 * type, and one that returns a primitive fails on a null too.
 */
public final class Row {
  private final @Nullable Object[] values;
  private final @Nullable StructType schema;

  /** That of the session, in which its text shows timestamps. */
  private final Zone zone;

  Row(@Nullable Object[] values, @Nullable StructType schema) {
    this(values, schema, Zone.UTC);
  }

  Row(@Nullable Object[] values, @Nullable StructType schema, Zone zone) {
    this.zone = zone;
    this.values = values;
    this.schema = schema;
  }

  /** Returns the number of values. */
  public int size() {
    return values.length;
  }

  /** Returns the columns, which a row from {@link RowFactory} does not have. */
  public StructType schema() {
    if (schema == null) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "This row was made without a schema, so its columns have no names.");
    }
    return schema;
  }

  /** Returns the position of a named column. */
  public int fieldIndex(String name) {
    return schema().fieldIndex(name);
  }

  /** Returns a value. */
  public @Nullable Object get(int column) {
    if (column < 0 || column >= values.length) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "There is no column %d: the row has %d, counted from 0."
              .formatted(column, values.length));
    }
    return values[column] instanceof byte[] bytes
        ? bytes.clone()
        : NestedValues.forCaller(values[column], zone);
  }

  /** Returns a value, as whatever class the caller expects. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Spark's signature.
  public <T> @Nullable T getAs(int column) {
    return (T) get(column);
  }

  /** Returns the value of a named column, as whatever class the caller expects. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public <T> @Nullable T getAs(String name) {
    return getAs(fieldIndex(name));
  }

  /** Returns whether a value is null. */
  public boolean isNullAt(int column) {
    return get(column) == null;
  }

  /** Returns a boolean. */
  public boolean getBoolean(int column) {
    return required(column, Boolean.class);
  }

  /** Returns a tinyint. */
  public byte getByte(int column) {
    return required(column, Byte.class);
  }

  /** Returns a smallint. */
  public short getShort(int column) {
    return required(column, Short.class);
  }

  /** Returns an int. */
  public int getInt(int column) {
    return required(column, Integer.class);
  }

  /** Returns a bigint. */
  public long getLong(int column) {
    return required(column, Long.class);
  }

  /** Returns a float. */
  public float getFloat(int column) {
    return required(column, Float.class);
  }

  /** Returns a double. */
  public double getDouble(int column) {
    return required(column, Double.class);
  }

  /** Returns a decimal. */
  public @Nullable BigDecimal getDecimal(int column) {
    return typed(column, BigDecimal.class);
  }

  /** Returns a string. */
  public @Nullable String getString(int column) {
    return typed(column, String.class);
  }

  /** Returns a date. */
  public @Nullable LocalDate getLocalDate(int column) {
    return typed(column, LocalDate.class);
  }

  /** Returns a timestamp. */
  public @Nullable Instant getInstant(int column) {
    return typed(column, Instant.class);
  }

  /** Returns a timestamp_ntz. */
  public @Nullable LocalDateTime getLocalDateTime(int column) {
    return typed(column, LocalDateTime.class);
  }

  /** Returns a value of any type as the text that a cast to string gives. */
  public @Nullable String getText(int column) {
    return isNullAt(column)
        ? null
        : TextFormatter.format(
            schema == null ? DataTypes.NullType : schema.field(column).dataType(),
            requireNonNull(values[column]),
            zone);
  }

  /** Returns a date, at midnight in the JVM's zone. */
  public java.sql.@Nullable Date getDate(int column) {
    LocalDate date = getLocalDate(column);
    return date == null ? null : java.sql.Date.valueOf(date);
  }

  /** Returns a timestamp. */
  public java.sql.@Nullable Timestamp getTimestamp(int column) {
    Instant time = getInstant(column);
    return time == null ? null : java.sql.Timestamp.from(time);
  }

  /** Returns an array, as {@link #getList} does. */
  public <T extends @Nullable Object> @Nullable List<T> getSeq(int column) {
    return getList(column);
  }

  /** Returns a map, as {@link #getJavaMap} does. */
  public <K, V extends @Nullable Object> @Nullable Map<K, V> getMap(int column) {
    return getJavaMap(column);
  }

  /** Returns the values of some named columns, in that order. */
  public <T> Map<String, @Nullable T> getValuesMap(List<String> names) {
    Map<String, @Nullable T> found = new LinkedHashMap<>();
    names.forEach(name -> found.put(name, this.<T>getAs(name)));
    return found;
  }

  /** Returns the number of values, as {@link #size} does. */
  public int length() {
    return size();
  }

  /** Returns whether any value is null. */
  public boolean anyNull() {
    return Stream.of(values).anyMatch(Objects::isNull);
  }

  /** Returns this row, which never changes. */
  public Row copy() {
    return this;
  }

  /** Returns a value as the engine has it. */
  @Nullable Object stored(int column) {
    return values[column];
  }

  /** Returns an array. */
  @SuppressWarnings("unchecked") // Spark's signature.
  public <T extends @Nullable Object> @Nullable List<T> getList(int column) {
    return (List<T>) typed(column, List.class);
  }

  /** Returns a map. */
  @SuppressWarnings("unchecked")
  public <K, V extends @Nullable Object> @Nullable Map<K, V> getJavaMap(int column) {
    return (Map<K, V>) typed(column, Map.class);
  }

  /** Returns a struct. */
  public @Nullable Row getStruct(int column) {
    return typed(column, Row.class);
  }

  private <T> @Nullable T typed(int column, Class<T> type) {
    Object value = get(column);
    if (value != null && !type.isInstance(value)) {
      throw mismatch(
          column,
          "is of class "
              + value.getClass().getSimpleName()
              + ", not "
              + type.getSimpleName()
              + ".");
    }
    return type.cast(value);
  }

  private <T> T required(int column, Class<T> type) {
    T value = typed(column, type);
    if (value == null) {
      throw mismatch(column, "is null. Ask isNullAt first.");
    }
    return value;
  }

  private WeirException mismatch(int column, String problem) {
    String name = schema == null ? "" : " (`" + schema.field(column).name() + "`)";
    return new WeirException(
        ErrorCode.TYPE_MISMATCH, "The value in column " + column + name + " " + problem);
  }

  @Nullable Object[] toArray() {
    return Stream.of(values)
        .map(value -> NestedValues.fromCaller(value, DataTypes.NullType))
        .toArray();
  }

  private @Nullable Object[] asGiven() {
    return Stream.of(values).map(NestedValues::forCaller).toArray();
  }

  /** Returns whether another row has equal values, whatever its columns are called. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row
        && (Arrays.deepEquals(values, row.values) || Arrays.deepEquals(asGiven(), row.asGiven()));
  }

  /** Returns a hash of the values. */
  @Override
  public int hashCode() {
    // A list's own hash would go by the identity of any bytes in it.
    return Arrays.deepHashCode(
        Stream.of(asGiven())
            .map(value ->
                value instanceof List<?> list
                    ? list.size()
                    : value instanceof Map<?, ?> map ? map.size() : value)
            .toArray());
  }

  /** Returns the values as {@code [1,Alice,null]}. */
  @Override
  public String toString() {
    return "[" + mkString(",") + "]";
  }

  /** Joins the values' text. */
  public String mkString() {
    return mkString("");
  }

  /** Joins the values' text with a separator, between a start and an end. */
  public String mkString(String start, String separator, String end) {
    return start + mkString(separator) + end;
  }

  /** Joins the values' text with a separator. */
  public String mkString(String separator) {
    return IntStream.range(0, size())
        .mapToObj(this::getText)
        .collect(Collectors.joining(separator));
  }
}
