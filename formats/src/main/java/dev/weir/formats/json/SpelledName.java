package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.text.TextWindow;
import dev.weir.memory.Raw;
import java.util.Arrays;

/** A name in quotes and with its colon, as words and their masks, to compare with text at once. */
record SpelledName(
    int length,
    long first,
    long firstMask,
    long second,
    long secondMask,
    long third,
    long thirdMask,
    long fourth,
    long fourthMask) {
  /** Is at no text, as no bits of that can be all ones. */
  private static final SpelledName NEVER = new SpelledName(0, -1, 0, 0, 0, 0, 0, 0, 0);

  /**
   * A name that needs an escape, or is longer than may be read at the end of the text, is never
   * found.
   */
  static SpelledName of(String name) {
    byte[] text = ('"' + name + "\":").getBytes(UTF_8);
    if (text.length > TextWindow.PADDING
        || name.chars().anyMatch(next -> next < ' ' || next == '"' || next == '\\')) {
      return NEVER;
    }
    byte[] ones = new byte[text.length];
    Arrays.fill(ones, (byte) -1);
    long[] words = Arrays.copyOf(JsonNames.words(text), 4);
    long[] masks = Arrays.copyOf(JsonNames.words(ones), 4);
    return new SpelledName(
        text.length,
        words[0],
        masks[0],
        words[1],
        masks[1],
        words[2],
        masks[2],
        words[3],
        masks[3]);
  }

  boolean isAt(long text) {
    long difference =
        ((Raw.getLong(text) & firstMask) ^ first)
            | ((Raw.getLong(text + 8) & secondMask) ^ second)
            | ((Raw.getLong(text + 16) & thirdMask) ^ third)
            | ((Raw.getLong(text + 24) & fourthMask) ^ fourth);
    return difference == 0;
  }
}
