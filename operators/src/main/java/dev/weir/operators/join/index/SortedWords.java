package dev.weir.operators.join.index;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;

/**
 * Runs of ascending 64-bit words, one after another, with a directory that narrows a binary search
 * to a few words if they are evenly spread. A run's range of values is cut into equal cells, no
 * more than it has words, and the directory has the position at which each begins.
 */
final class SortedWords implements AutoCloseable {
  private final Buffer words;
  private final Buffer directory;

  SortedWords(Reservation reservation) {
    words = new Buffer(reservation);
    directory = new Buffer(reservation);
  }

  /**
   * Returns the address at which to write some words, before calling {@link #index} for each run.
   */
  long start(int count) {
    Raw.putInt(directory.ensure(4L * (count + 1)) + 4L * count, count);
    return words.ensure(8L * count);
  }

  void index(int start, int count) {
    long cells = directory.address() + 4L * start;
    int next = 0;
    for (int at = start; at < start + count; at++) {
      for (int cell = cell(start, count, word(at)); next <= cell; next++) {
        Raw.putInt(cells + 4L * next, at);
      }
    }
    for (; next < count; next++) {
      Raw.putInt(cells + 4L * next, start + count);
    }
  }

  private long word(int position) {
    return Raw.getLong(words.address() + 8L * position);
  }

  private int cell(int start, int count, long word) {
    long least = word(start);
    long greatest = word(start + count - 1);
    int rangeBits = Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
    int cellBits = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(count);
    return (int)
        ((Math.min(Math.max(word, least), greatest) - least) >>> Math.max(0, rangeBits - cellBits));
  }

  /**
   * Finds, for each of some limits, the last word of a run that is no greater. All the searches
   * take each step together and without branching, so that their cache misses overlap.
   *
   * @param starts the address of each run's first position
   * @param lengths the address of each run's length, which is overwritten
   * @param into where to write each position, which is one before the run if it has no such word
   */
  void search(long limits, long starts, long lengths, int count, long into) {
    int longest = 0;
    for (int at = 0; at < count; at++) {
      int from = Raw.getInt(starts + 4L * at);
      int length = Raw.getInt(lengths + 4L * at);
      if (length > 0) {
        long cell =
            directory.address() + 4L * (from + cell(from, length, Raw.getLong(limits + 8L * at)));
        from = Raw.getInt(cell);
        length = Raw.getInt(cell + 4) - from;
      }
      Raw.putInt(into + 4L * at, from - 1);
      Raw.putInt(lengths + 4L * at, length + 1);
      longest |= length;
    }
    for (; longest > 0; longest /= 2) {
      halve(words.address(), limits, into, lengths, count);
    }
  }

  /**
   * Halves the positions that each answer may have. They begin at its cursor, whose own word is
   * never too great.
   */
  private static void halve(long words, long limits, long cursors, long lengths, int count) {
    for (int at = 0; at < count; at++) {
      int cursor = Raw.getInt(cursors + 4L * at);
      int length = Raw.getInt(lengths + 4L * at);
      int half = length >>> 1;
      long word = Raw.getLong(words + 8L * Math.max(0, cursor + half));
      long limit = Raw.getLong(limits + 8L * at);
      long difference = limit - word;
      // All ones if the limit is less than the word, even where the subtraction overflows.
      int tooFar = (int) ((difference ^ ((limit ^ word) & (difference ^ limit))) >> 63);
      Raw.putInt(cursors + 4L * at, cursor + (half & ~tooFar));
      Raw.putInt(lengths + 4L * at, length - half);
    }
  }

  @Override
  public void close() {
    words.close();
    directory.close();
  }
}
