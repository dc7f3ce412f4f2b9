package dev.weir.operators.sort;

import dev.weir.shuffle.Partition;
import java.util.Arrays;
import java.util.List;

/**
 * Rows that all sort after those of the ranges before.
 *
 * @param isUniform whether they all tie, by the words that they were split on
 */
public record Range(Partition rows, boolean isUniform) {
  public static long[] rows(List<Range> ranges) {
    return ranges.stream().mapToLong(range -> range.rows().rows()).toArray();
  }

  public static long totalRows(List<Range> ranges) {
    return Arrays.stream(rows(ranges)).sum();
  }
}
