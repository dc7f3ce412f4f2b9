package dev.weir.tables.index;

import dev.weir.memory.Raw;
import dev.weir.vectors.Vector;

/**
 * The bytes of a node of an {@link IndexTree}. Each method takes a node's address.
 *
 * <pre>
 * the version that made it (8) | its handle (4) | entries (2) | its size in words (2)
 * | the word at which each entry starts (2 each) | free room | the entries, from last to first
 * </pre>
 *
 * An entry of a leaf is the words of a key and then a row's id. One of an inner node is the least
 * key under a child, which is not read for the first child, and then the child's address.
 */
final class IndexNode {
  /** The usual size. A node is larger only if it would not hold a few of its keys. */
  static final int BYTES = 1024;

  private static final int HANDLE = 8;
  private static final int COUNT = 12;
  private static final int STARTS = 16;
  private static final int CACHE_LINE = 64;

  /** How many entries of two words the usual node holds. */
  static final int MOST_PAIRS = (BYTES - STARTS) / (2 + 16);

  private IndexNode() {}

  static void format(long node, int handle, int bytes) {
    Raw.putInt(node + HANDLE, handle);
    setCount(node, 0);
    setStart(node, -1, bytes / Long.BYTES);
  }

  static long born(long node) {
    return Raw.getLong(node);
  }

  static void setBorn(long node, long version) {
    Raw.putLong(node, version);
  }

  static int handle(long node) {
    return Raw.getInt(node + HANDLE);
  }

  static int count(long node) {
    return Raw.getShort(node + COUNT);
  }

  static void setCount(long node, int count) {
    Raw.putShort(node + COUNT, (short) count);
  }

  static int capacity(long node) {
    return Long.BYTES * start(node, -1);
  }

  /** The node's size stands where the start of an entry before the first would. */
  private static int start(long node, int entry) {
    return Raw.getShort(node + STARTS + 2L * entry);
  }

  private static void setStart(long node, int entry, int word) {
    Raw.putShort(node + STARTS + 2L * entry, (short) word);
  }

  static long entry(long node, int entry) {
    return node + 8L * start(node, entry);
  }

  static int words(long node, int entry) {
    return start(node, entry - 1) - start(node, entry);
  }

  /** Returns an entry's last word. */
  static long value(long node, int entry) {
    return Raw.getLong(entry(node, entry - 1) - 8);
  }

  static void setValue(long node, int entry, long value) {
    Raw.putLong(entry(node, entry - 1) - 8, value);
  }

  /** Returns the bytes of a node with just the entries from one on. */
  static int bytesFrom(long node, int from) {
    int count = count(node);
    return STARTS + 2 * (count - from) + 8 * (start(node, from - 1) - start(node, count - 1));
  }

  static int entryBytes(int words) {
    return 2 + 8 * words;
  }

  static boolean fits(long node, int words) {
    int count = count(node);
    return STARTS + 2 * count + entryBytes(words) <= 8 * start(node, count - 1);
  }

  /** Compares the start of an entry with some words. */
  static int compare(long node, int entry, long[] words, int length) {
    long address = entry(node, entry);
    for (int at = 0; at < length; at++) {
      long word = Raw.getLong(address + 8L * at);
      if (word != words[at]) {
        return word < words[at] ? -1 : 1;
      }
    }
    return 0;
  }

  /**
   * Returns the first entry from one on that is not below some words.
   *
   * @param after whether an entry that starts with those words counts as below them
   */
  static int rank(long node, int from, long[] words, int length, boolean after) {
    return rank(node, from, count(node), words, length, after);
  }

