package dev.weir.planner.syntax;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The pattern of a SHOW statement, in which {@code *} is any text and {@code |} parts alternatives.
 * Case does not matter.
 */
public record ShowPattern(String text) {
  public boolean matches(String name) {
    return Stream.of(text.toLowerCase(Locale.ROOT).split("\\|", -1))
        .anyMatch(
            one -> matches(List.of(one.strip().split("\\*", -1)), name.toLowerCase(Locale.ROOT)));
  }

  /** Finds each part at its first place, which unlike a regular expression never backtracks. */
  private static boolean matches(List<String> parts, String name) {
    if (parts.size() == 1) {
      return name.equals(parts.getFirst());
    }
    int end = name.startsWith(parts.getFirst()) ? parts.getFirst().length() : -1;
    for (int at = 1; at < parts.size() - 1 && end >= 0; at++) {
      int found = name.indexOf(parts.get(at), end);
      end = found < 0 ? -1 : found + parts.get(at).length();
    }
    return end >= 0 && name.substring(end).endsWith(parts.getLast());
  }
}
