package dev.weir.session;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.JavaValues;
import dev.weir.expressions.table.LiteralTable;
import dev.weir.expressions.table.Table;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes tables from copies of a caller's objects, checking each value against its column. */
public final class JavaTables {
  private JavaTables() {}

  /** Makes a table of objects, each of which gives a new array of its values. */
  public static <T> Table of(
      List<? extends T> objects, StructType schema, Function<T, @Nullable Object[]> values) {
    List<@Nullable Object[]> rows = new ArrayList<>(objects.size());
    for (T object : objects) {
      @Nullable Object[] row = values.apply(Objects.requireNonNull(object, "A row is null."));
      if (row.length != schema.size()) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            "The row at index %d has %d values, but the schema has %d columns."
                .formatted(rows.size(), row.length, schema.size()));
      }
      for (int column = 0; column < row.length; column++) {
        row[column] = convert(row[column], schema.field(column), rows.size());
      }
      rows.add(row);
    }
    return new LiteralTable("local rows", schema, rows);
  }

  private static @Nullable Object convert(@Nullable Object value, StructField field, int row) {
    try {
      return JavaValues.convert(value, field);
    } catch (WeirException e) {
      throw new WeirException(
          e.code(),
          "Column `%s` of the row at index %d: %s".formatted(field.name(), row, e.detail()));
    }
  }

  /** Makes a table with a column for each component of a record class. */
  public static <T extends Record> Table ofRecords(List<? extends T> records, Class<T> type) {
    List<StructField> fields = new ArrayList<>();
    List<Method> accessors = new ArrayList<>();
    if (!type.isRecord()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, type.getName() + " is not a record class.");
    }
    for (RecordComponent component : type.getRecordComponents()) {
      Class<?> boxed = MethodType.methodType(component.getType()).wrap().returnType();
      fields.add(
          new StructField(
              component.getName(),
              JavaValues.typeOfClass(boxed),
              !component.getType().isPrimitive()));
      accessors.add(component.getAccessor());
      if (!accessors.getLast().trySetAccessible()) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            "Cannot read "
                + type.getName()
                + ": make it public and exported, or open its package to dev.weir.");
      }
    }
    return JavaTables.<T>of(
        records, new StructType(fields), record -> components(record, accessors));
  }

  private static @Nullable Object[] components(Record record, List<Method> accessors) {
    @Nullable Object[] values = new Object[accessors.size()];
    for (int at = 0; at < values.length; at++) {
      try {
        values[at] = accessors.get(at).invoke(record);
      } catch (IllegalAccessException | InvocationTargetException e) {
        Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            accessors.get(at).getName() + "() of a record failed: " + cause,
            cause);
      }
    }
    return values;
  }
}
