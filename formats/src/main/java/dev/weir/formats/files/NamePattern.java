package dev.weir.formats.files;

import dev.weir.core.Planning;
import java.nio.file.FileSystem;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One name of a glob, in the syntax of {@link FileSystem#getPathMatcher}. The JDK's matcher
 * backtracks, and takes hours over a dozen stars. This one carries forward all the places in the
 * name that the pattern so far can reach.
 */
final class NamePattern {
  private static final Pattern TOKEN = Pattern.compile("(?s)\\\\.|\\[[^]]*+]|.");

  /** Returns the places in a name that some of a pattern can reach from others. */
  private interface Step {
    BitSet after(BitSet places, int[] name);
  }

  private final FileSystem system;
  private final boolean ignoresCase;
  private final List<Step> steps = new ArrayList<>();

  /** Throws as the JDK does if the glob is not valid. */
  NamePattern(FileSystem system, String glob) {
    var _ = system.getPathMatcher("glob:" + glob);
    this.system = system;
    ignoresCase = system.getPathMatcher("glob:a").matches(system.getPath("A"));
    List<List<Step>> choices = new ArrayList<>();
    for (Matcher tokens = TOKEN.matcher(glob); tokens.find(); ) {
      String token = tokens.group();
      if (token.equals("{") || (token.equals(",") && !choices.isEmpty())) {
        choices.add(new ArrayList<>());
      } else if (token.equals("}") && !choices.isEmpty()) {
        steps.add(anyOf(List.copyOf(choices)));
        choices.clear();
      } else {
        (choices.isEmpty() ? steps : choices.getLast()).add(step(token));
      }
    }
  }

  boolean matches(String name) {
    int[] characters = name.codePoints().toArray();
    BitSet start = new BitSet();
    start.set(0);
    return after(steps, start, characters).get(characters.length);
  }

  private static BitSet after(List<Step> steps, BitSet from, int[] name) {
    BitSet places = from;
    for (int at = 0; at < steps.size() && !places.isEmpty(); at++) {
      Planning.step();
      places = steps.get(at).after(places, name);
    }
    return places;
  }

  private static Step anyOf(List<List<Step>> choices) {
    return (places, name) -> {
      BitSet reached = new BitSet();
      choices.forEach(choice -> reached.or(after(choice, places, name)));
      return reached;
    };
  }

  private Step step(String token) {
    if (token.equals("*")) {
      return (places, name) -> {
        BitSet reached = new BitSet();
        reached.set(places.nextSetBit(0), name.length + 1);
        return reached;
      };
    }
    IntPredicate takes = oneCharacter(token);
    return (places, name) -> {
      BitSet reached = new BitSet();
      for (int at = places.nextSetBit(0);
          at >= 0 && at < name.length;
          at = places.nextSetBit(at + 1)) {
        if (takes.test(name[at])) {
          reached.set(at + 1);
        }
      }
      return reached;
    };
  }

  private IntPredicate oneCharacter(String token) {
    if (token.equals("?")) {
      return _ -> true;
    }
    if (token.startsWith("[")) {
      // Some systems have no path that ends in a space, so a letter follows.
      PathMatcher member = system.getPathMatcher("glob:" + token + "x");
      return character -> member.matches(system.getPath(Character.toString(character) + "x"));
    }
    int wanted = token.codePointBefore(token.length());
    return character ->
        character == wanted
            || (ignoresCase && Character.toLowerCase(character) == Character.toLowerCase(wanted));
  }
}
