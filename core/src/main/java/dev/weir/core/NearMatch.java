package dev.weir.core;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the name that a user probably meant. */
public final class NearMatch {
  private static final int LISTED = 12;
  private static final int LONGEST_COMPARED = 128;

  private NearMatch() {}

  /** Returns the nearest choice, if it is near enough for the name to be a slip for it. */
  public static Optional<String> find(String name, Collection<String> choices) {
    String best = null;
    int bestDistance = Math.max(2, name.length() / 3) + 1;
    for (String choice : choices) {
      int distance = distance(comparable(name), comparable(choice));
      if (distance < bestDistance && distance < Math.max(name.length(), choice.length())) {
        best = choice;
        bestDistance = distance;
      }
    }
    return Optional.ofNullable(best);
  }

  /** Returns a sentence to append to an error: the near match, or else the first few choices. */
  public static String suggest(String name, Collection<String> choices) {
    Optional<String> best = find(name, choices);
    if (best.isPresent()) {
      return " Did you mean `" + best.get() + "`?";
    }
    if (choices.isEmpty()) {
      return "";
    }
    String end = choices.size() > LISTED ? "` and " + (choices.size() - LISTED) + " more." : "`.";
    return choices.stream().limit(LISTED).collect(Collectors.joining("`, `", " There are `", end));
  }

  private static String comparable(String name) {
    return name.substring(0, Math.min(name.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
  }

  private static int distance(String left, String right) {
    int[] row = IntStream.rangeClosed(0, right.length()).toArray();
    for (int i = 0; i < left.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < right.length(); j++) {
        int replace = diagonal + (left.charAt(i) == right.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replace, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[right.length()];
  }
}
