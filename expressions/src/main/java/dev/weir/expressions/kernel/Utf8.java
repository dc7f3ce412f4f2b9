package dev.weir.expressions.kernel;

import dev.weir.memory.Raw;

/** Native UTF-8 text. Bytes that are not valid UTF-8 are kept, and never lead past the end. */
public final class Utf8 {
  /** Past this, a call to the JVM's copy routine beats a loop. */
  private static final int LONGEST_BY_BYTES = 16;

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

  /** Returns the address this many characters on, or the end. */
  public static long skip(long from, long end, long characters) {
    long at = from;
    for (long left = characters; left > 0 && at < end; left--) {
      at = next(at, end);
    }
    return at;
  }

  public static int characters(long data, int length) {
    int count = Math.min(length, 1);
    for (int at = 1; at < length; at++) {
      count += continues(data + at) ? 0 : 1;
    }
    return count;
  }

  /** Copies bytes, and returns the address after the copy. */
  public static long copy(long from, long length, long to) {
    if (length > LONGEST_BY_BYTES) {
      Raw.copy(from, to, length);
    } else {
      for (int at = 0; at < length; at++) {
        Raw.putByte(to + at, Raw.getByte(from + at));
      }
    }
    return to + length;
  }

  public static boolean same(long left, long right, int length) {
    for (int at = 0; at < length; at++) {
      if (Raw.getByte(left + at) != Raw.getByte(right + at)) {
        return false;
      }
    }
    return true;
  }
}
