package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.time.Zone;
import dev.weir.objects.JavaClass;
import dev.weir.planner.sql.Sql;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.heap.HeapColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows held column by column in arrays on the heap, to read and to add to. It needs no closing, and
 * is for one thread at a time. Rows and columns count from 0.
 *
 * <p>A getter for a primitive reads a column of that type or a narrower one, and fails on a null.
 */
public final class ColumnBatch extends RowWriter {
  /** Gives the zone in which its rows show timestamps: that of the session whose result it is. */
  private final Supplier<Zone> zone;

  ColumnBatch(StructType schema, HeapBatch rows) {
    this(schema, rows, () -> Zone.UTC);
  }

  ColumnBatch(StructType schema, HeapBatch rows, Supplier<Zone> zone) {
    super(schema, rows);
    this.zone = zone;
  }

  /** Makes an empty batch. */
  public static ColumnBatch of(StructType schema) {
    return new ColumnBatch(schema, new HeapBatch(schema));
  }

  /** Makes an empty batch with a schema such as {@code id BIGINT NOT NULL, name STRING}. */
  public static ColumnBatch of(String schema) {
    return of(Sql.schema(schema));
  }

  /** Makes an empty batch with a column for each property of a record or bean class. */
  public static ColumnBatch of(Class<?> type) {
    return of(JavaClass.of(type).schema());
  }

  /**
   * Copies the rest of a JDBC result, with its own column names and the types that hold its values.
   */
  public static ColumnBatch from(ResultSet result) throws SQLException {
    ColumnBatch batch = of(ResultSets.schema(result.getMetaData()));
    batch.addAll(result);
    return batch;
  }

  /** Returns a record for each row. Components are matched to columns by name. */
  public <T extends Record> List<T> toList(Class<T> type) {
    BiFunction<HeapBatch, Integer, T> maker = JavaClass.of(type).makerFrom(schema);
    return IntStream.range(0, size()).mapToObj(row -> maker.apply(rows, row)).toList();
  }

  /** Returns the number of rows. */
  public int size() {
    return rows.size();
  }

  /** Removes every row, and keeps the arrays for the next. */
  public ColumnBatch clear() {
    keep(0);
    return this;
  }

  private HeapColumn column(int row, int column) {
    Objects.checkIndex(row, rows.size());
    return columns[column];
  }

  /** Returns whether a value is null. */
  public boolean isNull(int row, int column) {
    return column(row, column).isNull(row);
  }

  private HeapColumn present(int row, int column, boolean suits, String wanted) {
    HeapColumn values = column(row, column);
    if (!suits || values.isNull(row)) {
      throw mismatch(column, suits ? "null in row " + row : "of type " + values.type(), wanted);
    }
    return values;
  }

  private WeirException mismatch(int column, String found, String wanted) {
    return new WeirException(
        ErrorCode.TYPE_MISMATCH,
        "Column `%s` is %s, and cannot be read as %s."
            .formatted(schema.field(column).name(), found, wanted));
  }

  /** Returns an integer of any width. */
  public long getLong(int row, int column) {
    return kinds[column] == DataType.Kind.BIGINT
        ? present(row, column, true, "a long").word(row)
        : present(row, column, kinds[column].isIntegral(), "a long").bits(row);
  }

  /** Returns an int, a smallint or a tinyint. */
  public int getInt(int row, int column) {
    return kinds[column] == DataType.Kind.INT
        ? present(row, column, true, "an int").halfWord(row)
        : (int)
            present(
                    row,
                    column,
                    kinds[column].isIntegral() && kinds[column] != DataType.Kind.BIGINT,
                    "an int")
                .bits(row);
  }

  /** Returns a double or a float. */
  public double getDouble(int row, int column) {
    return kinds[column] == DataType.Kind.DOUBLE
        ? Double.longBitsToDouble(present(row, column, true, "a double").word(row))
        : Float.intBitsToFloat(
            present(row, column, kinds[column] == DataType.Kind.FLOAT, "a double").halfWord(row));
  }

  /** Returns a boolean. */
  public boolean getBoolean(int row, int column) {
    return present(row, column, kinds[column] == DataType.Kind.BOOLEAN, "a boolean").bits(row) != 0;
  }

  /** Returns a string, or null. */
  public @Nullable String getString(int row, int column) {
    return isNull(row, column)
        ? null
        : present(row, column, kinds[column] == DataType.Kind.STRING, "a string").text(row);
  }

  /**
   * Returns null, or an object of the class that {@link dev.weir.types.DataTypes} lists for the
   * column.
   */
  public @Nullable Object get(int row, int column) {
    return NestedValues.forCaller(column(row, column).get(row));
  }

  /** Returns a copy of a row. */
  public Row getRow(int row) {
    @Nullable Object[] values = new Object[columns.length];
    Objects.checkIndex(row, rows.size());
    Arrays.setAll(values, column -> column(row, column).get(row));
    return new Row(values, schema, zone.get());
  }

  /** Returns the rows for a place that takes some columns, or refuses them. */
  HeapBatch rowsFor(StructType wanted) {
    requireTypes(schema, wanted, column -> columns[column].hasNulls(rows.size()));
    return rows;
  }

  /**
   * Refuses columns that, by position, are not of the wanted types or have nulls that those forbid.
   */
  static void requireTypes(StructType given, StructType wanted, IntPredicate hasNulls) {
    if (given.size() != wanted.size()) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "There are %d columns where %d are needed.".formatted(given.size(), wanted.size()));
    }
    for (int at = 0; at < wanted.size(); at++) {
      StructField field = wanted.field(at);
      boolean fits = given.field(at).dataType().equals(field.dataType());
      if (!fits || (!field.nullable() && hasNulls.test(at))) {
        throw new WeirException(
            ErrorCode.TYPE_MISMATCH,
            "Column `%s` %s, and cannot stand for `%s` of type %s%s."
                .formatted(
                    given.field(at).name(),
                    fits ? "has nulls" : "is of type " + given.field(at).dataType(),
                    field.name(),
                    field.dataType(),
                    fits ? " NOT NULL" : ""));
      }
    }
    if (Coercion.areOutOfOrder(given, wanted)) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "The columns go by position, and %s has those of %s in another order."
              .formatted(given, wanted));
    }
  }

  @Override
  public String toString() {
    return "ColumnBatch of " + size() + " rows";
  }
}
