package dev.weir.operators.join;

import dev.weir.memory.Quota;
import dev.weir.operators.OperatorContext;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.Optional;

/** Rows of one side as one table, which every lane probes, and several joins may. Thread-safe. */
public final class SharedTable implements AutoCloseable {
  final JoinTable table;
  private final Workspace own;
  private final Quota quota;
  private int holders = 1;

  /**
   * Builds the table on the calling thread, and frees the pages that it is made of.
   *
   * @param quota what was taken for it, to give back in the end
   */
  SharedTable(JoinSide side, List<Partition> rows, Quota quota, OperatorContext context) {
    this.quota = quota;
    own = context.newWorkspace();
    table = new JoinTable(side, context.seed(), own.reservation());
    table.start(Math.toIntExact(rows.stream().mapToLong(Partition::rows).sum()));
    try (PartitionReader reader = new PartitionReader(own)) {
      for (Partition partition : rows) {
        for (reader.drain(partition); reader.next(); ) {
          own.cancellation().check();
          table.add(reader.rows(), reader.count());
        }
      }
    }
    table.seal();
  }

  /** Builds a table of some partitions, if the memory for it can be spared. */
  static Optional<SharedTable> tryBuild(
      JoinSide side, List<Partition> parts, OperatorContext context) {
    long rows = parts.stream().mapToLong(Partition::rows).sum();
    long bytes = parts.stream().mapToLong(Partition::bytes).sum();
    Quota quota = context.quota().child(Long.MAX_VALUE);
    return rows <= context.tableRows() && quota.tryTake(JoinTable.peakBytes(rows, bytes))
        ? Optional.of(new SharedTable(side, parts, quota, context))
        : Optional.empty();
  }

  /** Returns whether some of its rows are in the result alone, once every probe is done. */
  boolean hasOutput() {
    return table.side.alone != Alone.NONE;
  }

  /** Keeps the table until it is closed once more. */
  public synchronized SharedTable retain() {
    holders++;
    return this;
  }

  @Override
  public synchronized void close() {
    if (--holders == 0) {
      own.reservation().close();
      quota.close();
    }
  }
}
