package dev.weir.expressions.kernel;

import dev.weir.memory.Raw;
import dev.weir.vectors.Views;

/** Native UTF-8 text. Bytes that are not valid UTF-8 are kept, and never lead past the end. */
public final class Utf8 {
  /** One in each byte of a word. */
  public static final long ONES = 0x0101010101010101L;

  /** The top bit of each byte of a word, which no ASCII character has. */
  public static final long TOP_BITS = ONES << 7;

  /** Past this, a call to the JVM's copy routine beats moving words. */
  private static final int LONGEST_BY_WORDS = 64;

  private static final int SEARCH_BLOCK = 1024;

  private Utf8() {}

  private static boolean continues(long address) {
    return (Raw.getByte(address) & 0xC0) == 0x80;
  }

  /** Returns the address after the character at an address before the end. */
  public static long next(long at, long end) {
    long next = at + 1;
    while (next < end && continues(next)) {
      next++;
    }
    return next;
  }

  /** Returns the address of the character that ends at an address after the start. */
  public static long previous(long start, long at) {
    long previous = at - 1;
    while (previous > start && continues(previous)) {
      previous--;
    }
    return previous;
  }

  /** Returns the character between two addresses, or the replacement character if it is none. */
  public static int codePoint(long at, long next) {
    int first = Raw.getByte(at);
    int length = Integer.numberOfLeadingZeros(~first << 24);
    if (first >= 0 || length < 2 || length > 4 || length != next - at) {
      return first >= 0 ? first : 0xFFFD;
    }
    int point = first & (0x7F >> length);
    for (long rest = at + 1; rest < next; rest++) {
      point = point << 6 | (Raw.getByte(rest) & 0x3F);
    }
    return Character.isValidCodePoint(point) ? point : 0xFFFD;
  }

  /** Writes text as UTF-8, unless the address is 0, and returns how many bytes it takes. */
  public static long encode(CharSequence text, long to) {
    long size = 0;
    for (int at = 0, point; at < text.length(); at += Character.charCount(point)) {
      point = Character.codePointAt(text, at);
      point = point >> 11 == Character.MIN_SURROGATE >> 11 ? '?' : point;
      size += encode(point, to == 0 ? 0 : to + size);
    }
    return size;
  }

  /** Writes one character, unless the address is 0, and returns how many bytes it takes. */
  public static int encode(int point, long to) {
    int more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    for (int at = 0; to != 0 && at <= more; at++) {
      int bits = point >> (6 * (more - at));
      Raw.putByte(
          to + at,
          (byte) (more == 0 ? bits : at == 0 ? 0xFF80 >> more | bits : 0x80 | (bits & 0x3F)));
    }
    return more + 1;
  }

  /** Returns the address of the first occurrence of a view's bytes in a range, or 0. */
  public static long find(Site site, long from, long to, long part) {
    return find(site, from, to, Views.data(part), Views.length(part));
  }

  /** Returns the address of the first occurrence of some bytes in a range, or 0. */
  public static long find(Site site, long from, long to, long wanted, int length) {
    if (length == 0) {
      return from;
    }
    long at = from;
    for (; to - at >= SEARCH_BLOCK + length; at += SEARCH_BLOCK) {
      // A part that is common is found in the first block, and needs no look ahead.
      long found =
          at == from || mayStartInBlock(at, wanted, length)
              ? findNear(site, at, at + SEARCH_BLOCK + length - 1, wanted, length)
              : 0;
      if (found != 0) {
        return found;
      }
      site.spend(SEARCH_BLOCK / 32);
    }
    return findNear(site, at, to, wanted, length);
  }

  /**
   * Returns whether a part's first, middle and last bytes all fit at some place in a block. The JIT
   * makes this loop of vector instructions.
   */
  private static boolean mayStartInBlock(long block, long wanted, int length) {
    int ones = (int) ONES;
    int first = (Raw.getByte(wanted) & 0xFF) * ones;
    int middle = (Raw.getByte(wanted + length / 2) & 0xFF) * ones;
    int last = (Raw.getByte(wanted + length - 1) & 0xFF) * ones;
    long middles = block + length / 2;
    long lasts = block + length - 1;
    int zeros = 0;
    for (int at = 0; at < SEARCH_BLOCK; at += 4) {
      int differing =
          (Raw.getInt(block + at) ^ first)
              | (Raw.getInt(middles + at) ^ middle)
              | (Raw.getInt(lasts + at) ^ last);
      zeros |= (differing - ones) & ~differing;
    }
    return (zeros & (int) TOP_BITS) != 0;
  }

