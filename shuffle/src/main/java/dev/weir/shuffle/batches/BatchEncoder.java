package dev.weir.shuffle.batches;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.ColumnBounds;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.ScanSummary;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes a run of a batch's rows in the form of {@link BatchPage}: first measured, then written.
 */
final class BatchEncoder {
  /**
   * A dictionary's table takes memory, so a writer has one for each this many bytes of its pages.
   */
  private static final int PAGE_BYTES_PER_DICTIONARY = 32 * 1024;

  private static final int MOST_DICTIONARY_BYTES = 256 * 1024;

  private final Column[] columns;
  private final Buffer bounds;
  private final Buffer filled;
  private final Workspace workspace;
  private final int dictionaryBytes;
  private final int pageBytes;
  private final @Nullable NestedSplitter splitter;
  private int dictionariesLeft;

  /** How a column of the rows in hand will be stored. */
  private static final class Column {
    final Storage storage;

    /** Whether the splitter makes it. */
    boolean made;

    @Nullable DictionaryEncoder dictionary;
    boolean coded;
    int width;
    long base;
    long least = Long.MIN_VALUE;
    long greatest = Long.MAX_VALUE;
    long pageLeast = Long.MAX_VALUE;
    long pageGreatest = Long.MIN_VALUE;
    long outside;
    boolean hasNulls;
    boolean sawNull;
    boolean allNull;
    long storeLeast = Long.MAX_VALUE;
    long storeGreatest = Long.MIN_VALUE;

    Column(Storage storage) {
      this.storage = storage;
    }

    void widenPage(long low, long high) {
      pageLeast = Math.min(pageLeast, low);
      pageGreatest = Math.max(pageGreatest, high);
    }
  }

  /**
   * Makes an encoder that dictionary-encodes for pages of the given size, or not at all if it is 0.
   */
  BatchEncoder(StructType schema, StructType stored, int codedPageBytes, Workspace workspace) {
    columns = new Column[stored.size()];
    splitter = stored.equals(schema) ? null : new NestedSplitter(schema, stored, workspace);
    for (int at = 0; at < columns.length; at++) {
      columns[at] = new Column(Storage.of(stored.field(at).dataType()));
      columns[at].made = splitter != null && splitter.makes(at);
    }
    pageBytes = codedPageBytes;
    this.workspace = workspace;
    dictionaryBytes = Math.min(codedPageBytes / 16, MOST_DICTIONARY_BYTES);
    dictionariesLeft = codedPageBytes / PAGE_BYTES_PER_DICTIONARY;
    bounds = workspace.buffer();
    filled = workspace.buffer();
  }

  /** Returns whether any row so far was null in a column. */
  boolean sawNull(int column) {
    return columns[column].sawNull;
  }

  /** Returns the least and greatest value in this page of each of up to some first columns. */
  long[] pageBounds(int most) {
    long[] both = new long[2 * Math.min(most, columns.length)];
    Arrays.setAll(
        both, at -> at % 2 == 0 ? columns[at / 2].pageLeast : columns[at / 2].pageGreatest);
    return both;
  }

  /** Returns the least and greatest value so far of a column of integers. */
  ScanSummary.Range range(int column) {
    return new ScanSummary.Range(columns[column].storeLeast, columns[column].storeGreatest);
  }

  /** Says that the next batch goes into another page. */
  void turnPage() {
    for (Column column : columns) {
      column.pageLeast = Long.MAX_VALUE;
      column.pageGreatest = Long.MIN_VALUE;
      if (column.dictionary != null) {
        column.dictionary.turnPage();
      }
    }
  }

