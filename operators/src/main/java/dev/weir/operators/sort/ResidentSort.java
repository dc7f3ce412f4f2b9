package dev.weir.operators.sort;

import dev.weir.expressions.relation.SortKey;
import dev.weir.operators.Resident;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sorts in one block. */
public final class ResidentSort implements Resident {
  private final Resident input;
  private final RowBlock block;
  private final RowSorter sorter;
  private final RowBatch output;
  private final Selection selection;
  private final Consumer<Batch> collect;
  private final int batchRows;
  private long order;
  private int given;

  public ResidentSort(Resident input, StructType schema, List<SortKey> keys, Workspace workspace) {
    this.input = input;
    RowLayout layout = new RowLayout(schema, 0);
    block = new RowBlock(layout, workspace.reservation());
    sorter = new RowSorter(new SortWords(layout, keys), workspace);
    output = new RowBatch(layout, workspace);
    selection = new Selection(workspace);
    RowEncoder encoder = new RowEncoder(layout, workspace);
    collect = batch -> block.append(encoder.encode(batch), batch.size());
    batchRows = workspace.batchRows();
  }

  @Override
  public void start() {
    block.clear();
    given = 0;
    input.drain(collect);
    order = sorter.sort(block);
  }

  @Override
  public @Nullable Batch next() {
    int count = Math.min(batchRows, block.size() - given);
    given += count;
    return count == 0
        ? null
        : output.show(block.row(0), selection.copyOf(order + 4L * (given - count), count));
  }

  @Override
  public void stop() {
    given = block.size();
  }
}
