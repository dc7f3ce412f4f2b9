package dev.weir.operators.window;

import com.carrotsearch.hppc.LongArrayList;
import dev.weir.operators.OperatorContext;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.PartitionWriter;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowDealer;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One partition that is too large for a block, sorted into pages that can spill. Its parts are
 * written in any order, by any lanes, and read once all are finished.
 */
final class SortedPages implements AutoCloseable {
  private final PartitionedRows parts;

  /** For each part, its number of rows up to the end of each of its pages. */
  private final LongArrayList[] pageEnds;

  private final List<Partition> partitions = new ArrayList<>();
  private final LongArrayList partEnds = new LongArrayList();

  SortedPages(RowLayout layout, int count, OperatorContext context) {
    parts = context.partitions(layout, count);
    pageEnds = new LongArrayList[count];
    Arrays.setAll(pageEnds, _ -> new LongArrayList());
  }

  /** Returns a dealer that takes the rows of one part in order. */
  RowDealer writer(int part, int pageBytes, Workspace workspace) {
    PartitionWriter writer = parts.writer(pageBytes, workspace);
    writer.afterEachPage(pageEnds[part]::add);
    return new RowDealer() {
      @Override
      public void add(long rows, int count) {
        writer.append(rows, count, part);
      }

      @Override
      public void finish() {
        writer.finish();
      }
    };
  }

  /** Called once every part, none of them empty, is written. */
  void finish() {
    for (Partition part : parts.all()) {
      partEnds.add(size() + part.rows());
      partitions.add(part);
    }
  }

  long size() {
    return partEnds.isEmpty() ? 0 : partEnds.get(partEnds.size() - 1);
  }

  /**
   * Moves a reader to the page that holds a row, and returns the number of the row after that page.
   */
  long open(long row, PartitionReader reader) {
    int part = holder(partEnds, row);
    long start = part == 0 ? 0 : partEnds.get(part - 1);
    int page = holder(pageEnds[part], row - start);
    reader.peek(partitions.get(part), page);
    return start + pageEnds[part].get(page);
  }

  private static int holder(LongArrayList ends, long row) {
    int found = Arrays.binarySearch(ends.buffer, 0, ends.size(), row);
    return found >= 0 ? found + 1 : ~found;
  }

  @Override
  public void close() {
    parts.close();
  }
}
