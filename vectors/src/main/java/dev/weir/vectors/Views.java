package dev.weir.vectors;

import dev.weir.core.Cancellation;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import java.nio.charset.StandardCharsets;

/**
 * Strings and binary values as 16-byte views, each method taking a view's address.
 *
 * <pre>
 * up to 12 bytes:  length (4) | the bytes, padded with zeros (12)
 * longer:          length (4) | the first bytes (4) | address of all the bytes (8)
 * </pre>
 */
public final class Views {
  public static final int BYTES = 16;
  public static final int INLINE = 12;

  private static final int LONG = 1024;

  private Views() {}

  public static int length(long view) {
    return Raw.getInt(view);
  }

  /** Returns the address of the bytes, which is inside the view when they are short. */
  public static long data(long view) {
    return length(view) <= INLINE ? view + 4 : Raw.getLong(view + 8);
  }

  /** Writes a view of native bytes. Long ones are not copied, so they must outlive the view. */
  public static void point(long view, long data, int length) {
    long first;
    long rest;
    if (length > INLINE) {
      first = Raw.getInt(data);
      rest = data;
    } else if (length > 4) {
      first = Raw.getInt(data);
      rest = load(data + 4, length - 4);
    } else {
      first = load(data, length);
      rest = 0;
    }
    Raw.putLong(view, length | first << 32);
    Raw.putLong(view + 8, rest);
  }

  /**
   * Is like {@link #point}, with no branch on the length. It loads {@link #INLINE} bytes however
   * short the string is.
   *
   * @param lasting where the same bytes lie for as long as the view is used
   */
  public static void pointPadded(long view, long data, long length, long lasting) {
    long isLong = (INLINE - length) >> 63;
    long headMask = (3 - length) >> 63 | ~(-1L << (32 + 8 * length));
    long restMask = (4 - length) >> 63 & -1L >>> (8 * (INLINE - length));
    Raw.putLong(view, (length | (long) Raw.getInt(data) << 32) & headMask);
    Raw.putLong(view + 8, (lasting & isLong) | (Raw.getLong(data + 4) & restMask & ~isLong));
  }

  /** Reads 0 to 8 bytes as a little-endian word padded with zeros, touching no byte beyond them. */
  public static long load(long data, int length) {
    if (length >= 4) {
      long high = Integer.toUnsignedLong(Raw.getInt(data + length - 4));
      return Integer.toUnsignedLong(Raw.getInt(data)) | high << (8 * (length - 4));
    }
    long word = 0;
    for (int at = 0; at < length; at++) {
      word |= (Raw.getByte(data + at) & 0xFFL) << (8 * at);
    }
    return word;
  }

  /** Writes a view of native bytes, copying long ones into the heap. */
  public static void copy(long view, long data, int length, ByteHeap heap) {
    point(view, data, length);
    own(view, heap);
  }

  /** Writes a view of part of an array, copying long values into the heap. */
  public static void copy(long view, byte[] bytes, int offset, int length, ByteHeap heap) {
    if (length <= INLINE) {
      Raw.putLong(view, length);
      Raw.putLong(view + 8, 0);
      Raw.copyFromArray(bytes, offset, view + 4, length);
    } else {
      long data = heap.allocate(length);
      Raw.copyFromArray(bytes, offset, data, length);
      point(view, data, length);
    }
  }

  /** Makes a view independent of the bytes that it points to, by copying them into the heap. */
  public static void own(long view, ByteHeap heap) {
    int length = length(view);
    if (length > INLINE) {
      moveTo(view, heap.allocate(length));
    }
  }

  /** Copies a long view's bytes to an address that does not overlap them, and points it there. */
  public static void moveTo(long view, long to) {
    copyLong(Raw.getLong(view + 8), to, length(view));
    Raw.putLong(view + 8, to);
  }

  /** Copies eight bytes or more. */
  public static void copyLong(long from, long to, int length) {
    if (length > 64) {
      Raw.copy(from, to, length);
    } else {
      Raw.putLong(to, Raw.getLong(from));
      for (long at = 8; at < length - 8; at += 8) {
        Raw.putLong(to + at, Raw.getLong(from + at));
      }
      Raw.putLong(to + length - 8, Raw.getLong(from + length - 8));
    }
  }

