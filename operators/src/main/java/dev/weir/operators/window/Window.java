package dev.weir.operators.window;

import dev.weir.operators.Allowance;
import dev.weir.operators.HoldingOperator;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.sort.Range;
import dev.weir.operators.sort.RangeCollector;
import dev.weir.operators.sort.SortWords;
import dev.weir.operators.sort.Splitter;
import dev.weir.shuffle.RowDealer;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.BatchWriter;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import java.util.List;

/**
 * Gives each input row followed by its window functions, sorted by partition and then by the
 * window's order. With a rank limit every call is a row number or a rank, and rows for which each
 * of them is past the limit may be left out.
 */
public final class Window implements HoldingOperator {
  private final WindowSpec spec;
  private final OperatorContext context;
  private final SortWords partitionWords;
  private final RangeCollector collector;
  private List<Range> ranges = List.of();

  public Window(WindowSpec spec, long estimatedRows, OperatorContext context) {
    this.spec = spec;
    this.context = context;
    partitionWords = new SortWords(new RowLayout(spec.input(), 0), spec.partitionOrder());
    collector =
        new RangeCollector(
            partitionWords, Leaders.suits(spec) ? 0 : Math.max(1, estimatedRows), context);
  }

  @Override
  public BatchWriter open(Workspace workspace) {
    RowLayout layout = partitionWords.layout;
    RowDealer all = collector.dealer(workspace);
    RowDealer dealer =
        Leaders.suits(spec)
            ? new Leaders(spec, layout, collector.laneBytes() / 3, all, context.seed(), workspace)
            : all;
    return dealer.writerOf(new RowEncoder(layout, workspace));
  }

  @Override
  public void finishInput() {
    ranges = collector.finishInput();
  }

  @Override
  public BatchSource output() {
    Allowance allowance = new Allowance(context, Allowance.FOR_DEALING);
    long room = allowance.laneBytes();
    // A sorted block is copied once more, into its order.
    Splitter byPartition = new Splitter(partitionWords, room / 2, room, context);
    Splitter byOrder =
        new Splitter(
            new SortWords(partitionWords.layout, spec.wholeOrder()), room / 2, room, context);
    return collector.source(
        ranges,
        allowance,
        (next, workspace) -> new WindowReader(spec, ranges, next, byPartition, byOrder, workspace));
  }
}
