package dev.weir.expressions.function;

import dev.weir.memory.Raw;

/** Reads and writes numbers whose width is a constant of the calling operation. */
final class Numbers {
  private Numbers() {}

  /** Writes an integer, and returns whether it fits the width. */
  static boolean putExact(long out, int width, long value) {
    Raw.put(out, width, value);
    int spare = 64 - 8 * width;
    return value << spare >> spare == value;
  }

  static double getFloating(long address, int width) {
    return width == 8 ? Raw.getDouble(address) : Raw.getFloat(address);
  }

  /** Writes a float or double, and returns true. */
  static boolean putFloating(long out, int width, double value) {
    if (width == 8) {
      Raw.putDouble(out, value);
    } else {
      Raw.putFloat(out, (float) value);
    }
    return true;
  }

  /** Writes a boolean, and returns true. */
  static boolean putFlag(long out, boolean value) {
    Raw.putByte(out, (byte) (value ? 1 : 0));
    return true;
  }
}