  /** Returns how many of a view's bytes lie outside it. */
  public static int outsideBytes(long view) {
    int length = length(view);
    return length > INLINE ? length : 0;
  }

  /** Returns how many bytes of some evenly spaced views lie outside them. */
  public static long outsideBytes(long view, int stride, int count) {
    long bytes = 0;
    for (int row = 0; row < count; row++, view += stride) {
      bytes += outsideBytes(view);
    }
    return bytes;
  }

  /** Returns the length of the longest of some evenly spaced views. */
  public static int longest(long view, int stride, int count) {
    int longest = 0;
    for (int row = 0; row < count; row++, view += stride) {
      longest = Math.max(longest, length(view));
    }
    return longest;
  }

  /**
   * Moves the long ones of some evenly spaced views to consecutive bytes, and returns their end.
   */
  public static long moveAll(long view, int stride, int count, long to) {
    for (int row = 0; row < count; row++, view += stride) {
      int length = length(view);
      if (length > INLINE) {
        moveTo(view, to);
        to += length;
      }
    }
    return to;
  }

  /** Shifts a long view's address, after the bytes it points to were moved by this distance. */
  public static void relocate(long view, long distance) {
    if (length(view) > INLINE) {
      Raw.putLong(view + 8, Raw.getLong(view + 8) + distance);
    }
  }

  public static boolean equal(long left, long right) {
    long head = Raw.getLong(left);
    if (head != Raw.getLong(right)) {
      return false;
    }
    long leftRest = Raw.getLong(left + 8);
    long rightRest = Raw.getLong(right + 8);
    return leftRest == rightRest || ((int) head > INLINE && same(leftRest, rightRest, (int) head));
  }

  private static boolean same(long left, long right, int length) {
    long last = length - 8L;
    long difference =
        (Raw.getLong(left + 4) ^ Raw.getLong(right + 4))
            | (Raw.getLong(left + last) ^ Raw.getLong(right + last));
    for (long at = 12; at < last && difference == 0; at += 8) {
      difference = Raw.getLong(left + at) ^ Raw.getLong(right + at);
    }
    return difference == 0;
  }

  /**
   * Checks for cancellation before a pass over a value, if a batch of such values would be long.
   */
  public static void checkIfLong(long view, Cancellation cancellation) {
    if (length(view) > LONG) {
      cancellation.check();
    }
  }

  /** Compares by unsigned bytes, a prefix before anything longer. */
  public static int compare(long left, long right) {
    int leftFirst = Raw.getInt(left + 4);
    int rightFirst = Raw.getInt(right + 4);
    if (leftFirst != rightFirst) {
      return Integer.compareUnsigned(
          Integer.reverseBytes(leftFirst), Integer.reverseBytes(rightFirst));
    }
    if (length(left) <= INLINE && length(right) <= INLINE) {
      int rest =
          Long.compareUnsigned(
              Long.reverseBytes(Raw.getLong(left + 8)), Long.reverseBytes(Raw.getLong(right + 8)));
      return rest != 0 ? rest : Integer.compare(length(left), length(right));
    }
    long leftData = data(left);
    long rightData = data(right);
    int shared = Math.min(length(left), length(right));
    for (int at = 4; at < shared; at += 8) {
      // The last word goes back over bytes that were found the same.
      int from = Math.min(at, shared - 8);
      long leftWord = from < 0 ? load(leftData, shared) : Raw.getLong(leftData + from);
      long rightWord = from < 0 ? load(rightData, shared) : Raw.getLong(rightData + from);
      if (leftWord != rightWord) {
        return Long.compareUnsigned(Long.reverseBytes(leftWord), Long.reverseBytes(rightWord));
      }
    }
    return Integer.compare(length(left), length(right));
  }

  public static byte[] toBytes(long view) {
    byte[] bytes = new byte[length(view)];
    Raw.copyToArray(data(view), bytes, 0, bytes.length);
    return bytes;
  }

  public static String toText(long view) {
    return new String(toBytes(view), StandardCharsets.UTF_8);
  }
}
