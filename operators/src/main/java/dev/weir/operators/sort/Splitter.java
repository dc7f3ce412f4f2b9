package dev.weir.operators.sort;

import dev.weir.operators.Allowance;
import dev.weir.operators.Fanout;
import dev.weir.operators.OperatorContext;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowDealer;
import dev.weir.vectors.Workspace;
import java.util.function.IntPredicate;

/**
 * Decides whether rows can be sorted as one block in a lane's memory, and how to split them if not.
 */
record Splitter(SortWords words, long laneBytes, OperatorContext context) {
  /** Rows in ranges, and which of those hold only equal rows. */
  record Split(PartitionedRows rows, IntPredicate isUniform) {}

  /** Ranges, and the partitions that wait for their rows. */
  record Plan(Ranges ranges, PartitionedRows rows, int pageBytes) {
    RowDealer dealer(Workspace workspace) {
      return new RangeDealer(ranges, rows, pageBytes, workspace);
    }

    /** Frees the sample, once all rows are dealt. */
    Split split() {
      ranges.close();
      return new Split(rows, ranges::isUniform);
    }
  }

  private static long sortBytes(Partition partition) {
    return partition.bytes() + partition.rows() * RowSorter.BYTES_PER_ROW;
  }

  boolean fits(Partition partition) {
    long room = Math.min(laneBytes, Allowance.FOR_TABLE);
    return partition.rows() <= 1
        || (partition.rows() <= context.tableRows() && sortBytes(partition) <= room);
  }

  Plan plan(Partition partition, int leastRanges, Workspace workspace) {
    long wanted =
        Fanout.wanted(partition.rows(), (double) sortBytes(partition), laneBytes, context);
    Fanout fanout = Fanout.of(Math.max(leastRanges, wanted), laneBytes / 4 * 3);
    Ranges ranges = new Ranges(words, partition, fanout.partitions(), laneBytes / 4, workspace);
    return new Plan(ranges, context.partitions(words.layout, ranges.count()), fanout.pageBytes());
  }
}
