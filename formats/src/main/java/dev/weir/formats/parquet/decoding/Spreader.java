package dev.weir.formats.parquet.decoding;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Selection;
import java.lang.invoke.MethodHandles;

/** Puts the values of a page, which leaves out its nulls, into the rows that they belong to. */
public interface Spreader {
  KernelTemplate<Shape, Spreader> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), SpreadKernel.class, Spreader.class);

  /** The bytes of a value, and whether the page has 32-bit codes in place of values. */
  record Shape(int width, boolean coded) {}

  /**
   * Writes a value for each row. One row at least must have one.
   *
   * @param entries the values that the codes stand for, which have been checked; or 0
   * @param absent what to write for a null
   */
  void spread(long dense, long nulls, int rows, long entries, long absent, long to);

  /** Returns the bytes that {@link #places} needs for its work. */
  static long scratchBytes(int rows) {
    return 2L * (rows + Long.BYTES);
  }

  /**
   * Writes, for each of some rows, its null flag and the 32-bit place of its value among the
   * page's. A null gets the place 0.
   */
  static void places(
      long nulls, int rows, Selection wanted, long scratch, long places, long flags) {
    // For each eight rows: the nulls before them, and then a byte each for the nulls so far among
    // them.
    long ones = 0x0101010101010101L;
    long before = 0;
    for (int row = 0; row < rows; row += 8) {
      long sums = (Raw.getLong(nulls + row) & ones) * ones;
      Raw.putLong(scratch + 2L * row, before);
      Raw.putLong(scratch + 2L * row + 8, sums);
      before += sums >>> 56;
    }
    long indexes = wanted.address();
    for (int at = 0, count = wanted.size(); at < count; at++) {
      int row = Raw.getInt(indexes + 4L * at);
      long group = scratch + 2L * (row & ~7);
      byte isNull = Raw.getByte(nulls + row);
      Raw.putInt(
          places + 4L * at,
          (row - Raw.getInt(group) - Raw.getByte(group + 8 + (row & 7))) & (isNull - 1));
      Raw.putByte(flags + at, isNull);
    }
  }
}
