package dev.weir.shuffle;

import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One partition of finished {@link PartitionedRows}, or a slice of one: its size, and its pages by
 * number.
 */
public final class Partition {
  /** What {@link #skippedRows} is for whole pages. */
  private static final int WHOLE = -1;

  private static final int HEAP_BYTES = 136;

  private final RowLayout layout;
  private final List<PageStore> stores;
  private final int number;
  private final long rows;
  private final long bytes;

  /** For each store, the number that its first page has in the whole partition. */
  private final int[] firstPages;

  private final int firstPage;
  private final int pageCount;
  private final int skippedRows;

  Partition(
      RowLayout layout,
      List<PageStore> stores,
      int[] firstPages,
      int number,
      long rows,
      long bytes) {
    this.layout = layout;
    this.stores = stores;
    this.number = number;
    this.rows = rows;
    this.bytes = bytes;
    this.firstPages = firstPages;
    firstPage = 0;
    pageCount = firstPages[firstPages.length - 1];
    skippedRows = WHOLE;
  }

  private Partition(Partition whole, int page, int pageCount, int skippedRows, long rows) {
    layout = whole.layout;
    stores = whole.stores;
    number = whole.number;
    firstPages = whole.firstPages;
    firstPage = whole.firstPage + page;
    bytes = (long) ((double) whole.bytes / whole.rows * rows);
    this.rows = rows;
    this.pageCount = pageCount;
    this.skippedRows = skippedRows;
  }

  /** Returns the heap that it takes, with the part that a reader is given for it. */
  long heapBytes() {
    return HEAP_BYTES + 4L * firstPages.length;
  }

  public RowLayout layout() {
    return layout;
  }

  public long rows() {
    return rows;
  }

  /** Returns the bytes of the rows and their strings, which for a slice is an estimate. */
  public long bytes() {
    return bytes;
  }

  public int pageCount() {
    return pageCount;
  }

  public int rowsIn(int page) {
    if (isPartOfPage()) {
      return (int) rows;
    }
    int store = storeOf(firstPage + page);
    return stores.get(store).rowsIn(number, firstPage + page - firstPages[store]);
  }

  /** Returns the pages from one up to another. */
  public Partition pages(int from, int to) {
    long count = IntStream.range(from, to).mapToLong(this::rowsIn).sum();
    return new Partition(this, from, to - from, WHOLE, count);
  }

  /** Cuts whole pages into about this many slices of equal size, in order, for drivers to share. */
  public List<Partition> slices(long wanted) {
    if (wanted <= 1 || rows == 0) {
      return List.of(this);
    }
    long each = Math.ceilDiv(rows, wanted);
    List<Partition> slices = new ArrayList<>();
    for (int page = 0; page < pageCount; ) {
      int first = page;
      long count = rowsIn(page++);
      while (page < pageCount && count + rowsIn(page) / 2 < each) {
        count += rowsIn(page++);
      }
      if (page - first > 1 || count <= each + each / 4) {
        slices.add(new Partition(this, first, page - first, WHOLE, count));
        continue;
      }
      long step = Math.ceilDiv(count, Math.ceilDiv(count, each));
      for (long row = 0; row < count; row += step) {
        slices.add(new Partition(this, first, 1, (int) row, Math.min(step, count - row)));
      }
    }
    return slices;
  }

  /** Returns whether other slices have the rest of this one's only page. */
  boolean isPartOfPage() {
    return skippedRows != WHOLE;
  }

  int skippedRows() {
    return Math.max(0, skippedRows);
  }

  long open(int page, PageCursor cursor, boolean last) {
    int store = storeOf(firstPage + page);
    int index = firstPage + page - firstPages[store];
    return cursor.open(stores.get(store), number, index, last && !isPartOfPage());
  }

  private int storeOf(int page) {
    // The last store that starts at or before the page; those before it with the same start are
    // empty.
    int low = 0;
    for (int high = firstPages.length - 1; high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (firstPages[middle] <= page) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
