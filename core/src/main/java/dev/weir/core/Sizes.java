package dev.weir.core;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Binary sizes as people write and read them. */
public final class Sizes {
  public static final long KIB = 1L << 10;
  public static final long MIB = 1L << 20;
  public static final long GIB = 1L << 30;

  private static final Pattern SIZE =
      Pattern.compile("(\\d+(?:\\.\\d+)?) ?(?:([kmgt])(?:i?b)?|b)?");

  private Sizes() {}

  /** Parses {@code 64m}, {@code 1.5GB} or {@code 4096}, or throws IllegalArgumentException. */
  public static long parse(String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (size.matches()) {
      int shift = size.group(2) == null ? 0 : 10 * ("kmgt".indexOf(size.group(2)) + 1);
      double bytes = Double.parseDouble(size.group(1)) * (1L << shift);
      if (bytes < 0x1p60) {
        return (long) bytes;
      }
    }
    throw new IllegalArgumentException("a size such as 64m or 2g");
  }

  /** Returns a size such as {@code 1.5 MiB}. */
  public static String format(long bytes) {
    if (bytes < KIB) {
      return bytes + " B";
    }
    int unit = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    // Every plan with a join has a size in it, and a formatter is slow until the JIT has compiled
    // it.
    long tenths = Math.round(10.0 * (double) bytes / (double) (1L << (10 * unit)));
    return tenths / 10 + "." + tenths % 10 + " " + " KMGTPE".charAt(unit) + "iB";
  }
}
