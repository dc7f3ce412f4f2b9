package dev.weir.operators.join;

import dev.weir.core.Sizes;
import dev.weir.memory.Quota;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.parallel.MorselLoop;
import dev.weir.shuffle.Partition;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlockFiller;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The building of a {@link SharedTable} from whole partitions, which it frees, in memory that has
 * been set aside.
 */
final class TableBuild {
  /** What a table may take beyond its hash index, to find integer keys without one. */
  private static final long SPARE_INDEX_BYTES = 4 * Sizes.MIB;

  /** The table, which nobody may probe until it has been built. */
  final SharedTable shared;

  private final List<Partition> parts;
  private final int rows;
  private final long bytes;
  private final Quota quota;
  private final Workspace own;
  private final MorselLoop loop;

  private TableBuild(
      JoinSide side,
      List<Partition> parts,
      int rows,
      long bytes,
      Quota quota,
      OperatorContext context) {
    this.parts = parts;
    this.rows = rows;
    this.bytes = bytes;
    this.quota = quota;
    own = context.newWorkspace();
    loop = MorselLoop.of(rows, context, own);
    shared = SharedTable.of(new JoinTable(side, context.seed(), own), own, quota);
  }

  /** Sets memory aside for a table of some partitions, if it can be spared. */
  static Optional<TableBuild> tryReserve(
      JoinSpec spec, boolean isLeft, List<Partition> parts, OperatorContext context) {
    long rows = parts.stream().mapToLong(Partition::rows).sum();
    long bytes = parts.stream().mapToLong(Partition::bytes).sum();
    Quota quota = context.quota().child(Long.MAX_VALUE);
    return rows <= context.tableRows() && quota.tryTake(spec.peakBytes(rows, bytes))
        ? Optional.of(
            new TableBuild(new JoinSide(spec, isLeft), parts, (int) rows, bytes, quota, context))
        : Optional.empty();
  }

  /**
   * Builds some tables: each large one on all workers, and the small ones side by side. One small
   * table alone stays on the calling thread, which is the query's.
   */
  static void runAll(List<TableBuild> builds, OperatorContext context) {
    List<TableBuild> small = new ArrayList<>();
    for (TableBuild build : builds) {
      if (build.loop.isParallel() || builds.size() == 1) {
        build.run();
      } else {
        small.add(build);
      }
    }
    if (!small.isEmpty()) {
      MorselLoop.forTasks(small.size(), _ -> number -> small.get(number).run(), context);
    }
  }

  private void run() {
    JoinTable table = shared.table;
    table.start(rows);
    loop.forRows(parts, true, new RowBlockFiller(table.keys.rows(), rows, bytes)::add);
    long spare = Math.min(SPARE_INDEX_BYTES, own.reservation().budget().cap() / 256);
    table.seal(quota.tryTake(spare) ? spare : 0, loop);
  }
}