  private static long findNear(Site site, long from, long to, long wanted, int length) {
    long firstBytes = (Raw.getByte(wanted) & 0xFF) * ONES;
    long lastBytes = (Raw.getByte(wanted + length - 1) & 0xFF) * ONES;
    long end = to - length + 1;
    // Tests 8 places at once for the part's first and last bytes, and compares only where both fit.
    boolean whole = end - from >= 8;
    for (long next = from; next < end; next += 8) {
      // The last step goes back over places already tried, so that it too reads whole words.
      long at = whole ? Math.min(next, end - 8) : next;
      long differing =
          whole
              ? (Raw.getLong(at) ^ firstBytes) | (Raw.getLong(at + length - 1) ^ lastBytes)
              : (word(at, end) ^ firstBytes) | (word(at + length - 1, to) ^ lastBytes);
      for (long hits = (differing - ONES) & ~differing & TOP_BITS; hits != 0; hits &= hits - 1) {
        long place = at + Long.numberOfTrailingZeros(hits) / 8;
        if (place < end && same(place, wanted, length)) {
          return place;
        }
        // Many near matches of a long part take the product of the two lengths.
        site.spend(length / 8 + 1);
      }
    }
    return 0;
  }

  /** Reads the next 8 bytes, or those that are left, padded with zeros. */
  public static long word(long at, long end) {
    return end - at >= 8 ? Raw.getLong(at) : Views.load(at, (int) (end - at));
  }

  /** Returns the address this many characters on, or the end. */
  public static long skip(long from, long end, long characters) {
    long at = from;
    long left = characters;
    while (left > 0 && at < end) {
      // Of 8 ASCII bytes only 7 are passed, since the last may be followed by a stray continuation.
      boolean ascii = (word(at, end) & TOP_BITS) == 0;
      long step = ascii ? Math.min(left, 7) : 1;
      at = ascii ? Math.min(at + step, end) : next(at, end);
      left -= step;
    }
    return at;
  }

  public static int characters(long data, int length) {
    int count = length;
    long end = data + length;
    if (length >= 8) {
      long seen = Raw.getLong(end - 8);
      for (long at = data; at < end - 8; at += 8) {
        seen |= Raw.getLong(at);
      }
      if ((seen & TOP_BITS) == 0) {
        return length;
      }
    }
    for (long at = data + 1; at < end; at += 8) {
      long word = word(at, end);
      count -= Long.bitCount(word & ~(word << 1) & TOP_BITS);
    }
    return count;
  }

  /** Copies bytes to a place that does not overlap them, and returns the address after the copy. */
  public static long copy(long from, long length, long to) {
    if (length > LONGEST_BY_WORDS) {
      Raw.copy(from, to, length);
    } else if (length >= 8) {
      for (int at = 0; at < length - 8; at += 8) {
        Raw.putLong(to + at, Raw.getLong(from + at));
      }
      Raw.putLong(to + length - 8, Raw.getLong(from + length - 8));
    } else if (length >= 4) {
      Raw.putInt(to, Raw.getInt(from));
      Raw.putInt(to + length - 4, Raw.getInt(from + length - 4));
    } else if (length > 0) {
      Raw.putByte(to, Raw.getByte(from));
      Raw.putByte(to + length / 2, Raw.getByte(from + length / 2));
      Raw.putByte(to + length - 1, Raw.getByte(from + length - 1));
    }
    return to + length;
  }

  public static boolean same(long left, long right, int length) {
    if (length < 8) {
      return Views.load(left, length) == Views.load(right, length);
    }
    for (int at = 0; at < length - 8; at += 8) {
      if (Raw.getLong(left + at) != Raw.getLong(right + at)) {
        return false;
      }
    }
    return Raw.getLong(left + length - 8) == Raw.getLong(right + length - 8);
  }
}
