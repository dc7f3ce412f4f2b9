package dev.weir.formats.parquet.writing;

import dev.weir.formats.output.Bytes;
import dev.weir.memory.Raw;

/** Parquet's hybrid of runs and bit packing, over numbers of {@code width} bytes each. */
final class RunEncoder {
  /** Packed values come in groups of 8, and a run is worth its header from about here. */
  private static final int BLOCK = 32;

  private RunEncoder() {}

  static void hybrid(long values, int width, int count, int bits, Bytes out) {
    WordLoops loops = WordLoops.of(width);
    int packedFrom = 0;
    int at = 0;
    while (at < count) {
      int run = loops.run(values + (long) at * width, count - at);
      if (run < BLOCK) {
        at += BLOCK;
        continue;
      }
      addPacked(values + (long) packedFrom * width, width, at - packedFrom, bits, out);
      addRun((int) Raw.get(values + (long) at * width, width), run, bits, out);
      at += run;
      packedFrom = at;
    }
    addPacked(values + (long) packedFrom * width, width, count - packedFrom, bits, out);
  }

  static void addRun(int value, int count, int bits, Bytes out) {
    addNumber(count << 1, out);
    long to = out.reserve(Integer.BYTES);
    Raw.putInt(to, value);
    out.endAt(to + Math.ceilDiv(bits, 8));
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
    WordLoops.of(width).pack(values, count, bits, start);
    out.endAt(start + size);
  }

  private static void addNumber(int number, Bytes out) {
    for (; number >= 0x80; number >>>= 7) {
      out.add((char) ((number & 0x7F) | 0x80));
    }
    out.add((char) number);
  }
}
