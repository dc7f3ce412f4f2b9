package dev.weir.operators.join;

import dev.weir.memory.Raw;
import dev.weir.operators.join.index.RangeColumn;
import dev.weir.operators.sort.SortWords;
import dev.weir.vectors.rows.RowLayout;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far some rows of one side reach in a join's inequalities: enough to tell that none of them
 * matches any of some others.
 */
final class Extent {
  /**
   * Values that tie on this many words are taken to match, so that a long string takes little heap.
   */
  private static final int MOST_WORDS = 16;

  private final JoinSide side;

  /**
   * For each inequality, the leading words of the value that matches the most; or null while there
   * is no value.
   */
  private final long[] @Nullable [] best;

  private final boolean[] unbounded;
  private boolean isEmpty = true;

  Extent(JoinSide side) {
    this.side = side;
    best = new long[side.heldRanges.size()][];
    unbounded = new boolean[best.length];
  }

  /**
   * Widens the extent to consecutive rows.
   *
   * @param skipped the address of a flag for each row that is to be left out, or 0
   */
  void add(long rows, int count, long skipped) {
    RowLayout layout = side.layout;
    for (int at = 0; at < best.length; at++) {
      RangeColumn operand = side.heldRanges.get(at);
      SortWords words = new SortWords(layout, List.of(operand.order()));
      long first = 0;
      for (int number = 0; number < count; number++) {
        long row = rows + (long) number * layout.width();
        if (skipped == 0 || Raw.getByte(skipped + number) == 0) {
          isEmpty = false;
          unbounded[at] |= operand.isUnbounded(layout, row);
          if (!operand.isNull(layout, row)
              && (first == 0 || words.compare(row, words, first) < 0)) {
            first = row;
          }
        }
      }
      if (first != 0) {
        long[] value = words.leading(first, MOST_WORDS);
        best[at] = best[at] == null || Arrays.compare(value, best[at]) < 0 ? value : best[at];
      }
    }
  }

  /** Returns false only if no row of this extent matches one of an extent of the other side. */
  boolean mayMatch(Extent other) {
    for (int at = 0; at < best.length; at++) {
      if (!unbounded[at]
          && !other.unbounded[at]
          && !areInOrder(best[at], other.best[at], side.heldRanges.get(at).strict())) {
        return false;
      }
    }
    return !isEmpty && !other.isEmpty;
  }

  /**
   * The two sides sort in opposite directions, so one's words are the complements of the other's.
   */
  private static boolean areInOrder(
      long @Nullable [] own, long @Nullable [] other, boolean strict) {
    if (own == null || other == null) {
      return false;
    }
    int shared = Math.min(own.length, other.length);
    for (int at = 0; at < shared; at++) {
      if (own[at] != ~other[at]) {
        return own[at] < ~other[at];
      }
    }
    return !strict || shared == MOST_WORDS;
  }
}
