package dev.weir.operators.window;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongArrayList;
import dev.weir.operators.Fanout;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.sort.SortedPages;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.PartitionWriter;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowLayout;
import org.jspecify.annotations.Nullable;

/**
 * A stack of aggregate states, each of the rows from some row up to a frame's pivot. It is filled
 * going back from the pivot, and then emptied. States with long strings move to pages, which can
 * spill.
 */
final class Checkpoints {
  private static final long MOST_BLOCK_BYTES = MemoryGrant.LEAST_BYTES / 4;

  private final OperatorContext context;
  private final Workspace workspace;
  private final RowBlock block;
  private final PartitionReader reader;

  /** The pivot, which has no state, and then each state's first row. */
  private final LongArrayList firstRows = new LongArrayList();

  // Set once the states have outgrown the block.
  private @Nullable PartitionedRows pages;
  private @Nullable PartitionWriter writer;
  private @Nullable SortedPages written;

  Checkpoints(RowLayout states, OperatorContext context, Workspace workspace) {
    this.context = context;
    this.workspace = workspace;
    block = new RowBlock(states, workspace.reservation());
    reader = new PartitionReader(workspace);
  }

  /** Empties the stack, to be filled from another pivot. */
  void start(long pivot) {
    if (pages != null) {
      reader.close();
      pages.close();
      pages = null;
      written = null;
    }
    block.clear();
    firstRows.elementsCount = 0;
    firstRows.add(pivot);
  }

  /** Copies the state of the rows from one up to the pivot. */
  void push(long firstRow, long state) {
    firstRows.add(firstRow);
    if (writer != null) {
      writer.append(state, 1, 0);
      return;
    }
    block.append(state, 1);
    if (block.bytes() > MOST_BLOCK_BYTES) {
      pages = context.partitions(block.layout(), 1, PartitionedRows.Use.SCRATCH);
      writer = pages.writer(Fanout.pageBytes(1, MOST_BLOCK_BYTES), workspace);
      writer.append(block.row(0), block.size(), 0);
      block.clear();
    }
  }

  /**
   * Drops the states that include a row, and returns the first row of the top one that is left, or
   * else the pivot.
   */
  long popTo(long row) {
    if (writer != null) {
      writer.finish();
      writer = null;
      written = new SortedPages(requireNonNull(pages).all(), () -> {});
    }
    while (firstRows.get(firstRows.size() - 1) <= row) {
      firstRows.removeLast();
    }
    return firstRows.get(firstRows.size() - 1);
  }

  /** Returns the address of the top state, valid until the next call, or 0 if there is none. */
  long top() {
    int top = firstRows.size() - 2;
    if (top < 0 || written == null) {
      return top < 0 ? 0 : block.row(top);
    }
    long pageStart = written.open(top, reader) - reader.count();
    return reader.rows() + (top - pageStart) * block.layout().width();
  }
}
