package dev.weir.operators.window;

import dev.weir.core.Counter;
import dev.weir.operators.Allowance;
import dev.weir.operators.HoldingOperator;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Tasks;
import dev.weir.operators.sort.Range;
import dev.weir.operators.sort.RangeCollector;
import dev.weir.operators.sort.SortWords;
import dev.weir.operators.sort.SortedPages;
import dev.weir.operators.sort.Splitter;
import dev.weir.shuffle.RowDealer;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.BatchWriter;
import dev.weir.vectors.PartSource;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayList;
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
    Tasks tasks = new Tasks(Range.rows(ranges), context);
    List<Piece> pieces = new ArrayList<>();
    List<SortedPages> hot = new ArrayList<>();
    for (Range range : ranges) {
      long shares = range.isUniform() ? tasks.cuts(range.rows().rows()) : 1;
      if (shares > 1) {
        SortedPages pages =
            spec.order().isEmpty()
                ? new SortedPages(List.of(range.rows()), () -> {})
                : PageSorter.sortAll(collector.split(range.rows(), byOrder), byOrder);
        hot.add(pages);
        context.counters().add(Counter.HOT_PARTITIONS, 1);
        long step = Math.ceilDiv(pages.size(), shares);
        for (long start = 0; start < pages.size(); start += step) {
          pieces.add(new Piece.Share(pages, start, Math.min(pages.size(), start + step)));
        }
      } else {
        pieces.add(new Piece.Unsorted(range));
      }
    }
    return Tasks.of(
        PartSource.of(
            pieces.stream().mapToLong(Piece::rows).toArray(),
            workspace -> new WindowReader(spec, pieces, byPartition, byOrder, workspace),
            () -> {
              allowance.close();
              collector.close();
              hot.forEach(SortedPages::close);
            }),
        context);
  }
}
