package dev.weir.operators.join;

import dev.weir.core.Counter;
import dev.weir.core.Settings;
import dev.weir.memory.Quota;
import dev.weir.operators.Allowance;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Sources;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.vectors.BatchSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * The join of two partitioned sides. Each pair of partitions is one lane's work, except a hot pair:
 * its smaller side becomes a table that all lanes probe with pages of the larger.
 */
record ShuffledJoin(
    JoinSpec spec,
    PartitionedRows left,
    PartitionedRows right,
    Quota quota,
    OperatorContext context) {
  /** A pair smaller than this is finished before the other lanes could be woken for it. */
  private static final int LEAST_HOT_ROWS = 65_536;

  /**
   * Returns the result, as sources to open and read one after another.
   *
   * @param tables where to put the shared tables, which the caller closes afterwards
   */
  List<Supplier<BatchSource>> sources(List<Broadcast> tables) {
    List<Supplier<BatchSource>> sources = new ArrayList<>();
    List<PartitionJoiner.Pair> ordinary = new ArrayList<>();
    long total = left.totalRows() + right.totalRows();
    for (int number = 0; number < left.count(); number++) {
      PartitionJoiner.Pair pair =
          new PartitionJoiner.Pair(left.partition(number), right.partition(number));
      boolean leftIsTable = pair.leftIsSmaller();
      Partition smaller = leftIsTable ? pair.left() : pair.right();
      Partition larger = leftIsTable ? pair.right() : pair.left();
      if (isHot(pair, total)
          && smaller.rows() <= context.tableRows()
          && quota.tryTake(PartitionJoiner.peakBytes(smaller))) {
        Broadcast table =
            new Broadcast(
                spec,
                new JoinSide(spec, leftIsTable),
                new JoinSide(spec, !leftIsTable),
                List.of(smaller),
                context);
        tables.add(table);
        context.counters().add(Counter.HOT_PARTITIONS, 1);
        sources.add(() -> table.probe(larger));
        if (table.hasTableOutput()) {
          sources.add(table::tableOutput);
        }
      } else {
        ordinary.add(pair);
      }
    }
    sources.add(() -> join(ordinary));
    return sources;
  }

  private boolean isHot(PartitionJoiner.Pair pair, long total) {
    return context.lanes() > 1
        && context.settings().get(Settings.ADAPTIVE_SKEW)
        && pair.rows() >= Math.min(LEAST_HOT_ROWS, 2L * context.tableRows())
        && pair.rows() > total / (4L * context.lanes());
  }

  private BatchSource join(List<PartitionJoiner.Pair> pairs) {
    Allowance allowance = new Allowance(context, Allowance.FOR_TABLE);
    AtomicInteger next = new AtomicInteger();
    return Sources.of(
        context.lanesFor(pairs.stream().mapToLong(PartitionJoiner.Pair::rows).sum(), pairs.size()),
        workspace ->
            new PartitionJoiner(spec, pairs, next, allowance.laneBytes(), context, workspace),
        () -> {
          allowance.close();
          left.close();
          right.close();
        });
  }
}
