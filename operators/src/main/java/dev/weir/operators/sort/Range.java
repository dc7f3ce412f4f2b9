package dev.weir.operators.sort;

import dev.weir.shuffle.Partition;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that all sort after those of the ranges before.
 *
 * @param isUniform whether they all tie: on the partition keys of a window, if the range has whole
 *     window partitions, and otherwise on all keys
 * @param hotPartition the window partition that it is only a part of, or null
 */
public record Range(Partition rows, boolean isUniform, @Nullable HotPartition hotPartition) {
  /**
   * Stands for a window partition that is cut into consecutive ranges. Only its identity matters.
   */
  public static final class HotPartition {}

  public Range(Partition rows, boolean isUniform) {
    this(rows, isUniform, null);
  }

  public static long[] rows(List<Range> ranges) {
    return ranges.stream().mapToLong(range -> range.rows().rows()).toArray();
  }

  public static long totalRows(List<Range> ranges) {
    return Arrays.stream(rows(ranges)).sum();
  }
}