  /** Is like the other, among the entries before some. */
  static int rank(long node, int from, int to, long[] words, int length, boolean after) {
    int low = from;
    int below = after ? 1 : 0;
    for (int high = to; low < high; ) {
      int middle = (low + high) >>> 1;
      if (compare(node, middle, words, length) < below) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Reads a byte of each cache line, so that memory sends them all at once and a search does not
   * wait for one after another. The caller keeps the result, or the JIT would drop the reads.
   */
  static int prefetch(long node) {
    int sum = 0;
    for (int at = 0; at < BYTES; at += CACHE_LINE) {
      sum += Raw.getByte(node + at);
    }
    return sum;
  }

  /** Makes room for an entry that fits, and returns its address. */
  private static long open(long node, int place, int words) {
    int count = count(node);
    if (place < count) {
      long last = entry(node, count - 1);
      Raw.copy(last, last - 8L * words, entry(node, place - 1) - last);
    }
    for (int at = count; at >= place; at--) {
      setStart(node, at, start(node, at - 1) - words);
    }
    setCount(node, count + 1);
    return entry(node, place);
  }

  static void insert(long node, int place, long[] words, int length) {
    long address = open(node, place, length);
    for (int at = 0; at < length; at++) {
      Raw.putLong(address + 8L * at, words[at]);
    }
  }

  /**
   * Adds entries of one integer and an id to a leaf that has some, as {@link TreeEditor#append}
   * describes.
   */
  static int append(long leaf, Vector keys, long ids, int from, long leastId, boolean unique) {
    int count = count(leaf);
    int start = start(leaf, count - 1);
    long lastKey = Raw.getLong(leaf + 8L * start);
    long lastId = value(leaf, count - 1);
    long values = keys.values();
    int width = keys.width();
    int end = Math.min(keys.size(), from + (8 * start - STARTS - 2 * count) / entryBytes(2));
    int row = from;
    for (; row < end; row++) {
      long key = Raw.get(values + (long) row * width, width);
      long id = Raw.getLong(ids + 8L * row);
      // The least integer takes two words.
      if (id < leastId
          || (key <= lastKey
              && (unique || key < lastKey || id <= lastId || key == Long.MIN_VALUE))) {
        break;
      }
      start -= 2;
      setStart(leaf, count++, start);
      Raw.putLong(leaf + 8L * start, key);
      Raw.putLong(leaf + 8L * start + 8, id);
      lastKey = key;
      lastId = id;
    }
    setCount(leaf, count);
    return row;
  }

  /** Copies a node's entries from one on into another, where the first gets some place. */
  static void copyEntries(long node, int from, long into, int place) {
    for (int at = from; at < count(node); at++) {
      long source = entry(node, at);
      int words = words(node, at);
      long address = open(into, place + at - from, words);
      for (long offset = 0; offset < 8L * words; offset += 8) {
        Raw.putLong(address + offset, Raw.getLong(source + offset));
      }
    }
  }

  /** Makes a node of the same size a copy of another, but for its version and handle. */
  static void copy(long node, long into) {
    Raw.copy(node + COUNT, into + COUNT, capacity(node) - COUNT);
  }

  static void remove(long node, int place) {
    int count = count(node);
    int words = words(node, place);
    long last = entry(node, count - 1);
    Raw.copy(last, last + 8L * words, entry(node, place) - last);
    for (int at = place; at < count - 1; at++) {
      setStart(node, at, start(node, at + 1) + words);
    }
    setCount(node, count - 1);
  }

  /**
   * Returns how far through a child a key would be if keys were spread evenly, from 0 to 1, or -1
   * if the node does not tell.
   */
  static double shareOfChild(long node, int place, IndexKey key) {
    if (place == 0 || place + 1 == count(node) || key.length == 0) {
      return -1;
    }
    double least = (double) Raw.getLong(entry(node, place));
    double span = (double) Raw.getLong(entry(node, place + 1)) - least;
    return span > 0 ? Math.min(1, ((double) key.words[0] - least) / span) : -1;
  }

  /**
   * Is like {@link #prefetch} for the header and the entries about some share of the way through,
   * if the node is full of short ones.
   */
  static int prefetchNear(long node, double share) {
    int header = 2 * CACHE_LINE;
    long guess =
        node
            + Math.clamp(
                BYTES - (int) (share * (BYTES - header)) - 8, header, BYTES - CACHE_LINE - 8);
    return Raw.getByte(node)
        + Raw.getByte(node + CACHE_LINE)
        + Raw.getByte(guess)
        + Raw.getByte(guess - CACHE_LINE)
        + Raw.getByte(guess + CACHE_LINE);
  }

  /**
   * Gives an empty node of the usual size some entries of two words, to be filled at {@link #pair}.
   */
  static void openPairs(long node, int count) {
    for (int at = 0; at < count; at++) {
      setStart(node, at, BYTES / Long.BYTES - 2 * (at + 1));
    }
    setCount(node, count);
  }

  /** Returns the address of an entry in a node of the usual size, if all have two words. */
  static long pair(long node, int entry) {
    return node + BYTES - 16L * (entry + 1);
  }
}
