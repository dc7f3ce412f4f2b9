package dev.weir.tables.live;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.tables.RowAction;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What never changes about a live table.
 *
 * @param lengths the most characters in each column, or 0 for any number
 * @param key the columns of its primary key, if it has one
 * @param isBroadcast whether it keeps a hash table by that key for joins
 */
public record TableShape(
    String name, StructType schema, List<Integer> lengths, List<Integer> key, boolean isBroadcast) {
  /** Returns the shape of a table that only holds rows. */
  public static TableShape plain(String name, StructType schema) {
    return new TableShape(name, schema, Collections.nCopies(schema.size(), 0), List.of(), false);
  }

  /** Returns the columns, and then the rows' ids under a name that no query would use. */
  public StructType withRowIds() {
    return schema.add(RowAction.ROW_ID, DataTypes.LongType, false);
  }

  public StructType schemaOf(List<Integer> columns) {
    return new StructType(columns.stream().map(schema::field).toList());
  }

  /** Refuses columns that cannot be an index's. */
  void requireComparable(List<Integer> columns) {
    for (int column : columns) {
      StructField field = schema.field(column);
      if (field.dataType().holds(DataType.Kind.MAP)) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED,
            "The column `"
                + field.name()
                + "` cannot be in a key or an index, since maps cannot be compared.");
      }
    }
  }

  /** Refuses rows with a value that its column does not allow. */
  void check(Batch rows) {
    for (int column = 0; column < schema.size(); column++) {
      if (!schema.field(column).nullable() && hasNulls(rows.column(column))) {
        throw givenNull(column);
      }
      if (lengths.get(column) > 0) {
        checkLength(rows.column(column), column);
      }
    }
  }

  private static boolean hasNulls(Vector values) {
    return values.nulls() != 0 && Flags.any(values.nulls(), values.size());
  }

  private WeirException givenNull(int column) {
    return new WeirException(
        ErrorCode.INVALID_CAST,
        "The column `" + schema.field(column).name() + "` is NOT NULL, and was given a null.");
  }

  private void checkLength(Vector values, int column) {
    int most = lengths.get(column);
    for (int row = 0; row < values.size(); row++) {
      long view = values.values() + (long) row * Views.BYTES;
      if (Views.length(view) > most && Views.toText(view).codePoints().count() > most) {
        throw new WeirException(
            ErrorCode.INVALID_CAST,
            "The column `%s` holds %d characters, and was given more."
                .formatted(schema.field(column).name(), most));
      }
    }
  }

  /** Returns whether some rows need {@link #check}, given which of their columns hold a null. */
  boolean mayRefuse(StructType exact) {
    return IntStream.range(0, schema.size())
        .anyMatch(column ->
            lengths.get(column) > 0
                || (exact.field(column).nullable() && !schema.field(column).nullable()));
  }
}
