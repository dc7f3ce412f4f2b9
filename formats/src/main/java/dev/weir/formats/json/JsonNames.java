package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.expressions.kernel.Utf8;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Finds the names of an object among some known ones, for one thread. Objects mostly have their
 * names in one order, so it first compares the text with the name that came next last time.
 */
public final class JsonNames {
  public static final int NONE = -1;

  /** Each name as words, padded with zeros. */
  private final long[][] names;

  private final int[] lengths;

  private final SpelledName[] spelled;

  /** For no name and then for each, the one that followed it. */
  private final int[] successors;

  /** Open addressing. A slot is 0, or a position plus one. */
  private final int[] slots;

  /** Of names that repeat, the last is found. */
  public JsonNames(List<String> known) {
    names = known.stream().map(name -> words(name.getBytes(UTF_8))).toArray(long[][]::new);
    lengths = known.stream().mapToInt(name -> name.getBytes(UTF_8).length).toArray();
    spelled = known.stream().map(SpelledName::of).toArray(SpelledName[]::new);
    successors = new int[known.size() + 1];
    Arrays.fill(successors, NONE);
    slots = new int[Integer.highestOneBit(4 * known.size() + 4)];
    Set<String> seen = new HashSet<>();
    for (int at = known.size() - 1; at >= 0; at--) {
      String name = known.get(at);

      int slot = slot(LongStream.of(names[at]).reduce(0, JsonNames::mix));
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = seen.add(name) ? at + 1 : 0;
    }
  }

  static long[] words(byte[] bytes) {
    long[] words = new long[Math.ceilDiv(bytes.length, Long.BYTES)];
    ByteBuffer.wrap(Arrays.copyOf(bytes, Long.BYTES * words.length))
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(words);
    return words;
  }

  private static long mix(long hash, long word) {
    return (Long.rotateLeft(hash, 29) ^ word) * 0x9E3779B97F4A7C15L;
  }

  private int slot(long hash) {
    return (int) (hash >>> 40) & (slots.length - 1);
  }

  /**
   * Reads a name and its colon, given the last known one in its object, and returns its position or
   * {@link #NONE}.
   */
  public int read(JsonCursor in, int previous) {
    int guess = after(previous);
    if (guess != NONE && in.peek() == '"' && spelled[guess].isAt(in.at)) {
      in.at += spelled[guess].length();
      in.nameBytes += spelled[guess].length();
      return guess;
    }
    return readOther(in, previous);
  }

  /** Returns the name that followed one last time, or {@link #NONE}. */
  int after(int previous) {
    return successors[previous + 1];
  }

  SpelledName spelled(int name) {
    return spelled[name];
  }

  private int readOther(JsonCursor in, int previous) {
    in.name();
    int found = find(in.text, in.length);
    if (found != NONE) {
      successors[previous + 1] = found;
    }
    return found;
  }

  private int find(long text, int length) {
    long hash = 0;
    for (int at = 0; at < length; at += Long.BYTES) {
      hash = mix(hash, Utf8.word(text + at, text + length));
    }
    for (int slot = slot(hash); slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int position = slots[slot] - 1;
      boolean same = lengths[position] == length;
      for (int at = 0; same && at < length; at += Long.BYTES) {
        same = Utf8.word(text + at, text + length) == names[position][at / Long.BYTES];
      }
      if (same) {
        return position;
      }
    }
    return NONE;
  }
}
