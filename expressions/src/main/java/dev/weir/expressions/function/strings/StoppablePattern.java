package dev.weir.expressions.function.strings;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.SqlText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Compiles a regular expression so that its matching can be cancelled. Java's matcher has no hook
 * but the text that it reads, and a pattern such as {@code (|)(|)(|)...} backtracks for ever
 * without reading any. So a pattern with many ways to match nothing gets a probe on each: an empty
 * lookahead, which matches anywhere and asks the text for its length. Ordinary patterns are left as
 * they are.
 */
final class StoppablePattern {
  private static final String PROBE = "(?=)";

  /** Java prepares plain text for searching in quadratic time, unless something comes before it. */
  private static final int LONGEST_PLAIN = 2000;

  /** The steps that a pattern without probes may take at one place in the text, reading nothing. */
  private static final double MOST_BLIND_STEPS = 64;

  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "(?<quoted>\\\\Q.*?(?:\\\\E|\\z))",
              "(?<anchor>[$^]|\\\\(?:b\\{g}|[AbBGzZ]|k<\\w++>))",
              "(?<reference>\\\\[1-9])",
              "\\\\[pPxN]\\{[^}]*+}|\\\\[pPc]?.|\\[\\^?]?",
              "\\(\\?(?<on>[a-zA-Z]*+)(?:-(?<off>[a-zA-Z]*+))?[:)]",
              "(?<lookaround>\\(\\?<?[=!])|\\(\\?>|(?<capture>\\((?:\\?<\\w++>)?)",
              "(?<quantifier>(?:[?*+]|\\{(?<least>\\d++)(?:,\\d*+)?})[?+]?)|."),
          Pattern.DOTALL);

  /** A group that is open, or the whole pattern. */
  private static final class Group {
    final boolean isLookaround;

    /** Whether {@code (?x)} is in force. */
    boolean comments;

    int alternativeStart;

    /** Whether the alternative can match nothing, as far as the atom before its last. */
    boolean mayBeEmpty = true;

    int emptyAlternatives;

    Group(int start, boolean isLookaround, boolean comments) {
      alternativeStart = start;
      this.isLookaround = isLookaround;
      this.comments = comments;
    }
  }

  /** What a quantifier would apply to. */
  private enum Atom {
    NONE,
    READING,
    ANCHOR,
    EMPTY_GROUP
  }

  private final String pattern;
  private final Map<Integer, String> insertions = new TreeMap<>();
  private final Deque<Group> outer = new ArrayDeque<>();
  private Group group = new Group(0, false, false);
  private Atom last = Atom.NONE;
  private int lastStart;
  private int lastEnd;
  private int captures;
  private double blindSteps = 1;

  StoppablePattern(String pattern) {
    this.pattern = pattern;
    Matcher token = TOKEN.matcher(pattern);
    int classDepth = 0;
    for (int at = 0; at < pattern.length() && token.find(at); ) {
      char first = pattern.charAt(at);
      if (group.comments && (first == '#' || " \t\n\013\f\r".indexOf(first) >= 0)) {
        at = first == '#' ? lineEnd(at) : at + 1;
      } else if (classDepth > 0) {
        classDepth += first == '[' ? 1 : first == ']' ? -1 : 0;
        at = first == '[' || first == '\\' ? token.end() : at + 1;
      } else {
        classDepth = first == '[' ? 1 : 0;
        at = take(token, first);
      }
    }
  }

  /** Returns a matcher of the pattern, or throws as {@link Pattern#compile} does. */
  static Matcher matcher(String pattern) {
    boolean isLong = pattern.length() > LONGEST_PLAIN && "*+?{".indexOf(pattern.charAt(0)) < 0;
    Pattern compiled = Pattern.compile(isLong ? PROBE + pattern : pattern);
    StoppablePattern analysed = new StoppablePattern(pattern);
    // Only with transparent bounds does a lookahead ask for the length.
    return (analysed.blindSteps > MOST_BLIND_STEPS ? analysed.withProbes() : compiled)
        .matcher("")
        .useTransparentBounds(true);
  }

  /** Returns a pattern's text for a message, without its probes. */
  static String written(Pattern compiled) {
    return compiled.pattern().replace(PROBE, "");
  }

  Pattern withProbes() {
    StringBuilder probed = new StringBuilder(PROBE);
    int copied = 0;
    for (Map.Entry<Integer, String> insertion : insertions.entrySet()) {
      probed.append(pattern, copied, insertion.getKey()).append(insertion.getValue());
      copied = insertion.getKey();
    }
    try {
      return Pattern.compile(probed.append(pattern, copied, pattern.length()).toString());
    } catch (PatternSyntaxException e) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "'" + SqlText.shorten(pattern) + "' has too many ways to match nothing.",
          e);
    }
  }

  private int lineEnd(int from) {
    int at = from;
    while (at < pattern.length() && "\n\r\u0085\u2028\u2029".indexOf(pattern.charAt(at)) < 0) {
      at++;
    }
    return at;
  }

  /** Takes a token outside any character class, and returns where the next starts. */
  private int take(Matcher token, char first) {
    if (token.group("quantifier") != null) {
      String least = Objects.requireNonNullElse(token.group("least"), first == '+' ? "1" : "0");
      repeat(token.start(), Double.parseDouble(least));
      return token.end();
    }
    if (token.group("quoted") != null && token.group().matches("\\\\Q(\\\\E)?")) {
      return token.end();
    }
    group.mayBeEmpty &= last != Atom.READING;
    last = Atom.NONE;
    lastStart = token.start();
    lastEnd = token.group("reference") != null ? referenceEnd(token.start()) : token.end();
    if (first == '(') {
      open(token);
    } else if (first == '|') {
      endAlternative();
    } else if (first == ')' && !outer.isEmpty()) {
      endAlternative();
      last = group.emptyAlternatives > 0 ? Atom.EMPTY_GROUP : Atom.READING;
      blindSteps = blindSteps * Math.max(1, group.emptyAlternatives) + (group.isLookaround ? 1 : 0);
      group = outer.pop();
    } else if (token.group("anchor") != null || token.group("reference") != null) {
      last = Atom.ANCHOR;
      blindSteps++;
    } else {
      last = Atom.READING;
    }
    return lastEnd;
  }

  /** As in Java, a back reference takes digits for as long as they name a group that has begun. */
  private int referenceEnd(int start) {
    int end = start + 2;
    while (end < pattern.length()
        && pattern.charAt(end) >= '0'
        && pattern.charAt(end) <= '9'
        && Integer.parseInt(pattern, start + 1, end + 1, 10) <= captures) {
      end++;
    }
    return end;
  }

  private void open(Matcher token) {
    captures += token.group("capture") != null ? 1 : 0;
    if (!token.group().endsWith(")")) {
      outer.push(group);
      group = new Group(token.end(), token.group("lookaround") != null, group.comments);
    }
    group.comments |= Objects.toString(token.group("on"), "").contains("x");
    group.comments &= !Objects.toString(token.group("off"), "").contains("x");
  }

  private void endAlternative() {
    if (!outer.isEmpty() && (group.mayBeEmpty || group.isLookaround)) {
      group.emptyAlternatives++;
      insertions.merge(group.alternativeStart, PROBE, (later, probe) -> probe + later);
    }
    group.alternativeStart = lastEnd;
    group.mayBeEmpty = true;
  }

  private void repeat(int at, double least) {
    switch (last) {
      case READING -> group.mayBeEmpty &= least == 0;
      case ANCHOR -> {
        insertions.merge(lastStart, "(?:" + PROBE, String::concat);
        insertions.merge(lastEnd, ")", String::concat);
      }
      // Java takes a count with nothing before it for a repetition of the empty text.
      case NONE -> insertions.merge(at, PROBE, String::concat);
      case EMPTY_GROUP -> {}
    }
    blindSteps *= last == Atom.READING ? 1 : least + 2;
    last = Atom.NONE;
  }
}
