package dev.weir.operators.sort;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.shuffle.RowDealer;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;

/**
 * Passes on only rows that may be among the first few, for one thread. It keeps candidates in a
 * block, cuts the block to the limit whenever it doubles, and from then on drops each row whose
 * first word is past that of the last row kept.
 */
final class TopRows implements RowDealer {
  private static final int LEAST_BLOCK_ROWS = 2048;

  private final SortWords words;
  private final int limit;
  private final long mostBytes;
  private final RowDealer next;
  private final RowSorter sorter;
  private final Selection candidates;
  private final Buffer loaded;
  private RowBlock block;
  private RowBlock spare;
  private long worst = Long.MAX_VALUE;

  TopRows(SortWords words, int limit, long mostBytes, RowDealer next, Workspace workspace) {
    this.words = words;
    this.limit = limit;
    this.mostBytes = mostBytes;
    this.next = next;
    sorter = new RowSorter(words, workspace);
    candidates = new Selection(workspace);
    loaded = workspace.buffer();
    block = new RowBlock(words.layout, workspace.reservation());
    spare = new RowBlock(words.layout, workspace.reservation());
  }

  @Override
  public void add(long rows, int count) {
    long indexes = candidates.range(0, count).address();
    long firstWords = loaded.ensure(8L * count);
    words.read(words.first(), rows, indexes, count, firstWords);
    int kept = 0;
    for (int row = 0; row < count; row++) {
      if (Raw.getLong(firstWords + 8L * row) <= worst) {
        Raw.putInt(indexes + 4L * kept++, row);
      }
    }
    if (words.layout.outsideBytes(rows, count) > mostBytes) {
      next.add(rows, count);
      return;
    }
    block.append(rows, indexes, kept);
    if (block.size() >= Math.max(LEAST_BLOCK_ROWS, 2 * limit) || block.bytes() > mostBytes) {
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
      worst = words.word(words.first(), block.row(limit - 1));
    }
  }

  private void flush() {
    next.add(block.row(0), block.size());
    block.clear();
  }

  @Override
  public void finish() {
    cut();
    flush();
    next.finish();
  }
}
