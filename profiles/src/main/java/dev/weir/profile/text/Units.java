package dev.weir.profile.text;

import dev.weir.core.Sizes;
import java.util.Locale;

/** Numbers as people read them, in any locale the same. */
public final class Units {
  private Units() {}

  public static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** Returns a number with its noun, such as {@code 1 row} or {@code 1,200 rows}. */
  public static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String bytes(long bytes) {
    return Sizes.format(bytes);
  }

  /** Returns a time to about three digits. */
  public static String time(long nanos) {
    if (nanos < 1_000_000) {
      return nanos == 0
          ? "0 ms"
          : String.format(Locale.ROOT, "%.2f ms", Math.max(0.01, nanos / 1e6));
    }
    return nanos < 999_500_000 ? digits(nanos / 1e6) + " ms" : digits(nanos / 1e9) + " s";
  }

  /** Returns how many times one number is another, such as {@code 3.5x}. */
  public static String times(long number, long base) {
    double ratio = (double) number / (double) Math.max(base, 1);
    return String.format(Locale.ROOT, ratio < 9.95 ? "%.1fx" : "%,.0fx", ratio);
  }

  public static String percent(long part, long whole) {
    return Math.round(100 * (double) part / (double) Math.max(whole, 1)) + "%";
  }

  /** Cuts text to some characters, with an ellipsis as the last. */
  public static String cut(String text, int most) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most - 1)) + "…";
  }

  private static String digits(double number) {
    return String.format(
        Locale.ROOT, number < 9.995 ? "%.2f" : number < 99.95 ? "%.1f" : "%,.0f", number);
  }
}
