package dev.weir.operators.join.index;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.operators.parallel.MorselLoop;

/**
 * A sequence of 64-bit words, under a tree in which each node has the least of its eight children.
 * It finds the nearest word that is small enough in logarithmic time, however many lie between.
 *
 * <p>Threads may search and remove at once. A word only ever grows, so a race can leave a node too
 * small, which costs a search some steps, but never too large.
 */
final class MinTree implements AutoCloseable {
  /** What a removed word becomes. No search may ask for it. */
  static final long ABSENT = Long.MAX_VALUE;

  private static final int FANOUT = 8;

  /** Enough for any number of words that an int can count. */
  private static final int MOST_LEVELS = 12;

  private final Buffer buffer;

  /** The address of each level, from the words up. Each is padded to whole nodes. */
  private final long[] levels = new long[MOST_LEVELS];

  private final int[] sizes = new int[MOST_LEVELS];
  private int height;

  MinTree(Reservation reservation) {
    buffer = new Buffer(reservation);
  }

  /** Returns the address at which to write some words, before calling {@link #build}. */
  long start(int words) {
    long bytes = 0;
    height = 0;
    for (int size = words;
        height == 0 || sizes[height - 1] > 1;
        size = Math.ceilDiv(size, FANOUT)) {
      levels[height] = bytes;
      sizes[height++] = size;
      bytes += 8L * FANOUT * Math.ceilDiv(size, FANOUT);
    }
    long address = buffer.ensure(bytes);
    for (int level = 0; level < height; level++) {
      levels[level] += address;
      for (long at = sizes[level]; at % FANOUT != 0; at++) {
        Raw.putLong(levels[level] + 8 * at, ABSENT);
      }
    }
    return words();
  }

  void build(MorselLoop loop) {
    for (int above = 1; above < height; above++) {
      int level = above;
      loop.forRanges(
          sizes[level],
          (start, count) -> {
            for (int node = start; node < start + count; node++) {
              update(level, node);
            }
          });
    }
  }

  private void update(int level, int node) {
    long children = levels[level - 1] + 8L * FANOUT * node;
    long least = ABSENT;
    for (int child = 0; child < FANOUT; child++) {
      least = Math.min(least, Raw.getLong(children + 8L * child));
    }
    Raw.putLong(levels[level] + 8L * node, least);
  }

  /** Returns the address of the words. */
  long words() {
    return levels[0];
  }

  /** Returns the last position, up to and including one, whose word is at most a limit; or -1. */
  int lastAtMost(int position, long limit) {
    int level = 0;
    for (int at = position; at >= 0; ) {
      if (Raw.getLong(levels[level] + 8L * at) <= limit) {
        if (level == 0) {
          return at;
        }
        level--;
        at = at * FANOUT + FANOUT - 1;
      } else if (at % FANOUT != 0) {
        at--;
      } else {
        level++;
        at = at / FANOUT - 1;
      }
    }
    return -1;
  }

  void remove(int position) {
    Raw.putLong(words() + 8L * position, ABSENT);
    for (int level = 1, node = position / FANOUT; level < height; level++, node /= FANOUT) {
      update(level, node);
    }
  }

  @Override
  public void close() {
    buffer.close();
  }
}
