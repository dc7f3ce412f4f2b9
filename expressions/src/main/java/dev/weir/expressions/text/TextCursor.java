package dev.weir.expressions.text;

import dev.weir.memory.Raw;
import java.nio.charset.StandardCharsets;

/** A position in trimmed native text. It never reads past the end. */
final class TextCursor {
  long at;
  long end;

  TextCursor open(long data, int length) {
    at = data;
    end = data + length;
    while (at < end && isBlank(Raw.getByte(at))) {
      at++;
    }
    while (at < end && isBlank(Raw.getByte(end - 1))) {
      end--;
    }
    return this;
  }

  private static boolean isBlank(byte character) {
    return (character & 0xFF) <= ' ' || character == 0x7F;
  }

  boolean atEnd() {
    return at == end;
  }

  /** Returns the next byte, or -1 at the end. */
  int peek() {
    return at < end ? Raw.getByte(at) & 0xFF : -1;
  }

  boolean isAhead(int distance, char character) {
    return at + distance < end && Raw.getByte(at + distance) == character;
  }

  boolean skip(char character) {
    boolean found = peek() == character;
    at += found ? 1 : 0;
    return found;
  }

  /** Passes a plus or minus, if there is one, and returns whether it was a minus. */
  boolean skipSign() {
    return !skip('+') && skip('-');
  }

  boolean atDigit() {
    int next = peek();
    return next >= '0' && next <= '9';
  }

  int takeDigit() {
    return Raw.getByte(at++) - '0';
  }

  /** Reads a run of at most 9 digits, or returns -1 if its length is not within the bounds. */
  int digits(int least, int most) {
    long start = at;
    int value = 0;
    while (atDigit() && at - start < most) {
      value = value * 10 + takeDigit();
    }
    return at - start < least || atDigit() ? -1 : value;
  }

  /** Returns whether the rest is this lower-case word, in any case. */
  boolean is(String word) {
    if (end - at != word.length()) {
      return false;
    }
    for (int index = 0; index < word.length(); index++) {
      int next = Raw.getByte(at + index);
      if ((next >= 'A' && next <= 'Z' ? next + ('a' - 'A') : next) != word.charAt(index)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the text from an address to the end. This allocates. */
  String from(long start) {
    byte[] bytes = new byte[(int) (end - start)];
    Raw.copyToArray(start, bytes, 0, bytes.length);
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}
