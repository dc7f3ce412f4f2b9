package dev.weir.formats.parquet.decoding;

import dev.weir.memory.Raw;
import dev.weir.vectors.Selection;

/** Loops over values packed from the lowest bit up. They load up to 16 bytes past the last. */
public final class BitPacking {
  /** Four values of this width, and the bits before the first in its byte, fit one word. */
  private static final int WIDEST_IN_FOURS = 14;

  /** How far past its end {@link #fill} may write. */
  public static final int FILL_SLACK = 64;

  private static final long ONES = 0x0101010101010101L;

  private BitPacking() {}

  public static void unpackInts(long from, int firstBit, int width, int count, long to) {
    int fours = count / 4;
    if (width <= WIDEST_IN_FOURS) {
      unpackFours(from, firstBit, width, fours, to);
    } else if (width <= 2 * WIDEST_IN_FOURS) {
      unpackTwos(from, firstBit, width, 2 * fours, to);
    } else {
      fours = 0;
    }
    long mask = (1L << width) - 1;
    for (int index = 4 * fours; index < count; index++) {
      Raw.putInt(to + 4L * index, (int) (wordAt(from, firstBit + (long) index * width) & mask));
    }
  }

  private static void unpackFours(long from, int firstBit, int width, int fours, long to) {
    long mask = (1L << width) - 1;
    long bit = firstBit;
    for (long at = to, end = to + 16L * fours; at < end; at += 16, bit += 4L * width) {
      long word = wordAt(from, bit);
      long rest = word >>> (2 * width);
      Raw.putLong(at, (word & mask) | (word << (32 - width) & mask << 32));
      Raw.putLong(at + 8, (rest & mask) | (rest << (32 - width) & mask << 32));
    }
  }

  private static void unpackTwos(long from, int firstBit, int width, int twos, long to) {
    long mask = (1L << width) - 1;
    long bit = firstBit;
    for (long at = to, end = to + 8L * twos; at < end; at += 8, bit += 2L * width) {
      long word = wordAt(from, bit);
      Raw.putLong(at, (word & mask) | (word << (32 - width) & mask << 32));
    }
  }

  /**
   * Unpacks the wanted rows, from a position in their list on, until one is not among the packed
   * rows. Returns that position. Each value is added to a base, and written at its own position.
   */
  public static int pick(
      long from,
      int firstBit,
      int width,
      int base,
      int firstRow,
      int rows,
      Selection wanted,
      int position,
      long to) {
    long mask = (1L << width) - 1;
    long list = wanted.address();
    int at = position;
    for (int count = wanted.size(); at < count; at++) {
      long row = Integer.toUnsignedLong(Raw.getInt(list + 4L * at) - firstRow);
      if (row >= rows) {
        break;
      }
      Raw.putInt(to + 4L * at, base + (int) (wordAt(from, firstBit + row * width) & mask));
    }
    return at;
  }

  /** Reverses the bits of each byte, for the old encoding that packs from the highest bit down. */
  public static void mirror(long bytes, long count) {
    for (long at = bytes; at < bytes + count; at++) {
      Raw.putByte(at, (byte) (Integer.reverse(Raw.getByte(at)) >>> 24));
    }
  }

  /** Writes each bit as a byte, and up to 7 arbitrary bytes after the last. */
  public static void unpackFlags(long from, int firstBit, int count, int flip, long to) {
    for (int index = 0; index < count; index += 8) {
      // Copy the eight bits into every byte, keep bit n in byte n, and carry it up to bit 7.
      long spread = ((wordAt(from, firstBit + index) & 0xFF) * ONES) & 0x8040201008040201L;
      Raw.putLong(to + index, ((spread + 0x7F * ONES) >>> 7 & ONES) ^ (flip * ONES));
    }
  }

  /** Returns the value of up to 64 bits that starts at a bit. */
  public static long longAt(long from, long bit, int width) {
    long word = wordAt(from, bit);
    if (width > Long.SIZE - 8) {
      word |= Raw.getLong(from + (bit >>> 3) + 8) << 1 << (63 - (bit & 7));
    }
    return width == Long.SIZE ? word : word & ~(-1L << width);
  }

  static long wordAt(long from, long bit) {
    return Raw.getLong(from + (bit >>> 3)) >>> (bit & 7);
  }

  /**
   * Repeats a word over some bytes. It writes whole blocks, so that a short run takes no branch
   * that is hard to predict.
   */
  public static void fill(long to, long bytes, long word) {
    for (long at = to; at < to + bytes; at += FILL_SLACK) {
      for (int offset = 0; offset < FILL_SLACK; offset += Long.BYTES) {
        Raw.putLong(at + offset, word);
      }
    }
  }
}