  /**
   * Chooses how to store some rows, and returns the bytes that they will take. Rows that are far
   * too many for a page may be only estimated, and must not be written.
   */
  long measure(Batch batch, int firstRow, int rows) {
    if (splitter != null) {
      long whole = splitter.rowBytes(batch, firstRow, rows);
      if (whole > pageBytes && rows > 1) {
        return whole;
      }
      splitter.split(batch, firstRow, rows);
    }
    long bytes = BatchPage.descriptor(columns.length);
    for (int at = 0; at < columns.length; at++) {
      Column column = columns[at];
      Vector vector = vector(batch, at);
      int first = column.made ? 0 : firstRow;
      int count = column.made ? vector.size() : rows;
      column.width = vector.width();
      column.outside = 0;
      column.hasNulls = false;
      column.coded = column.storage == Storage.VIEW && code(column, vector, first, count);
      if (!column.coded) {
        measurePlain(column, vector, first, count);
      }
      bytes += BatchPage.padded((long) count * column.width) + BatchPage.padded(column.outside);
      bytes += column.hasNulls ? BatchPage.padded(count) : 0;
    }
    return bytes;
  }

  private void measurePlain(Column column, Vector vector, int first, int count) {
    long values = vector.values() + (long) first * vector.width();
    long nulls =
        vector.nulls() != 0 && Flags.any(vector.nulls() + first, count)
            ? vector.nulls() + first
            : 0;
    switch (column.storage) {
      case INT8, INT16, INT32, INT64 -> narrow(column, values, nulls, count);
      case VIEW -> column.outside = Views.outsideBytes(values, Views.BYTES, count);
      default -> {}
    }
    column.coded =
        column.storage == Storage.INT64 && column.width == 8 && code(column, vector, first, count);
    column.hasNulls = !column.coded && nulls != 0;
    column.sawNull |= column.hasNulls;
  }

  private void narrow(Column column, long values, long nulls, int count) {
    long both = bounds.ensure(16);
    column.allNull = nulls != 0 && Flags.count(nulls, count) == count;
    long present =
        nulls == 0
            ? values
            : withoutNulls(
                values, nulls, column.width, count, anyValue(values, nulls, column.width, count));
    Packers.of(column.width, 1).bounds(present, count, both);
    column.least = Raw.getLong(both);
    column.greatest = Raw.getLong(both + 8);
    column.base = nulls == 0 ? column.least : column.least - 1;
    int bits =
        column.base > column.least
            ? Long.SIZE
            : Long.SIZE - Long.numberOfLeadingZeros(column.greatest - column.base);
    column.width = Math.min(column.width, bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8);
  }

  /** Returns the first value that is not null, or 0. */
  private static long anyValue(long values, long nulls, int width, int count) {
    int row = 0;
    while (row < count - 1 && Raw.getByte(nulls + row) != 0) {
      row++;
    }
    return Raw.get(values + (long) row * width, width);
  }

  private long withoutNulls(long values, long nulls, int width, int count, long replacement) {
    long copy = filled.ensure((long) count * width);
    Packers.of(width, 1).replaceNulls(values, nulls, count, replacement, copy);
    return copy;
  }

  private boolean code(Column column, Vector vector, int first, int count) {
    if (column.dictionary == null && dictionariesLeft > 0) {
      dictionariesLeft--;
      column.dictionary = new DictionaryEncoder(vector.type(), dictionaryBytes, workspace);
    }
    DictionaryEncoder dictionary = column.dictionary;
    if (dictionary == null || !dictionary.encode(vector, first, count)) {
      return false;
    }
    column.width = dictionary.codeWidth();
    column.outside = dictionary.extraBytes();
    column.sawNull |= dictionary.hasNull();
    return true;
  }

