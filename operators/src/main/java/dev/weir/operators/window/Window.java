package dev.weir.operators.window;

import dev.weir.operators.Allowance;
import dev.weir.operators.Fanout;
import dev.weir.operators.HoldingOperator;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Sources;
import dev.weir.operators.sort.SortWords;
import dev.weir.operators.sort.Splitter;
import dev.weir.shuffle.HashPartitioner;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowDealer;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.BatchWriter;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives each input row followed by its window functions, sorted by partition and then by the
 * window's order. With a rank limit every call is a row number or a rank, and rows for which each
 * of them is past the limit may be left out.
 */
public final class Window implements HoldingOperator {
  private final WindowSpec spec;
  private final OperatorContext context;
  private final RowLayout layout;
  private final PartitionedRows collected;
  private final Allowance inputAllowance;

  public Window(WindowSpec spec, OperatorContext context) {
    this.spec = spec;
    this.context = context;
    layout = new RowLayout(spec.input(), 0);
    collected = context.partitions(layout, 1);
    inputAllowance = new Allowance(context, Leaders.suits(spec) ? 2 * Allowance.FOR_TABLE : 0);
  }

  @Override
  public BatchWriter open(Workspace workspace) {
    long room = inputAllowance.laneBytes();
    RowEncoder encoder = new RowEncoder(layout, workspace);
    RowDealer all =
        new HashPartitioner(collected, context.seed(), Fanout.pageBytes(1, room), workspace);
    RowDealer dealer =
        Leaders.suits(spec)
            ? new Leaders(spec, layout, room / 3, all, context.seed(), workspace)
            : all;
    return dealer.writerOf(encoder);
  }

  @Override
  public void finishInput() {
    inputAllowance.close();
  }

  @Override
  public BatchSource output() {
    Allowance allowance = new Allowance(context, Allowance.FOR_DEALING);
    long room = allowance.laneBytes();
    // A sorted block is copied once more, into its order.
    Splitter byPartition =
        new Splitter(new SortWords(layout, spec.partitionOrder()), room / 2, room, context);
    Splitter byOrder =
        new Splitter(new SortWords(layout, spec.wholeOrder()), room / 2, room, context);
    Splitter.Split first = byPartition.splitAll(collected);
    AtomicInteger next = new AtomicInteger();
    return Sources.of(
        context.lanesFor(first.rows().totalRows(), first.rows().count()),
        workspace -> new WindowReader(spec, first, next, byPartition, byOrder, workspace),
        () -> {
          allowance.close();
          first.rows().close();
        });
  }
}
