package dev.weir.operators.sort;

import dev.weir.memory.Raw;
import java.util.Arrays;

/**
 * Ascending range bounds, as {@link SortWords}. A lookup table finds a word's range in one step if
 * the bounds are evenly spread.
 */
final class RangeBounds {
  private static final int CELLS_PER_BOUND = 16;

  private final int count;

  /**
   * The bounds with their signs flipped, to compare unsigned, and then room for a search to
   * overrun.
   */
  private final long[] padded;

  /** The first step of a binary search that can pass all the bounds in the fullest cell. */
  private final int firstStep;

  private final long low;
  private final long high;
  private final int shift;

  /** For each cell, how many bounds lie in the cells before it. */
  private final char[] before;

  RangeBounds(long[] bounds) {
    count = bounds.length;
    // The words for null lie at the far ends, and would crowd all others into one cell.
    long[] inner =
        Arrays.stream(bounds).filter(b -> b > Long.MIN_VALUE + 1 && b < Long.MAX_VALUE).toArray();
    low = inner.length == 0 ? 0 : inner[0];
    high = inner.length == 0 ? 0 : inner[inner.length - 1];
    int cellBits = Integer.SIZE - Integer.numberOfLeadingZeros(CELLS_PER_BOUND * bounds.length);
    shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(high - low) - cellBits);
    before = new char[cell(high) + 2];
    for (long bound : bounds) {
      before[cell(bound) + 1]++;
    }
    int fullest = 0;
    for (int cell = 1; cell < before.length; cell++) {
      fullest = Math.max(fullest, before[cell]);
      before[cell] = (char) (before[cell] + before[cell - 1]);
    }
    firstStep = Integer.highestOneBit(fullest);
    padded = new long[count + 2 * firstStep];
    Arrays.setAll(padded, at -> at < count ? bounds[at] ^ Long.MIN_VALUE : -1);
  }

  private int cell(long word) {
    return (int) ((Math.min(high, Math.max(low, word)) - low) >>> shift);
  }

  /**
   * Writes how many bounds are at or below each word, as 32-bit integers. The words of strings
   * crowd into few cells. So the search within a cell has no branch to mispredict, and takes each
   * step for all the words at once, which lets their loads overlap.
   *
   * @param scratch room for a 32-bit integer for each word, to list those whose cell has bounds
   */
  void rank(long words, int size, long ranks, long scratch) {
    int open = 0;
    for (int at = 0; at < size; at++) {
      int cell = cell(Raw.getLong(words + 8L * at));
      Raw.putInt(ranks + 4L * at, before[cell]);
      Raw.putInt(scratch + 4L * open, at);
      open += (before[cell] - before[cell + 1]) >>> 31;
    }
    for (int step = firstStep; step > 0; step >>= 1) {
      advance(words, scratch, open, ranks, step);
    }
  }

  /** Adds a step to the rank of each listed word that is not below the bound that far on. */
  private void advance(long words, long list, int size, long ranks, int step) {
    for (int listed = 0; listed < size; listed++) {
      long at = Raw.getInt(list + 4L * listed);
      int rank = Raw.getInt(ranks + 4 * at);
      long word = Raw.getLong(words + 8 * at) ^ Long.MIN_VALUE;
      int below = Long.compareUnsigned(word, padded[rank + step - 1]) >> 31;
      // The greatest word passes the padding too.
      Raw.putInt(ranks + 4 * at, Math.min(count, rank + (step & ~below)));
    }
  }
}
