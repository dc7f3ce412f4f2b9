package dev.weir.operators.window;

import dev.weir.core.Settings;
import dev.weir.operators.BlockingOperator;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Tasks;
import dev.weir.operators.sort.Range;
import dev.weir.operators.sort.RangeCollector;
import dev.weir.operators.sort.SortWords;
import dev.weir.operators.sort.Splitter;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.BatchWriter;
import dev.weir.vectors.stream.PartSource;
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
  private final SortWords wholeWords;
  private final RangeCollector collector;

  /** The longest value of the input, if any call copies strings, and else 0. */
  private final AtomicInteger longestValue = new AtomicInteger();

  private List<Range> ranges = List.of();

  public WindowOperator(WindowDefinition spec, long estimatedRows, OperatorContext context) {
    this.spec = spec;
    this.context = context;
    partitionWords = new SortWords(new RowLayout(spec.input(), 0), spec.partitionOrder());
    wholeWords = new SortWords(partitionWords.layout, spec.wholeOrder());
    long expected = RankLimiter.suits(spec) ? 0 : Math.max(1, estimatedRows);
    collector =
        context.settings().get(Settings.ADAPTIVE_SKEW)
            ? new RangeCollector(
                wholeWords, wholeWords.startOf(spec.partitionKeys().size()), expected, context)
            : new RangeCollector(partitionWords, expected, context);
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
    Splitter byOrder = new Splitter(wholeWords, room / 2, room, context);
    WindowMorsels cut = new WindowMorsels(spec, ranges, collector, byOrder);
    List<WindowMorsel> morsels = cut.morsels();
    return Tasks.of(
        PartSource.of(
            morsels.stream().mapToLong(WindowMorsel::rows).toArray(),
            workspace ->
                new WindowReader(
                    spec, morsels, byPartition, byOrder, longestValue.get(), workspace),
            () -> {
              grant.close();
              collector.close();
              cut.close();
            }),
        context);
  }
}