  /** Writes the rows that were measured last. */
  void write(Batch batch, int firstRow, int rows, long to) {
    long next = to + BatchPage.descriptor(columns.length);
    for (int at = 0; at < columns.length; at++) {
      Column column = columns[at];
      Vector vector = vector(batch, at);
      int first = column.made ? 0 : firstRow;
      int count = column.made ? vector.size() : rows;
      long values = column.coded ? 0 : vector.values() + (long) first * vector.width();
      long stored = next;
      long nulls = skip(stored, (long) count * column.width);
      long outside = column.hasNulls ? skip(nulls, count) : nulls;
      next = column.outside == 0 ? outside : skip(outside, column.outside);
      boolean keyed = dictionaryBytes > 0 && vector.type().kind().isFloating();
      if (!column.allNull) {
        if (!keyed) {
          column.widenPage(column.least, column.greatest);
        }
        column.storeLeast = Math.min(column.storeLeast, column.least);
        column.storeGreatest = Math.max(column.storeGreatest, column.greatest);
      }
      long base = column.base;
      long dictionary = 0;
      if (column.coded) {
        dictionary = requireNonNull(column.dictionary).write(count, stored, outside) - to;
      } else if (column.width < vector.width()) {
        long present =
            column.hasNulls
                ? withoutNulls(values, vector.nulls() + first, vector.width(), count, base)
                : values;
        Packers.of(vector.width(), column.width).pack(present, count, base, stored);
      } else {
        Raw.copy(values, stored, (long) count * column.width);
        if (column.outside != 0) {
          Views.moveAll(stored, Views.BYTES, count, outside);
        }
      }
      if (column.hasNulls) {
        Raw.copy(vector.nulls() + first, nulls, count);
      }
      long descriptor = to + BatchPage.descriptor(at);
      // Only pages that are read often repay the pass over their strings.
      boolean ascii =
          dictionaryBytes > 0
              && column.storage == Storage.VIEW
              && !column.coded
              && isAscii(stored, count, outside, column.outside);
      Raw.putLong(descriptor + BatchPage.COUNT, count);
      Raw.putLong(descriptor + BatchPage.LEAST, column.least);
      Raw.putLong(descriptor + BatchPage.GREATEST, column.greatest);
      if (keyed) {
        boundFloats(column, stored, column.hasNulls ? nulls : 0, count, descriptor);
      }
      Raw.putInt(descriptor + BatchPage.DICTIONARY, (int) dictionary);
      Raw.putShort(descriptor + BatchPage.WIDTH, (short) column.width);
      Raw.putShort(descriptor + BatchPage.ASCII, (short) (ascii ? 1 : 0));
      Raw.putInt(descriptor + BatchPage.VALUES, (int) (stored - to));
      Raw.putInt(descriptor + BatchPage.NULLS, column.hasNulls ? (int) (nulls - to) : 0);
    }
    Raw.putInt(to + BatchPage.ROWS, rows);
    Raw.putInt(to + BatchPage.BYTES, (int) (next - to));
  }

  private static void boundFloats(
      Column column, long values, long nulls, int count, long descriptor) {
    int width = column.width;
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int row = 0; row < count; row++) {
      long key =
          ColumnBounds.key(
              width == 8 ? Raw.getDouble(values + 8L * row) : Raw.getFloat(values + 4L * row));
      long isNull = nulls == 0 ? 0 : -Raw.getByte(nulls + row);
      least = Math.min(least, (key & ~isNull) | (Long.MAX_VALUE & isNull));
      greatest = Math.max(greatest, (key & ~isNull) | (Long.MIN_VALUE & isNull));
    }
    column.widenPage(least, greatest);
    Raw.putLong(descriptor + BatchPage.LEAST, least);
    Raw.putLong(descriptor + BatchPage.GREATEST, greatest);
  }

  private static boolean isAscii(long views, int count, long outside, long outsideBytes) {
    long seen = 0;
    for (long at = 0; at < outsideBytes; at += 8) {
      seen |= Raw.getLong(outside + at);
    }
    for (long view = views; view < views + (long) count * Views.BYTES; view += Views.BYTES) {
      seen |= Views.length(view) > Views.INLINE ? 0 : Raw.getLong(view) | Raw.getLong(view + 8);
    }
    return (seen & 0x8080_8080_8080_8080L) == 0;
  }

  /** Returns the end of a part that is about to be written, and clears its padding. */
  private static long skip(long start, long bytes) {
    long end = start + BatchPage.padded(bytes);
    Raw.putLong(end - 8, 0);
    return end;
  }

  private Vector vector(Batch batch, int column) {
    return columns[column].made ? requireNonNull(splitter).column(column) : batch.column(column);
  }
}
