package dev.weir.operators.aggregate;

import dev.weir.core.Counter;
import dev.weir.core.Sizes;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.operators.Allowance;
import dev.weir.operators.Fanout;
import dev.weir.operators.HoldingOperator;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Sources;
import dev.weir.types.StructType;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.BatchWriter;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Groups its input by some columns, and gives each group's keys and then the calls' results. */
public final class HashAggregation implements HoldingOperator {
  /** Up to this many groups are merged by one lane, with no partitioning. */
  static final int FEW_GROUPS = 16_384;

  /** A lane's table past this size misses the cache so often that dealing its rows is quicker. */
  private static final long LANE_TABLE_BYTES = 4 * Sizes.MIB;

  /** A table stays this small while equal keys come together. */
  private static final long FIRST_TABLE_BYTES = 512 * Sizes.KIB;

  private static final int LEAST_PARTITIONS = 32;

  private final OperatorContext context;
  private final GroupLayout layout;
  private final Allowance inputAllowance;
  private final long tableBytes;
  private final GroupPartitions partitions;

  /** The tables of lanes that met only a few groups. */
  private final GroupPartitions few;

  public HashAggregation(
      StructType input,
      List<Integer> keys,
      List<AggregateCall> calls,
      long estimatedRows,
      OperatorContext context) {
    this.context = context;
    layout = new GroupLayout(input, keys, calls);
    inputAllowance = new Allowance(context, keys.isEmpty() ? 0 : Allowance.FOR_DEALING);
    // While a table grows, its old rows and its new room are in memory together.
    tableBytes = Math.min(LANE_TABLE_BYTES, inputAllowance.laneBytes() / 8);
    double allGroups = (double) estimatedRows * layout.group.width();
    long wanted = Fanout.wanted(estimatedRows, allGroups, Allowance.FOR_TABLE, context);
    long pageRoom = inputAllowance.laneBytes() - 2 * tableBytes;
    partitions =
        GroupPartitions.create(layout, Math.max(LEAST_PARTITIONS, wanted), pageRoom, 1, context);
    few = GroupPartitions.create(layout, 1, pageRoom, 1, context);
  }

  @Override
  public BatchWriter open(Workspace workspace) {
    GroupTable table =
        new GroupTable(layout, Math.min(FIRST_TABLE_BYTES, tableBytes), context, workspace);
    return new AggregatingWriter(layout, table, tableBytes, partitions, few, workspace);
  }

  @Override
  public void finishInput() {
    boolean many = layout.group.keyCount() > 0 && few.totalRows() > FEW_GROUPS;
    if (many || partitions.totalRows() > 0) {
      Sources.redeal(few.groups().all(), partitions::groupDealer, context);
      context.counters().add(Counter.PARTITIONS, partitions.count());
    }
    inputAllowance.close();
  }

  @Override
  public BatchSource output() {
    GroupPartitions all = partitions.totalRows() > 0 ? partitions : few;
    Allowance allowance = new Allowance(context, Allowance.FOR_TABLE);
    AtomicInteger next = new AtomicInteger();
    return Sources.of(
        context.lanesFor(all.totalRows(), all.count()),
        workspace -> new GroupReader(layout, all, next, allowance.laneBytes(), context, workspace),
        () -> {
          allowance.close();
          partitions.close();
          few.close();
        });
  }
}
