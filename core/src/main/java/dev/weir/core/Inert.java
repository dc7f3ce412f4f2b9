package dev.weir.core;

import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes users' text safe to show: it cannot command a terminal, or reorder what stands around it.
 */
public final class Inert {
  private static final int LONGEST_QUOTED = 200;

  private Inert() {}

  /** Cuts text to a length that suits an error message. */
  public static String shorten(String text) {
    return text.length() <= LONGEST_QUOTED ? text : text.substring(0, LONGEST_QUOTED) + "...";
  }

  /** Returns text on one line, with escapes for control characters and those that reorder text. */
  public static String line(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      int named = "\n\r\t\f\b".indexOf(next);
      if (named >= 0) {
        safe.append('\\').append("nrtfb".charAt(named));
      } else if (Character.isISOControl(next)
          || (next >= 0x2028 && next <= 0x202E)
          || (next >= 0x2066 && next <= 0x2069)) {
        safe.append("\\u").append(HexFormat.of().withUpperCase().toHexDigits(next));
      } else {
        safe.append(next);
      }
    }
    return safe.toString();
  }

  /** Returns text of several lines, each made safe. */
  public static String lines(String text) {
    return Stream.of(text.split("\n", -1)).map(Inert::line).collect(Collectors.joining("\n"));
  }
}
