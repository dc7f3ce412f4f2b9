package dev.weir.operators.window;

import dev.weir.core.Counter;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Tasks;
import dev.weir.operators.sort.Range;
import dev.weir.operators.sort.RangeCollector;
import dev.weir.operators.sort.SortedPages;
import dev.weir.operators.sort.Splitter;
import dev.weir.operators.window.WindowMorsel.Margins;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes morsels of a window's ranges, so that all drivers share each hot partition. For the query's
 * thread.
 */
final class WindowMorsels implements AutoCloseable {
  private final WindowDefinition spec;
  private final Splitter byOrder;
  private final Tasks tasks;
  private final List<WindowMorsel> morsels = new ArrayList<>();
  private final List<SortedPages> sorted = new ArrayList<>();

  WindowMorsels(
      WindowDefinition spec, List<Range> ranges, RangeCollector collector, Splitter byOrder) {
    this.spec = spec;
    this.byOrder = byOrder;
    tasks = new Tasks(Range.rows(ranges), byOrder.context());
    for (int at = 0, end; at < ranges.size(); at = end) {
      Range range = ranges.get(at);
      Range.HotPartition hot = range.hotPartition();
      end = at + 1;
      while (hot != null && end < ranges.size() && hot.equals(ranges.get(end).hotPartition())) {
        end++;
      }
      if (hot != null) {
        addHot(ranges.subList(at, end));
      } else if (range.isUniform() && tasks.cuts(range.rows().rows()) > 1) {
        // Either the window has no order, or the sample did not show how large this partition is.
        addHot(spec.order().isEmpty() ? List.of(range) : collector.split(range.rows(), byOrder));
      } else {
        morsels.add(new WindowMorsel.Unsorted(range));
      }
    }
  }

  /** Adds one partition, given as ranges of its order. */
  private void addHot(List<Range> ranges) {
    OperatorContext context = byOrder.context();
    context.counters().add(Counter.HOT_PARTITIONS, context.sharesHotWork() ? 1 : 0);
    boolean allTie = ranges.size() == 1 && ranges.getFirst().isUniform();
    boolean countable =
        ranges.stream().allMatch(range -> range.isUniform() || byOrder.fits(range.rows()));
    if (!allTie && (!spec.needsOnlyPositions() || (spec.hasDenseRank() && !countable))) {
      sorted.add(PageSorter.sortAll(ranges, byOrder));
      addShares(sorted.getLast(), Margins.NONE);
      return;
    }
    long[] groups =
        spec.hasDenseRank() ? PeerCounter.countAll(spec, ranges, context) : new long[ranges.size()];
    Margins rest = Margins.NONE;
    long rowsLeft = Range.totalRows(ranges);
    for (int at = 0; at < ranges.size(); at++) {
      Range range = ranges.get(at);
      long rows = range.rows().rows();
      Margins margins = rest.ofFirst(rows, rowsLeft);
      if (range.isUniform()) {
        addShares(new SortedPages(List.of(range.rows()), () -> {}), margins);
      } else {
        morsels.add(new WindowMorsel.Stretch(range.rows(), margins));
      }
      rest = rest.skipping(rows, groups[at]);
      rowsLeft -= rows;
    }
  }

  private void addShares(SortedPages rows, Margins margins) {
    long step = Math.ceilDiv(rows.size(), tasks.cuts(rows.size()));
    for (long start = 0; start < rows.size(); start += step) {
      morsels.add(
          new WindowMorsel.Share(rows, margins, start, Math.min(rows.size(), start + step)));
    }
  }

  /** Returns the morsels, in the order of their rows. */
  List<WindowMorsel> morsels() {
    return morsels;
  }

  @Override
  public void close() {
    sorted.forEach(SortedPages::close);
  }
}
