package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.JavaValues;
import dev.weir.session.NamedTable;
import dev.weir.tables.index.IndexKey;
import dev.weir.tables.live.KeyReader;
import dev.weir.tables.live.TableShape;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link MemoryTable}'s rows by their primary key, as they are at each call. It takes no
 * lock that a writer holds and, given an integer or ASCII text that needs no padding, makes no
 * garbage. It is for one thread at a time, and needs no closing.
 */
public final class RowLookup {
  private final NamedTable named;
  private final KeyReader reader;
  private final StructType keyColumns;
  private final DataType.Kind onlyKind;

  /** For each column of the key, its length if it is a CHAR, and else 0. */
  private final int[] paddedLengths;

  private final ColumnBatch found;
  private final IndexKey key = new IndexKey();

  RowLookup(NamedTable named, List<Integer> columns) {
    this.named = named;
    TableShape shape = named.table().shape();
    reader = named.table().reader(columns);
    keyColumns = shape.schemaOf(shape.key());
    onlyKind = keyColumns.size() == 1 ? keyColumns.field(0).dataType().kind() : DataType.Kind.VOID;
    paddedLengths =
        shape.key().stream()
            .map(named.entry().columns()::get)
            .mapToInt(column -> column.padded() ? column.length() : 0)
            .toArray();
    found = ColumnBatch.of(shape.schemaOf(columns));
  }

  /** Returns a batch with the row that has a key, or with none. The next call fills it again. */
  public ColumnBatch find(long value) {
    if (!onlyKind.isIntegral()) {
      return find(new Object[] {value});
    }
    key.clear().addInteger(value);
    return read();
  }

  /** Finds the row whose key is a string, as {@link #find(long)} does. */
  public ColumnBatch find(@Nullable String value) {
    if (onlyKind != DataType.Kind.STRING || value == null) {
      return find(new @Nullable Object[] {value});
    }
    key.clear().addText(padded(value, paddedLengths[0]));
    return read();
  }

  /** Finds the row with a value for each of the key's columns, as {@link #find(long)} does. */
  public ColumnBatch find(@Nullable Object... values) {
    if (values.length != keyColumns.size()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "There are %d values for a key of %d columns."
              .formatted(values.length, keyColumns.size()));
    }
    key.clear();
    for (int at = 0; at < values.length; at++) {
      add(
          keyColumns.field(at).dataType(),
          values[at] instanceof String text ? padded(text, paddedLengths[at]) : values[at]);
    }
    return read();
  }

  /**
   * Returns some text as a CHAR of some length stores it. Spaces at its end make no difference to
   * that type.
   */
  private static String padded(String text, int length) {
    int missing = length == 0 ? 0 : length - text.codePointCount(0, text.length());
    if (missing >= 0) {
      return missing == 0 ? text : text + " ".repeat(missing);
    }
    return text.endsWith(" ".repeat(-missing)) ? text.substring(0, text.length() + missing) : text;
  }

  private void add(DataType type, @Nullable Object value) {
    if (type.kind().isIntegral() && (value instanceof Long || value instanceof Integer)) {
      key.addInteger(((Number) value).longValue());
      return;
    }
    Object given = type.kind().isNested() ? NestedValues.fromCaller(value, type) : value;
    Object held = given == null ? null : JavaValues.convert(given, type);
    // No row has a null for its key, nor a number that its column would round.
    boolean rounds =
        given instanceof BigDecimal exact
            && held instanceof BigDecimal rounded
            && exact.compareTo(rounded) != 0;
    key.add(type, rounds ? null : held);
  }

  private ColumnBatch read() {
    named.requireOpen();
    reader.read(key, found.clear().rows);
    return found;
  }
}
