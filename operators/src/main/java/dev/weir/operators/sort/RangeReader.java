package dev.weir.operators.sort;

import dev.weir.core.Counter;
import dev.weir.memory.Buffer;
import dev.weir.operators.TaskReader;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowLayout;

/** One driver's sorting of ranges, each a part. A range that does not fit is split again. */
public abstract class RangeReader extends TaskReader {
  /** Takes a range's rows, part after part in their order, by scheduling tasks. */
  public interface Visitor {
    /** Takes rows in memory, and the address of their 32-bit numbers in order. */
    void sorted(RowBlock block, long order);

    /** Takes rows that the splitter cannot tell apart. */
    void uniform(Partition rows);
  }

  protected final Workspace workspace;
  protected final PartitionReader reader;
  private final RowBlock block;
  private final RowSorter sorter;
  private final Buffer ordered;

  /** Makes a reader that sorts blocks by these words. */
  protected RangeReader(SortWords words, Workspace workspace) {
    ordered = workspace.buffer();
    this.workspace = workspace;
    reader = new PartitionReader(workspace);
    block = new RowBlock(words.layout, workspace.reservation());
    sorter = new RowSorter(words, workspace);
  }

  /** Schedules the sorting of one range. */
  protected final void sort(Range range, Splitter splitter, Visitor visitor) {
    if (range.isUniform()) {
      visitor.uniform(range.rows());
    } else {
      sort(range.rows(), splitter, visitor);
    }
  }

  /** Schedules the sorting of some rows, and frees them. */
  protected final void sort(Partition range, Splitter splitter, Visitor visitor) {
    if (range.rows() == 0) {
      return;
    }
    if (splitter.fits(range)) {
      block.clear();
      block.reserve((int) range.rows());
      forEach(reader.drain(range), () -> block.append(reader.rows(), reader.count()));
      then(() -> visitor.sorted(block, sorter.sort(block)));
    } else if (splitter.words().first() == SortWords.END) {
      visitor.uniform(range);
    } else {
      split(range, splitter, visitor);
    }
  }

  private void split(Partition range, Splitter splitter, Visitor visitor) {
    releaseBlock();
    splitter.context().counters().add(Counter.SPLITS, 1);
    Splitter.Plan plan = splitter.plan(range, range.rows(), 2, SortRanges.Cuts.ANYWHERE, workspace);
    RowPartitioner partitioner = plan.partitioner(workspace);
    forEach(reader.drain(range), () -> partitioner.add(reader.rows(), reader.count()));
    then(() -> {
      partitioner.finish();
      plan.finish().forEach(finer -> then(() -> sort(finer, splitter, visitor)));
      then(plan.rows()::close);
    });
  }

  /** Copies the rows with some numbers, which go on pointing at the block's strings. */
  protected final long inOrder(RowBlock rows, long order, int count) {
    int width = rows.layout().width();
    long copy = ordered.ensure((long) count * width + RowLayout.SLACK);
    ValueMover.of(width).gather(rows.row(0), width, order, count, copy);
    return copy;
  }

  /** Frees the memory for sorting, until it is next needed. */
  protected final void releaseBlock() {
    ordered.close();
    block.close();
    sorter.close();
  }
}
