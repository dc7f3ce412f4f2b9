package dev.weir.vectors;

/** Moves values, or whole rows, of one width. Strides are in bytes, and indexes are 32-bit. */
public interface ValueMover {
  /** Returns the mover for a width of 1, 2, or a multiple of 4 bytes. */
  static ValueMover of(int width) {
    return ValueMovers.of(width);
  }

  /** Copies one value, for a kernel that holds its mover in a constant. */
  void move(long from, long to);

  /** Copies evenly spaced values to evenly spaced places. */
  void copy(long from, int fromStride, long to, int toStride, int count);

  /** Copies the values at the indexes to consecutive places. */
  void gather(long from, int fromStride, long indexes, int count, long to);

  /** Copies consecutive values to the places at the indexes. */
  void scatter(long from, long indexes, int count, long to);
}
