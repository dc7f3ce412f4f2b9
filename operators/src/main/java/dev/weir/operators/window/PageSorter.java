package dev.weir.operators.window;

import dev.weir.memory.Buffer;
import dev.weir.operators.Fanout;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Sources;
import dev.weir.operators.sort.Range;
import dev.weir.operators.sort.RangeReader;
import dev.weir.operators.sort.Splitter;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionWriter;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.vectors.BatchReader;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowLayout;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A reader that can sort rows into {@link SortedPages}. */
abstract class PageSorter extends RangeReader {
  protected final Splitter byOrder;
  private final Buffer ordered;

  PageSorter(Splitter byOrder, int pieces, AtomicInteger next, Workspace workspace) {
    super(byOrder.words(), pieces, next, workspace);
    this.byOrder = byOrder;
    ordered = workspace.buffer();
  }

  /** Sorts ranges, each into the part with its number, on all lanes. */
  static SortedPages sortAll(List<Range> ranges, Splitter byOrder) {
    OperatorContext context = byOrder.context();
    PartitionedRows pages = context.partitions(byOrder.words().layout, ranges.size());
    AtomicInteger next = new AtomicInteger();
    Function<Workspace, BatchReader> open =
        workspace ->
            new PageSorter(byOrder, ranges.size(), next, workspace) {
              @Override
              protected void begin(int number) {
                sortInto(pages, number, ranges.get(number));
              }
            };
    context.parallel().accept(Sources.of(ranges.size(), open, () -> {}));
    return new SortedPages(pages.all(), pages::close);
  }

  /** Schedules the sorting of a range into one part. */
  final void sortInto(PartitionedRows pages, int part, Range range) {
    PartitionWriter writer = pages.writer(Fanout.pageBytes(1, byOrder.laneBytes()), workspace);
    sort(
        range,
        byOrder,
        new Visitor() {
          @Override
          public void sorted(RowBlock block, long order) {
            inSteps(
                block.size(),
                workspace.batchRows(),
                (start, count) ->
                    writer.append(inOrder(block, order + 4L * start, count), count, part));
          }

          @Override
          public void uniform(Partition peers) {
            forEach(reader.drain(peers), () -> writer.append(reader.rows(), reader.count(), part));
          }
        });
    then(writer::finish);
  }

  /** Copies the rows with some numbers, which go on pointing at the block's strings. */
  final long inOrder(RowBlock block, long order, int count) {
    int width = block.layout().width();
    long copy = ordered.ensure((long) count * width + RowLayout.SLACK);
    ValueMover.of(width).gather(block.row(0), width, order, count, copy);
    return copy;
  }

  @Override
  protected final void releaseBlock() {
    super.releaseBlock();
    ordered.close();
  }
}
