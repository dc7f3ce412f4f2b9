package dev.weir.operators.sort;

import dev.weir.core.Counter;
import dev.weir.operators.TaskReader;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.RowDealer;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowBlock;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** One lane's sorting of ranges, each a piece. A range that does not fit is split again. */
final class SortReader extends TaskReader {
  private final Splitter.Split first;
  private final Splitter splitter;
  private final Workspace workspace;
  private final PartitionReader reader;
  private final RowBlock block;
  private final RowSorter sorter;
  private final RowBatch batch;
  private final Selection selection;
  private long order;
  private int emitted;

  SortReader(
      SortWords words,
      Splitter.Split first,
      AtomicInteger next,
      Splitter splitter,
      Workspace workspace) {
    super(next, first.rows().count());
    this.first = first;
    this.splitter = splitter;
    this.workspace = workspace;
    reader = new PartitionReader(workspace);
    block = new RowBlock(words.layout, workspace.reservation());
    sorter = new RowSorter(words, workspace);
    batch = new RowBatch(words.layout, workspace);
    selection = new Selection(workspace);
  }

  @Override
  protected void begin(int number) {
    sort(first, number);
  }

  private void sort(Splitter.Split from, int number) {
    Partition range = from.rows().partition(number);
    if (range.rows() <= 1 || from.isUniform().test(number)) {
      forEach(reader.drain(range), () -> emit(batch.show(reader.rows(), reader.count())));
    } else if (splitter.fits(range)) {
      block.clear();
      block.reserve((int) range.rows());
      forEach(reader.drain(range), () -> block.append(reader.rows(), reader.count()));
      then(() -> {
        order = sorter.sort(block);
        emitted = 0;
      });
      repeat(this::emitSorted);
    } else {
      split(range);
    }
  }

  private boolean emitSorted() {
    int count = Math.min(workspace.batchRows(), block.size() - emitted);
    emit(batch.show(block.row(0), selection.copyOf(order + 4L * emitted, count)));
    emitted += count;
    return emitted < block.size();
  }

  private void split(Partition range) {
    block.close();
    sorter.close();
    splitter.context().counters().add(Counter.SPLITS, 1);
    Splitter.Plan plan = splitter.plan(range, 2, workspace);
    RowDealer dealer = plan.dealer(workspace);
    forEach(reader.drain(range), () -> dealer.add(reader.rows(), reader.count()));
    then(() -> {
      dealer.finish();
      Splitter.Split finer = plan.split();
      IntStream.range(0, finer.rows().count()).forEach(part -> then(() -> sort(finer, part)));
      then(finer.rows()::close);
    });
  }
}
