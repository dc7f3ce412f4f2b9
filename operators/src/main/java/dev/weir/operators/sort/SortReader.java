package dev.weir.operators.sort;

import dev.weir.shuffle.Partition;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowBlock;

/** Gives sorted rows as batches. */
abstract class SortReader extends RangeReader implements RangeReader.Visitor {
  private final RowBatch batch;
  private final Selection selection;

  SortReader(SortWords words, Workspace workspace) {
    super(words, workspace);
    batch = new RowBatch(words.layout, workspace);
    selection = new Selection(workspace);
  }

  @Override
  public final void sorted(RowBlock block, long order) {
    inSteps(
        block.size(),
        workspace.batchRows(),
        (start, count) ->
            emit(batch.show(block.row(0), selection.copyOf(order + 4L * start, count))));
  }

  @Override
  public final void uniform(Partition rows) {
    forEach(reader.drain(rows), () -> emit(batch.show(reader.rows(), reader.count())));
  }
}
