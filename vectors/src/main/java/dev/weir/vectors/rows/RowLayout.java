package dev.weir.vectors.rows;

import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import java.util.stream.IntStream;

/**
 * Where each column lies in a row. Immutable.
 *
 * <pre>
 * key views | other key values | key null flags | other values | their null flags | padding to 4
 * </pre>
 *
 * Values are as in a vector, unaligned, and only a nullable column has a flag byte. Two layouts
 * with the same key types and nullability have the same key bytes. Anything of variable size lies
 * outside the row, behind a view. Loading the end of a key may read up to {@link #SLACK} bytes past
 * the last row, so every run of rows has that much room after it.
 */
public final class RowLayout {
  public static final int SLACK = 8;

  private final StructType schema;
  private final int keyCount;
  private final int[] offsets;
  private final int[] nullOffsets;
  private final int[] viewOffsets;
  private final KeyShape key;
  private final int width;

  /** Lays out rows whose first {@code keyCount} columns are a key for hashing. */
  public RowLayout(StructType schema, int keyCount) {
    this.schema = schema;
    this.keyCount = keyCount;
    offsets = new int[schema.size()];
    nullOffsets = new int[schema.size()];
    int keyBytes = place(0, keyCount, 0);
    width = Math.max(4, (place(keyCount, schema.size(), keyBytes) + 3) & ~3);
    viewOffsets =
        IntStream.range(0, schema.size()).filter(this::isView).map(this::offset).toArray();
    key = new KeyShape((int) IntStream.range(0, keyCount).filter(this::isView).count(), keyBytes);
  }

  private int place(int from, int to, int start) {
    int next = start;
    for (int column = from; column < to; column++) {
      if (isView(column)) {
        offsets[column] = next;
        next += Views.BYTES;
      }
    }
    for (int column = from; column < to; column++) {
      if (!isView(column)) {
        offsets[column] = next;
        next += storage(column).width();
      }
    }
    for (int column = from; column < to; column++) {
      nullOffsets[column] = schema.field(column).nullable() ? next++ : -1;
    }
    return next;
  }

  private boolean isView(int column) {
    return storage(column) == Storage.VIEW;
  }

  public StructType schema() {
    return schema;
  }

  public int keyCount() {
    return keyCount;
  }

  public KeyShape key() {
    return key;
  }

  /** Returns the bytes of one row. */
  public int width() {
    return width;
  }

  public Storage storage(int column) {
    return Storage.of(schema.field(column).dataType());
  }

  public int offset(int column) {
    return offsets[column];
  }

  /** Returns where a column's null flag is, or -1 if it has none. */
  public int nullOffset(int column) {
    return nullOffsets[column];
  }

  public boolean hasViews() {
    return viewOffsets.length > 0;
  }

  public RowShape shape() {
    int otherViews = viewOffsets.length - key.views();
    return new RowShape(width, key.views(), otherViews == 0 ? 0 : key.bytes(), otherViews);
  }

  /** Returns how many bytes of some rows' strings lie outside the rows. */
  public long outsideBytes(long rows, int count) {
    long bytes = 0;
    for (int offset : viewOffsets) {
      bytes += Views.outsideBytes(rows + offset, width, count);
    }
    return bytes;
  }

  /** Returns the length of the longest string, binary or nested value in some rows. */
  public int longestValue(long rows, int count) {
    int longest = 0;
    for (int offset : viewOffsets) {
      longest = Math.max(longest, Views.longest(rows + offset, width, count));
    }
    return longest;
  }

  /** Copies what lies outside some rows to consecutive bytes, and points the rows at the copies. */
  public void moveOutside(long rows, int count, long to) {
    for (int offset : viewOffsets) {
      to = Views.moveAll(rows + offset, width, count, to);
    }
  }

  /** Points rows at their strings again, after those were all moved by one distance. */
  public void relocate(long rows, int count, long distance) {
    for (int offset : viewOffsets) {
      for (int row = 0; row < count; row++) {
        Views.relocate(rows + (long) row * width + offset, distance);
      }
    }
  }
}
