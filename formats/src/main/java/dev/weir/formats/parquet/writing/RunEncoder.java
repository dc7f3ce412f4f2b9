package dev.weir.formats.parquet.writing;

import dev.weir.formats.output.Bytes;
import dev.weir.memory.Raw;

/** Parquet's hybrid of runs and bit packing, over numbers of {@code width} bytes each. */
final class RunEncoder {
  /** Packed values come in groups of 8, and a run is worth its header from about here. */
  private static final int BLOCK = 32;

  private RunEncoder() {}

  static void hybrid(long values, int width, int count, int bits, Bytes out) {
    int packedFrom = 0;
    int at = 0;
    while (at < count) {
      int run = run(values + (long) at * width, width, count - at);
      if (run < BLOCK) {
        at += BLOCK;
        continue;
      }
      addPacked(values + (long) packedFrom * width, width, at - packedFrom, bits, out);
      addNumber(run << 1, out);
      long to = out.reserve(Integer.BYTES);
      Raw.putInt(to, (int) Raw.get(values + (long) at * width, width));
      out.endAt(to + Math.ceilDiv(bits, 8));
      at += run;
      packedFrom = at;
    }
    addPacked(values + (long) packedFrom * width, width, count - packedFrom, bits, out);
  }

  private static int run(long values, int width, int most) {
    long first = Raw.get(values, width);
    int length = 1;
    while (length < most && Raw.get(values + (long) length * width, width) == first) {
      length++;
    }
    return length;
  }

  private static void addPacked(long values, int width, int count, int bits, Bytes out) {
    if (count > 0) {
      addNumber(Math.ceilDiv(count, 8) << 1 | 1, out);
      pack(values, width, count, bits, out);
    }
  }

  /** Packs values from the lowest bit up, with zeros to fill the last group of 8. */
  static void pack(long values, int width, int count, int bits, Bytes out) {
    long size = (long) Math.ceilDiv(count, 8) * bits;
    long start = out.reserve(size + Long.BYTES);
    Raw.zero(start, size);
    long to = start;
    long word = 0;
    int filled = 0;
    for (int at = 0; at < count; at++) {
      word |= Raw.get(values + (long) at * width, width) << filled;
      filled += bits;
      if (filled >= Integer.SIZE) {
        Raw.putInt(to, (int) word);
        to += Integer.BYTES;
        word >>>= Integer.SIZE;
        filled -= Integer.SIZE;
      }
    }
    Raw.putInt(to, (int) word);
    out.endAt(start + size);
  }

  private static void addNumber(int number, Bytes out) {
    for (; number >= 0x80; number >>>= 7) {
      out.add((char) ((number & 0x7F) | 0x80));
    }
    out.add((char) number);
  }
}
