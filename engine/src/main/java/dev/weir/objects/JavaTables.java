package dev.weir.objects;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.JavaValues;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes tables from copies of a caller's objects, checking each value against its column. */
public final class JavaTables {
  private JavaTables() {}

  /** Makes a table of objects, each of which gives a new array of its values. */
  public static <T> Table of(
      List<? extends T> objects, StructType schema, Function<T, @Nullable Object[]> values) {
    HeapBatch rows = new HeapBatch(schema);
    rows.reserve(objects.size());
    for (T object : objects) {
      @Nullable Object[] row = values.apply(object);
      if (row.length != schema.size()) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            "The row at index %d has %d values, but the schema has %d columns."
                .formatted(rows.size(), row.length, schema.size()));
      }
      rows.reserve(1);
      for (int column = 0; column < row.length; column++) {
        rows.column(column)
            .set(rows.size(), convert(row[column], schema.field(column), rows.size()));
      }
      rows.adopt(1);
    }
    return new LiteralTable("local rows", rows);
  }

  /** Returns a value as its column holds it, or fails with the place. */
  public static @Nullable Object convert(@Nullable Object value, StructField field, int row) {
    try {
      return JavaValues.convert(value, field);
    } catch (WeirException e) {
      throw new WeirException(
          e.code(),
          "Column `%s` of the row at index %d: %s".formatted(field.name(), row, e.detail()));
    }
  }

  /** Makes a table with a column for each property of a record or bean class. */
  public static <T> Table ofObjects(List<? extends T> objects, Class<T> type) {
    JavaClass<T> shape = JavaClass.of(type);
    return JavaTables.<T>of(objects, shape.schema(), shape.readerOf(shape.schema())::values);
  }
}
