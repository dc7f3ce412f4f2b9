package dev.weir;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.function.Coercion;
import dev.weir.objects.JavaClass;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** How objects of a class are made from rows, and rows from them. {@link Encoders} makes one. */
public final class Encoder<T> implements Serializable {
  static final Encoder<Row> ROWS = new Encoder<>(Row.class, new StructType(), false);

  private final Class<T> type;
  private final StructType schema;

  /** Whether an object is the value of the one column, and not a row, a record or a bean. */
  private final boolean isValue;

  Encoder(Class<T> type, StructType schema, boolean isValue) {
    this.type = type;
    this.schema = schema;
    this.isValue = isValue;
  }

  /** Returns the columns of the rows that it makes. */
  public StructType schema() {
    return schema;
  }

  boolean isOfRows() {
    return type == Row.class;
  }

  /** Returns rows that it can read. */
  DataFrame fitted(DataFrame rows) {
    if (!isValue) {
      return rows;
    }
    DataType wanted = schema.field(0).dataType();
    if (rows.schema().size() != 1) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "A %s is the value of one column, but there are %d."
              .formatted(type.getSimpleName(), rows.schema().size()));
    }
    StructField given = rows.schema().field(0);
    if (given.dataType().kind() == wanted.kind()) {
      return rows;
    }
    if (wanted.kind() != DataType.Kind.STRING
        && !wanted.equals(Coercion.common(wanted, given.dataType()))) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "`%s` is %s, which does not fit a %s. Cast it."
              .formatted(given.name(), given.dataType(), type.getSimpleName()));
    }
    return rows.select(rows.pinnedColumns().getFirst().cast(wanted).as(given.name()));
  }

  @SuppressWarnings("NullAway") // A value may be null, as in Spark, whatever T says.
  Function<Row, T> reader(StructType columns) {
    if (isValue || isOfRows()) {
      return row -> type.cast(isValue ? row.get(0) : row);
    }
    Function<IntFunction<@Nullable Object>, T> maker = JavaClass.of(type).maker(columns);
    return row -> maker.apply(row::stored);
  }

  Function<T, @Nullable Object[]> writer() {
    if (isValue || isOfRows()) {
      return object ->
          isValue
              ? new @Nullable Object[] {object}
              : ((Row) requireNonNull(object, "A row is null.")).toArray();
    }
    return JavaClass.of(type).readerOf(schema)::values;
  }

  @SuppressWarnings("unchecked") // It is made of this very class.
  T[] toArray(List<T> objects) {
    return objects.toArray(size -> (T[]) Array.newInstance(type, size));
  }
}
