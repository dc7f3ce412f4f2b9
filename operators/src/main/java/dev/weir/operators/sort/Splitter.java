package dev.weir.operators.sort;

import dev.weir.operators.Fanout;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Decides whether rows can be sorted as one block, and how to split them if not.
 *
 * @param blockBytes the most that a block and its sorting may take
 * @param driverBytes the most that splitting may take
 */
public record Splitter(
    SortWords words, long blockBytes, long driverBytes, OperatorContext context) {
  /** Bounds, and the partitions that wait for the rows between them. */
  public record Plan(SortRanges ranges, PartitionedRows rows, int pageBytes) {
    public RowPartitioner partitioner(Workspace workspace) {
      return new RangePartitioner(ranges, rows, pageBytes, workspace);
    }

    /** Frees the sample once all rows are distributed, and returns the ranges that have any. */
    public List<Range> finish() {
      ranges.close();
      return IntStream.range(0, rows.count())
          .mapToObj(number -> ranges.range(number, rows.partition(number)))
          .filter(range -> range.rows().rows() > 0)
          .toList();
    }
  }

  private static long sortBytes(Partition partition) {
    return partition.bytes() + partition.rows() * RowSorter.BYTES_PER_ROW;
  }

  public boolean fits(Partition partition) {
    long room = Math.min(blockBytes, MemoryGrant.FOR_TABLE);
    return partition.rows() <= 1
        || (partition.rows() <= context.tableRows() && sortBytes(partition) <= room);
  }

  /** Plans a split of this many rows that are like those of a partition. */
  Plan plan(Partition like, long rows, int leastRanges, SortRanges.Cuts cuts, Workspace workspace) {
    long wanted =
        Fanout.wanted(rows, (double) sortBytes(like) / like.rows() * rows, blockBytes, context);
    return plan(like, Math.max(leastRanges, wanted), cuts, workspace);
  }

  /** Plans a split of a partition into about this many ranges, or as many as memory allows. */
  public Plan plan(Partition rows, long wanted, Workspace workspace) {
    return plan(rows, wanted, SortRanges.Cuts.ANYWHERE, workspace);
  }

  private Plan plan(Partition like, long wanted, SortRanges.Cuts cuts, Workspace workspace) {
    Fanout fanout = Fanout.of(wanted, driverBytes / 8 * 7);
    SortRanges ranges =
        new SortRanges(words, cuts, like, fanout.partitions(), driverBytes / 8, workspace);
    return new Plan(ranges, context.partitions(words.layout, ranges.count()), fanout.pageBytes());
  }
}
