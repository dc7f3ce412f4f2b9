package dev.weir.formats.parquet.pages;

import dev.weir.memory.Raw;

/** Loops over values packed from the lowest bit up. They load up to 16 bytes past the last. */
final class BitPacking {
  /** Four values of this width, and the bits before the first in its byte, fit one word. */
  private static final int WIDEST_IN_FOURS = 14;

  private static final long ONES = 0x0101010101010101L;

  private BitPacking() {}

  static void unpackInts(long from, int firstBit, int width, int count, long to) {
    int fours = width <= WIDEST_IN_FOURS ? count / 4 : 0;
    unpackFours(from, firstBit, width, fours, to);
    long mask = (1L << width) - 1;
    for (int index = 4 * fours; index < count; index++) {
      Raw.putInt(to + 4L * index, (int) (wordAt(from, firstBit + (long) index * width) & mask));
    }
  }

  private static void unpackFours(long from, int firstBit, int width, int fours, long to) {
    long mask = (1L << width) - 1;
    for (int four = 0; four < fours; four++) {
      long word = wordAt(from, firstBit + 4L * four * width);
      long rest = word >>> (2 * width);
      Raw.putLong(to + 16L * four, (word & mask) | (word >>> width & mask) << 32);
      Raw.putLong(to + 16L * four + 8, (rest & mask) | (rest >>> width & mask) << 32);
    }
  }

  /** Writes each bit as a byte, and up to 7 arbitrary bytes after the last. */
  static void unpackFlags(long from, int firstBit, int count, int flip, long to) {
    for (int index = 0; index < count; index += 8) {
      // Copy the eight bits into every byte, keep bit n in byte n, and carry it up to bit 7.
      long spread = ((wordAt(from, firstBit + index) & 0xFF) * ONES) & 0x8040201008040201L;
      Raw.putLong(to + index, ((spread + 0x7F * ONES) >>> 7 & ONES) ^ (flip * ONES));
    }
  }

  /** Returns the value of up to 64 bits that starts at a bit. */
  static long longAt(long from, long bit, int width) {
    long word = wordAt(from, bit);
    if (width > Long.SIZE - 8) {
      word |= Raw.getLong(from + (bit >>> 3) + 8) << 1 << (63 - (bit & 7));
    }
    return width == Long.SIZE ? word : word & ~(-1L << width);
  }

  private static long wordAt(long from, long bit) {
    return Raw.getLong(from + (bit >>> 3)) >>> (bit & 7);
  }

  static void fillInts(long to, int count, int value) {
    for (int index = 0; index < count; index++) {
      Raw.putInt(to + 4L * index, value);
    }
  }
}
