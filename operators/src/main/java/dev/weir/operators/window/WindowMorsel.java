package dev.weir.operators.window;

import dev.weir.operators.sort.Range;
import dev.weir.operators.sort.SortedPages;
import dev.weir.shuffle.Partition;

/** What one driver evaluates at a time. */
sealed interface WindowMorsel {
  default long rows() {
    return switch (this) {
      case Unsorted(Range range) -> range.rows().rows();
      case Stretch stretch -> stretch.unsorted().rows();
      case Share share -> share.end() - share.start();
    };
  }

  /**
   * How many of a partition's rows sort before those in hand, and how many after. None ties with a
   * row in hand.
   *
   * @param groupsBefore how many groups of peers the rows before make, if a call needs that
   */
  record Margins(long before, long after, long groupsBefore) {
    static final Margins NONE = new Margins(0, 0, 0);

    /** Returns the margins of the first few of some rows that have these margins. */
    Margins ofFirst(long few, long rows) {
      return new Margins(before, after + rows - few, groupsBefore);
    }

    /** Returns the margins of the rest, after a few rows that make some groups of peers. */
    Margins skipping(long few, long groups) {
      return new Margins(before + few, after, groupsBefore + groups);
    }
  }

  /** Whole partitions, still to be sorted. */
  record Unsorted(Range range) implements WindowMorsel {}

  /**
   * One range of a hot partition, still to be sorted, for calls that need only each row's position.
   */
  record Stretch(Partition unsorted, Margins margins) implements WindowMorsel {}

  /** Some of a hot partition's rows that are in order already, and that several drivers read. */
  record Share(SortedPages sorted, Margins margins, long start, long end) implements WindowMorsel {}
}
