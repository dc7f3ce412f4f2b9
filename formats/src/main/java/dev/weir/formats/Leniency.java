package dev.weir.formats;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import java.io.Serializable;
import java.util.List;

/**
 * The options {@code mode} and {@code columnNameOfCorruptRecord} of CSV and JSON.
 *
 * @param column the name of the column that takes the text of a malformed record
 */
public record Leniency(Mode mode, String column) implements Serializable {
  public static final String COLUMN_OPTION = "columnNameOfCorruptRecord";

  /** What becomes of a malformed record. */
  public enum Mode {
    /** It is an error. */
    FAILFAST,
    /** It is a row, with a null for each value that does not fit. */
    PERMISSIVE,
    DROPMALFORMED
  }

  /** Reads the options of a file's reader. */
  public static Leniency of(Options options) {
    return of(options, "FAILFAST", "PERMISSIVE", "DROPMALFORMED");
  }

  /** Reads those of a function, which cannot drop its row. */
  public static Leniency ofFunction(Options options) {
    return of(options, "PERMISSIVE", "FAILFAST");
  }

  private static Leniency of(Options options, String... modes) {
    return new Leniency(
        Mode.valueOf(options.oneOf("mode", modes).orElse(modes[0])),
        options.text(COLUMN_OPTION).orElse("_corrupt_record"));
  }

  public boolean fails() {
    return mode == Mode.FAILFAST;
  }

  public boolean drops() {
    return mode == Mode.DROPMALFORMED;
  }

  /** Returns where a schema has the column for malformed text, or -1. */
  public int placeIn(StructType schema) {
    int place = fails() ? -1 : List.of(schema.fieldNames()).indexOf(column);
    if (place >= 0 && !schema.field(place).dataType().equals(DataTypes.StringType)) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "The column `" + column + "` takes malformed records, and must be a string.");
    }
    return place;
  }

  /** Returns inferred columns, followed by that one if it can have any text. */
  public StructType addTo(StructType inferred) {
    return mode != Mode.PERMISSIVE || placeIn(inferred) >= 0
        ? inferred
        : inferred.add(column, DataTypes.StringType);
  }
}
