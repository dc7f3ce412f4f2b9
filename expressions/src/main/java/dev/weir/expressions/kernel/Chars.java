package dev.weir.expressions.kernel;

import dev.weir.core.Cancellation;
import dev.weir.core.HeapAccount;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import dev.weir.vectors.Views;

/** A native string as UTF-16, for the JDK's text routines. One object serves for every row. */
public final class Chars implements CharSequence {
  /** The characters are on the heap, beside a result that may be as long. */
  static final long LONGEST = HeapAccount.HEAP / 16;

  private static final int READS_BETWEEN_CHECKS = 1 << 14;

  /** A whole pattern may be tried between one lookahead and the next. */
  private static final int READS_PER_LENGTH = 16;

  private static final int BYTES_BETWEEN_CHECKS = 1 << 20;

  private final Cancellation cancellation;
  private char[] chars = new char[0];
  private int length;
  private int reads;

  Chars(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  static void checkLength(long length) {
    if (length > LONGEST) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "This function takes text of up to "
              + Sizes.format(LONGEST)
              + ", a sixteenth of the Java heap.");
    }
  }

  /** Takes the text of a view. What is not UTF-8 becomes the replacement character. */
  Chars decode(long view) {
    int size = Views.length(view);
    if (size > chars.length) {
      chars = new char[size + size / 4];
    }
    long data = Views.data(view);
    length = 0;
    for (long at = data, end = data + size; at < end; ) {
      if (at > data) {
        cancellation.check();
      }
      at = decode(at, Math.min(end, at + BYTES_BETWEEN_CHECKS), end);
    }
    return this;
  }

  /** Adds the characters that start before a limit, and returns the address after them. */
  private long decode(long from, long limit, long end) {
    long at = from;
    while (at < limit) {
      byte first = Raw.getByte(at);
      if (first >= 0) {
        chars[length++] = (char) first;
        at++;
      } else {
        long next = Utf8.next(at, end);
        length += Character.toChars(Utf8.codePoint(at, next), chars, length);
        at = next;
      }
    }
    return at;
  }

  /** Lets go of the characters, though a matcher may keep this object. */
  void release() {
    chars = new char[0];
    length = 0;
  }

  /** A lookahead asks this, and so lets a regular expression be stopped where it reads nothing. */
  @Override
  public int length() {
    countReads(READS_PER_LENGTH);
    return length;
  }

  /** A regular expression may read one value for ever, so reading is where it can be stopped. */
  @Override
  public char charAt(int index) {
    countReads(1);
    return chars[index];
  }

  private void countReads(int count) {
    reads += count;
    if (reads >= READS_BETWEEN_CHECKS) {
      reads = 0;
      cancellation.check();
    }
  }

  @Override
  public String subSequence(int start, int end) {
    return new String(chars, start, end - start);
  }

  @Override
  public String toString() {
    return subSequence(0, length);
  }
}
