package dev.weir.operators.sort;

import dev.weir.shuffle.Partition;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowBlock;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Gives sorted ranges as batches. */
final class SortReader extends RangeReader {
  private final List<Range> first;
  private final Splitter splitter;
  private final RowBatch batch;
  private final Selection selection;

  private final Visitor emitter =
      new Visitor() {
        @Override
        public void sorted(RowBlock block, long order) {
          inSteps(
              block.size(),
              workspace.batchRows(),
              (start, count) ->
                  emit(batch.show(block.row(0), selection.copyOf(order + 4L * start, count))));
        }

        @Override
        public void uniform(Partition rows) {
          forEach(reader.drain(rows), () -> emit(batch.show(reader.rows(), reader.count())));
        }
      };

  SortReader(List<Range> first, AtomicInteger next, Splitter splitter, Workspace workspace) {
    super(splitter.words(), first.size(), next, workspace);
    this.first = first;
    this.splitter = splitter;
    batch = new RowBatch(splitter.words().layout, workspace);
    selection = new Selection(workspace);
  }

  @Override
  protected void begin(int number) {
    sort(first.get(number), splitter, emitter);
  }
}
