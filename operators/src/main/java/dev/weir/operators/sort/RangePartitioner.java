package dev.weir.operators.sort;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.shuffle.PartitionWriter;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Workspace;
import java.util.Arrays;

/**
 * Distributes rows into {@link SortRanges}, for one thread. Each node tests all the rows that reach
 * it at once.
 */
final class RangePartitioner implements RowPartitioner {
  private static final int NONE = -1;

  private final SortRanges ranges;
  private final SortWords words;
  private final PartitionWriter writer;
  private final Buffer buffer;

  /** For each node, the last row to reach it; each such row's result links to the one before. */
  private final int[] waiting;

  private long results;
  private long indexes;
  private long loaded;
  private long ranks;
  private long scratch;

  RangePartitioner(SortRanges ranges, PartitionedRows target, int pageBytes, Workspace workspace) {
    this.ranges = ranges;
    words = ranges.words;
    writer = target.writer(pageBytes, workspace);
    buffer = workspace.buffer();
    waiting = new int[ranges.nodes.size()];
    Arrays.fill(waiting, NONE);
  }

  @Override
  public void add(long rows, int count) {
    loaded = buffer.ensure(24L * count);
    results = loaded + 8L * count;
    indexes = results + 4L * count;
    ranks = indexes + 4L * count;
    scratch = ranks + 4L * count;
    for (int row = 0; row < count; row++) {
      Raw.putInt(indexes + 4L * row, row);
    }
    for (int node = 0; node < waiting.length; node++) {
      int reached = node == 0 ? count : collect(node);
      if (reached > 0) {
        switch (requireNonNull(ranges.nodes.get(node))) {
          case SortRanges.Branch branch -> test(branch, rows, reached);
          case SortRanges.Prefix prefix -> test(prefix, rows, reached);
        }
      }
    }
    writer.distribute(rows, count, results);
  }

  private int collect(int node) {
    int count = 0;
    for (int row = waiting[node]; row != NONE; row = Raw.getInt(results + 4L * row)) {
      Raw.putInt(indexes + 4L * count++, row);
    }
    waiting[node] = NONE;
    return count;
  }

  private void send(int row, int target) {
    if (target >= 0) {
      Raw.putInt(results + 4L * row, target);
    } else {
      Raw.putInt(results + 4L * row, waiting[~target]);
      waiting[~target] = row;
    }
  }

  private void test(SortRanges.Branch branch, long rows, int count) {
    words.read(branch.cursor(), rows, indexes, count, loaded);
    branch.bounds().rank(loaded, count, ranks, scratch);
    int[] targets = branch.targets();
    for (int at = 0; at < count; at++) {
      send(Raw.getInt(indexes + 4L * at), targets[Raw.getInt(ranks + 4L * at)]);
    }
  }

  private void test(SortRanges.Prefix prefix, long rows, int count) {
    for (long cursor = prefix.from(); cursor != prefix.to() && count > 0; ) {
      long skipped = words.skipShared(cursor, prefix.row(), rows, indexes, count);
      if (skipped != cursor) {
        cursor = Long.compareUnsigned(skipped, prefix.to()) < 0 ? skipped : prefix.to();
        continue;
      }
      long expected = words.word(cursor, prefix.row());
      words.read(cursor, rows, indexes, count, loaded);
      int tied = 0;
      for (int at = 0; at < count; at++) {
        int row = Raw.getInt(indexes + 4L * at);
        long word = Raw.getLong(loaded + 8L * at);
        if (word == expected) {
          Raw.putInt(indexes + 4L * tied++, row);
        } else {
          send(row, word < expected ? prefix.less() : prefix.greater());
        }
      }
      count = tied;
      cursor = words.next(cursor, expected);
    }
    for (int at = 0; at < count; at++) {
      send(Raw.getInt(indexes + 4L * at), prefix.same());
    }
  }

  @Override
  public void finish() {
    buffer.close();
    writer.finish();
  }
}
