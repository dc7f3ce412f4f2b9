package dev.weir.arrow;

import dev.weir.memory.Raw;

/**
 * Where each row's bytes or elements start and end. The numbers are the data's, and unchecked.
 *
 * @param offsets their address, or 0 if every row has {@code width} of them
 * @param sizes their address, or 0 if a row ends where the next starts
 */
record Ranges(long offsets, long sizes, int width) {
  static Ranges of(Span offsets, int width, int rows) {
    return new Ranges(offsets.holding(rows == 0 ? 0 : (rows + 1L) * width), 0, width);
  }

  static Ranges of(Span offsets, Span sizes, int width, int rows) {
    return new Ranges(
        offsets.holding((long) rows * width), sizes.holding((long) rows * width), width);
  }

  static Ranges even(int size) {
    Span.require(size >= 0, "a size is negative");
    return new Ranges(0, 0, size);
  }

  private long number(long numbers, long row) {
    return width == Integer.BYTES ? Raw.getInt(numbers + 4 * row) : Raw.getLong(numbers + 8 * row);
  }

  long start(long row) {
    return offsets == 0 ? row * width : number(offsets, row);
  }

  long end(long row) {
    return sizes == 0 ? start(row + 1) : start(row) + number(sizes, row);
  }
}
