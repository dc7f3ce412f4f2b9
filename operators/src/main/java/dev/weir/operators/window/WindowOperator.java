package dev.weir.operators.window;

import dev.weir.core.Counter;
import dev.weir.operators.BlockingOperator;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Tasks;
import dev.weir.operators.sort.Range;
import dev.weir.operators.sort.RangeCollector;
import dev.weir.operators.sort.SortWords;
import dev.weir.operators.sort.SortedPages;
import dev.weir.operators.sort.Splitter;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.BatchWriter;
import dev.weir.vectors.stream.PartSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives each input row followed by its window functions, sorted by partition and then by the
 * window's order. With a rank limit every call is a row number or a rank, and rows for which each
 * of them is past the limit may be left out.
 */
public final class WindowOperator implements BlockingOperator {
  private final WindowDefinition spec;
  private final OperatorContext context;
  private final SortWords partitionWords;
  private final RangeCollector collector;

  /** The longest value of the input, if any call copies strings, and else 0. */
  private final AtomicInteger longestValue = new AtomicInteger();

  private List<Range> ranges = List.of();

  public WindowOperator(WindowDefinition spec, long estimatedRows, OperatorContext context) {
    this.spec = spec;
    this.context = context;
    partitionWords = new SortWords(new RowLayout(spec.input(), 0), spec.partitionOrder());
    collector =
        new RangeCollector(
            partitionWords, RankLimiter.suits(spec) ? 0 : Math.max(1, estimatedRows), context);
  }

  @Override
  public BatchWriter open(Workspace workspace) {
    RowLayout layout = partitionWords.layout;
    RowPartitioner all = collector.partitioner(workspace);
    RowPartitioner partitioner =
        RankLimiter.suits(spec)
            ? new RankLimiter(
                spec, layout, collector.driverBytes() / 3, all, context.seed(), workspace)
            : all;
    return (spec.copiesStrings() ? measuring(partitioner) : partitioner)
        .writerOf(new RowEncoder(layout, workspace));
  }

  private RowPartitioner measuring(RowPartitioner next) {
    return new RowPartitioner() {
      private int longest;

      @Override
      public void add(long rows, int count) {
        longest = Math.max(longest, partitionWords.layout.longestValue(rows, count));
        next.add(rows, count);
      }

      @Override
      public void finish() {
        longestValue.accumulateAndGet(longest, Math::max);
        next.finish();
      }
    };
  }

  @Override
  public void finishInput() {
    ranges = collector.finishInput();
  }

  @Override
  public BatchSource output() {
    MemoryGrant grant = new MemoryGrant(context, MemoryGrant.FOR_PARTITIONING);
    long room = grant.driverBytes();
    // A sorted block is copied once more, into its order.
    Splitter byPartition = new Splitter(partitionWords, room / 2, room, context);
    Splitter byOrder =
        new Splitter(
            new SortWords(partitionWords.layout, spec.wholeOrder()), room / 2, room, context);
    Tasks tasks = new Tasks(Range.rows(ranges), context);
    List<WindowMorsel> morsels = new ArrayList<>();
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
          morsels.add(new WindowMorsel.Share(pages, start, Math.min(pages.size(), start + step)));
        }
      } else {
        morsels.add(new WindowMorsel.Unsorted(range));
      }
    }
    return Tasks.of(
        PartSource.of(
            morsels.stream().mapToLong(WindowMorsel::rows).toArray(),
            workspace ->
                new WindowReader(
                    spec, morsels, byPartition, byOrder, longestValue.get(), workspace),
            () -> {
              grant.close();
              collector.close();
              hot.forEach(SortedPages::close);
            }),
        context);
  }
}
