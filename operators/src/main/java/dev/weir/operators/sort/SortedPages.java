package dev.weir.operators.sort;

import com.carrotsearch.hppc.LongArrayList;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import java.util.Arrays;
import java.util.List;

/** One partition in pages that can spill, as consecutive parts, to be read by row number. */
public final class SortedPages implements AutoCloseable {
  private final List<Partition> parts;
  private final Runnable free;

  /** The number of pages up to the end of each part, and of rows up to the end of each page. */
  private final LongArrayList partEnds = new LongArrayList();

  private final LongArrayList pageEnds = new LongArrayList();

  /** Takes parts, none of them empty, and what frees them. */
  public SortedPages(List<Partition> parts, Runnable free) {
    this.parts = parts;
    this.free = free;
    for (Partition part : parts) {
      for (int page = 0; page < part.pageCount(); page++) {
        pageEnds.add(size() + part.rowsIn(page));
      }
      partEnds.add(pageEnds.size());
    }
  }

  public long size() {
    return pageEnds.isEmpty() ? 0 : pageEnds.get(pageEnds.size() - 1);
  }

  /**
   * Moves a reader to the page that holds a row, and returns the number of the row after that page.
   */
  public long open(long row, PartitionReader reader) {
    int page = holder(pageEnds, row);
    int part = holder(partEnds, page);
    reader.peek(parts.get(part), (int) (page - (part == 0 ? 0 : partEnds.get(part - 1))));
    return pageEnds.get(page);
  }

  private static int holder(LongArrayList ends, long number) {
    int found = Arrays.binarySearch(ends.buffer, 0, ends.size(), number);
    return found >= 0 ? found + 1 : ~found;
  }

  @Override
  public void close() {
    free.run();
  }
}
