package dev.weir.operators.sort;

import dev.weir.core.Counter;
import dev.weir.memory.Reservation;
import dev.weir.operators.Allowance;
import dev.weir.operators.Fanout;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Sources;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowDealer;
import dev.weir.vectors.Workspace;
import java.util.function.IntPredicate;

/**
 * Decides whether rows can be sorted as one block, and how to split them if not.
 *
 * @param blockBytes the most that a block and its sorting may take
 * @param laneBytes the most that splitting may take
 */
public record Splitter(SortWords words, long blockBytes, long laneBytes, OperatorContext context) {
  /** Rows in ranges, and which of those hold only rows that tie. */
  public record Split(PartitionedRows rows, IntPredicate isUniform) {}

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

  public boolean fits(Partition partition) {
    long room = Math.min(blockBytes, Allowance.FOR_TABLE);
    return partition.rows() <= 1
        || (partition.rows() <= context.tableRows() && sortBytes(partition) <= room);
  }

  /** Splits rows that were collected in one partition, on all lanes, unless they are few. */
  public Split splitAll(PartitionedRows collected) {
    Partition all = collected.partition(0);
    boolean few = fits(all) && context.lanesFor(all.rows() / 4, context.lanes()) == 1;
    if (few || words.first() == SortWords.END) {
      return new Split(collected, _ -> false);
    }
    Workspace own = context.newWorkspace();
    try (Reservation _ = own.reservation()) {
      Plan plan = plan(all, 4 * context.lanes(), own);
      Sources.redeal(collected, plan::dealer, context);
      context.counters().add(Counter.PARTITIONS, plan.ranges().count());
      return plan.split();
    }
  }

  Plan plan(Partition partition, int leastRanges, Workspace workspace) {
    long wanted =
        Fanout.wanted(partition.rows(), (double) sortBytes(partition), blockBytes, context);
    Fanout fanout = Fanout.of(Math.max(leastRanges, wanted), laneBytes / 4 * 3);
    Ranges ranges = new Ranges(words, partition, fanout.partitions(), laneBytes / 4, workspace);
    return new Plan(ranges, context.partitions(words.layout, ranges.count()), fanout.pageBytes());
  }
}
