package dev.weir.formats.parquet.decoding;

import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.vectors.Views;

/**
 * Decodes Snappy's literals and copies, for one thread. Most of a scan's time goes here, and pages
 * of numbers are made of very short elements, on which this loop is half as fast again as the
 * reference library's. It touches nothing outside the two ranges that it is given.
 */
public final class SnappyDecoder {
  /** The most that one turn of the quick loop reads and writes, with its whole words. */
  private static final int INPUT_MARGIN = 24;

  private static final int OUTPUT_MARGIN = 16 + 64 + 8;
  private static final int LONGEST_SHORT_LITERAL = 16;

  /** For a copy's tag: its length, its offset's top bits, and from bit 32 a mask for the others. */
  private static final long[] COPIES = new long[256];

  static {
    for (int upper = 0; upper < 64; upper++) {
      COPIES[upper << 2 | 1] = ((upper & 7) + 4) | (upper >>> 3) << 16 | 0xFFL << 32;
      COPIES[upper << 2 | 2] = (upper + 1) | 0xFFFFL << 32;
    }
  }

  private long input;
  private long output;

  /** Returns whether some bytes are a whole block, which starts with its size, of this size. */
  public boolean decodeBlock(long from, int length, long to, int size) {
    long claimed = 0;
    for (int at = 0; at < Math.min(length, 5); at++) {
      claimed |= (Raw.getByte(from + at) & 0x7FL) << (7 * at);
      if (Raw.getByte(from + at) >= 0) {
        return claimed == size
            && decode(from + at + 1, length - at - 1, to, size) == length - at - 1;
      }
    }
    return false;
  }

  /** Returns how many bytes of elements made exactly {@code size} bytes, or -1 if none do. */
  public int decode(long from, int length, long to, int size) {
    long inputEnd = from + length;
    long outputEnd = to + size;
    input = from;
    output = to;
    while (output < outputEnd) {
      if (input < inputEnd - INPUT_MARGIN) {
        decodeUsual(inputEnd - INPUT_MARGIN, to, outputEnd - OUTPUT_MARGIN);
      }
      if (!decodeOne(inputEnd, to, outputEnd)) {
        return -1;
      }
    }
    return (int) (input - from);
  }

  /**
   * Stops at a limit, or at an element that is rare or wrong. Each tag is taken from the word that
   * held the last one's offset, so that finding the next element seldom waits for a load.
   */
  private void decodeUsual(long inputLimit, long outputStart, long outputLimit) {
    long in = input;
    long out = output;
    long tag = Raw.getByte(in) & 0xFF;
    while (in < inputLimit && out < outputLimit) {
      if ((tag & 3) == 0) {
        long last = tag >>> 2;
        if (last >= LONGEST_SHORT_LITERAL) {
          break;
        }
        tag = Raw.getByte(in + last + 2) & 0xFF;
        Raw.putLong(out, Raw.getLong(in + 1));
        if (last >= 8) {
          Raw.putLong(out + 8, Raw.getLong(in + 9));
        }
        out += last + 1;
        in += last + 2;
      }
      long word = Raw.getInt(in + 1);
      long copy = COPIES[(int) tag & 0xFF];
      long offset = (copy >>> 8 & 0x700) + (word & copy >>> 32);
      long source = out - offset;
      // A tag of another kind has an offset of 0.
      if (offset == 0 || source < outputStart) {
        break;
      }
      long length = copy & 0xFF;
      if (offset < 8) {
        repeat(source, (int) offset, out, length);
      } else if (length <= 16) {
        copyTwoWords(source, out);
      } else if (offset == 8) {
        // A run of one 64-bit number. Copying it would wait for each store in turn.
        BitPacking.fill(out, BitPacking.FILL_SLACK, Raw.getLong(source));
      } else {
        copyTwoWords(source, out);
        copyTwoWords(source + 16, out + 16);
        if (length > 32) {
          copyTwoWords(source + 32, out + 32);
          copyTwoWords(source + 48, out + 48);
        }
      }
      out += length;
      long kind = tag & 3;
      in += kind + 1;
      tag = word >>> (kind << 3) & 0xFF;
    }
    input = in;
    output = out;
  }

  /** Repeats a pattern that is shorter than a word. */
  private static void repeat(long pattern, int bytes, long to, long length) {
    long word = Raw.getLong(pattern) & ~(-1L << (8 * bytes));
    int whole = bytes;
    for (; 2 * whole <= Long.BYTES; whole *= 2) {
      word |= word << (8 * whole);
    }
    for (long at = to; at < to + length; at += whole) {
      Raw.putLong(at, word);
    }
  }

  private static void copyTwoWords(long from, long to) {
    Raw.putLong(to, Raw.getLong(from));
    Raw.putLong(to + 8, Raw.getLong(from + 8));
  }

  private boolean decodeOne(long inputEnd, long outputStart, long outputEnd) {
    if (input >= inputEnd) {
      return false;
    }
    int tag = Raw.getByte(input++) & 0xFF;
    int kind = tag & 3;
    int upper = tag >>> 2;
    int extra = kind == 0 ? Math.max(0, upper - 59) : 1 << (kind - 1);
    if (extra > inputEnd - input) {
      return false;
    }
    long number = Views.load(input, extra);
    input += extra;
    long length = kind == 1 ? (upper & 7) + 4 : 1 + (kind == 0 && extra > 0 ? number : upper);
    if (length > outputEnd - output) {
      return false;
    }
    if (kind == 0) {
      if (length > inputEnd - input) {
        return false;
      }
      output = Utf8.copy(input, length, output);
      input += length;
      return true;
    }
    long offset = kind == 1 ? number | (upper >>> 3) << 8 : number;
    if (offset == 0 || offset > output - outputStart) {
      return false;
    }
    // A copy that overlaps itself repeats a pattern, of which each move doubles what there is.
    long source = output - offset;
    for (long end = output + length; output < end; ) {
      output = Utf8.copy(source, Math.min(output - source, end - output), output);
    }
    return true;
  }
}
