package dev.weir.operators.sort;

import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;

/**
 * Passes on only rows that may be among the first few, for one thread. It keeps candidates in a
 * block, and cuts the block to the limit whenever it doubles.
 */
final class TopRows implements RowPartitioner {
  private static final int LEAST_BLOCK_ROWS = 32;

  private final SortWords words;
  private final int limit;
  private final long mostBytes;
  private final RowPartitioner next;
  private final RowSorter sorter;

  private RowBlock block;
  private RowBlock spare;

  /** Whether the block starts with as many rows as the limit, in order. */
  private boolean isCut;

  TopRows(SortWords words, int limit, long mostBytes, RowPartitioner next, Workspace workspace) {
    this.words = words;
    this.limit = limit;
    this.mostBytes = mostBytes;
    this.next = next;
    sorter = new RowSorter(words, workspace);

    block = new RowBlock(words.layout, workspace.reservation());
    spare = new RowBlock(words.layout, workspace.reservation());
  }

  /** Returns the address of a row that no later one in the order is needed after, or 0. */
  long worst() {
    return isCut ? block.row(limit - 1) : 0;
  }

  @Override
  public void add(long rows, int count) {
    if (words.layout.outsideBytes(rows, count) > mostBytes) {
      next.add(rows, count);
      return;
    }
    block.append(rows, count);
    if (block.size() > (isCut ? Math.max(LEAST_BLOCK_ROWS, 2 * limit) : limit)
        || block.bytes() > mostBytes) {
      cut();
      if (block.bytes() > mostBytes / 2) {
        flush();
      }
    }
  }

  private void cut() {
    if (block.size() > limit) {
      spare.clear();
      spare.append(block.row(0), sorter.sort(block), limit);
      RowBlock kept = spare;
      spare = block;
      block = kept;
      isCut = true;
    }
  }

  private void flush() {
    next.add(block.row(0), block.size());
    block.clear();
    isCut = false;
  }

  @Override
  public void finish() {
    cut();
    flush();
    next.finish();
  }
}
