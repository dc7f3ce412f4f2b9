package dev.weir.formats.json;

import dev.weir.formats.output.Bytes;
import dev.weir.memory.Raw;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path of {@code get_json_object}, and how Spark writes what it finds. */
public record JsonPath(List<Step> steps) {
  private static final Pattern STEP =
      Pattern.compile("(?:\\[(\\*|\\d{1,18})]|\\.\\*|\\['\\*']|\\.([^.\\[]+)|\\['([^'?]+)'])");

  /** A name; or with none an index, or {@link #EVERY} one. */
  public record Step(@Nullable String name, long index) {
    static final long EVERY = -1;

    boolean isEvery() {
      return name == null && index == EVERY;
    }
  }

  /** How a value that has been reached is written. */
  private enum Style {
    /** A string loses its quotes. */
    BARE,
    QUOTED,
    /** An array gives its elements. */
    FLAT
  }

  /**
   * Returns nothing for a path that can find nothing, since it is malformed or has a wildcard for a
   * name.
   */
  public static Optional<JsonPath> parse(String text) {
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(text);
    int end = 1;
    for (;
        text.startsWith("$") && end < text.length() && step.region(end, text.length()).lookingAt();
        end = step.end()) {
      String name = step.group(2) != null ? step.group(2) : step.group(3);
      if (name == null && step.group(1) == null) {
        return Optional.empty();
      }
      steps.add(
          new Step(
              name,
              name != null || step.group(1).equals("*")
                  ? Step.EVERY
                  : Long.parseLong(step.group(1))));
    }
    return text.startsWith("$") && end == text.length()
        ? Optional.of(new JsonPath(steps))
        : Optional.empty();
  }

  private boolean isEvery(int step) {
    return step < steps.size() && steps.get(step).isEvery();
  }

  /** Returns how many first steps lead to one value, and leave how it is written unchanged. */
  int directSteps() {
    int count = 0;
    while (count < steps.size()
        && !isEvery(count)
        && (steps.get(count).name != null || !isEvery(count + 1))) {
      count++;
    }
    return count;
  }

  /**
   * Moves past a value, writes what the steps from one on find in it, and returns whether that is
   * anything.
   */
  boolean follow(JsonCursor in, int step, Bytes out) {
    return follow(in, step, Style.BARE, out);
  }

  private boolean follow(JsonCursor in, int step, Style style, Bytes out) {
    int first = in.peek();
    if (step == steps.size()) {
      return write(in, first, style, out);
    }
    Step next = steps.get(step);
    if (first != (next.name == null ? '[' : '{')) {
      in.skip();
      return false;
    }
    if (next.isEvery()) {
      return followEvery(in, step, style, out);
    }
    boolean found = false;
    long index = 0;
    for (boolean more = in.enter((char) (first + 2)); more; more = in.more((char) (first + 2))) {
      if (next.name != null) {
        in.name();
      }
      if (!found
          && (next.name == null
              ? index++ == next.index
              : in.shown().equals(next.name) && in.peek() != 'n')) {
        found =
            follow(
                in, step + 1, next.name == null && isEvery(step + 1) ? Style.QUOTED : style, out);
      } else {
        in.skip();
      }
    }
    return found;
  }

  /**
   * One match is written alone, unless it is within another wildcard. Two wildcards in a row
   * flatten.
   */
  private boolean followEvery(JsonCursor in, int step, Style style, Bytes out) {
    boolean flattens = isEvery(step + 1);
    long before = out.size();
    separate(out);
    long start = out.size();
    out.add('[');
    int matches = 0;
    for (boolean more = in.enter(']'); more; more = in.more(']')) {
      matches +=
          follow(
                  in,
                  step + (flattens ? 2 : 1),
                  flattens || style == Style.FLAT ? Style.FLAT : Style.QUOTED,
                  out)
              ? 1
              : 0;
    }
    if (flattens || style == Style.QUOTED || matches > 1) {
      out.add(']');
    } else {
      Raw.copy(out.address() + start + 1, out.address() + start, out.size() - start - 1);
      out.endAt(out.address() + (matches == 0 ? before : out.size() - 1));
    }
    return matches > 0;
  }

  private boolean write(JsonCursor in, int first, Style style, Bytes out) {
    if (style == Style.BARE && in.isString(first)) {
      in.string();
      out.add(in.text, in.length);
    } else if (style == Style.FLAT && first == '[') {
      boolean found = false;
      for (boolean more = in.enter(']'); more; more = in.more(']')) {
        found |= write(in, in.peek(), style, out);
      }
      return found;
    } else {
      separate(out);
      in.copy(out, false);
    }
    return true;
  }

  private static void separate(Bytes out) {
    if (out.size() > 0 && Raw.getByte(out.address() + out.size() - 1) != '[') {
      out.add(',');
    }
  }
}
