package dev.weir.shuffle;

import dev.weir.core.Cancellation;
import dev.weir.memory.Buffer;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.rows.RowShape;
import org.jspecify.annotations.Nullable;

/** One driver's open page for each partition. Rows are copied, with their strings. */
public final class PartitionWriter {
  private static final int CURSOR_BYTES = 16;
  private static final int MANY_PARTITIONS = 16;
  private static final int DOUBLINGS = 3;

  /** After a page that packing did not shrink by a quarter, this many are left as they are. */
  private static final int PACKING_PAUSE = 64;

  private final PartitionedRows target;
  private final PageStore store;
  private final RowLayout layout;

  /**
   * A loop for the rows' own shape is quicker once the JIT has compiled it, which takes as long as
   * scattering about this many.
   */
  private static final long ROWS_FOR_OWN_LOOP = 1 << 18;

  private static final ScatterLoop ANY_SHAPE = ScatterLoop.TEMPLATE.get(ScatterLoop.ANY);

  private final RowShape shape;
  private ScatterLoop loop = ANY_SHAPE;
  private long scattered;
  private final int width;
  private final int pageBytes;

  /** The target's partition that is this writer's 0. */
  private final int first;

  private final @Nullable Page[] pages;
  private final long[] rowCounts;
  private final long[] byteCounts;
  private final int[] pageCounts;

  /** For each partition, where the next row goes and where the room for rows ends. */
  private final Buffer cursorBuffer;

  private final long cursors;
  private final Buffer packed;
  private final Cancellation cancellation;
  private int pagesUntilPacking;

  PartitionWriter(
      PartitionedRows target,
      PageStore store,
      int first,
      int count,
      int pageBytes,
      Workspace workspace) {
    this.first = first;
    this.target = target;
    this.store = store;
    this.pageBytes = pageBytes;
    layout = target.layout();
    width = layout.width();
    shape = layout.shape();
    pages = new Page[count];
    rowCounts = new long[pages.length];
    byteCounts = new long[pages.length];
    pageCounts = new int[pages.length];
    packed = workspace.buffer();
    cancellation = workspace.cancellation();
    cursorBuffer = workspace.buffer();
    cursors = cursorBuffer.ensure((long) CURSOR_BYTES * pages.length);
    Raw.zero(cursors, (long) CURSOR_BYTES * pages.length);
  }

  /** Copies consecutive rows to their partitions, given a 32-bit partition number for each. */
  public void distribute(long rows, int count, long partitions) {
    if (scattered < ROWS_FOR_OWN_LOOP && (scattered += count) >= ROWS_FOR_OWN_LOOP) {
      loop = ScatterLoop.TEMPLATE.get(shape);
    }
    for (int row = 0;
        (row = loop.distribute(shape, rows, partitions, row, count, cursors)) < count; ) {
      row += turnPage(Raw.getInt(partitions + 4L * row), rows + (long) row * width);
    }
  }

  /** Adds consecutive rows to one partition. */
  public void append(long rows, int count, int partition) {
    long cursor = cursors + (long) CURSOR_BYTES * partition;
    while (count > 0) {
      int run = (int) Math.min(count, room(cursor) / width);
      long outside = layout.outsideBytes(rows, run);
      while ((long) run * width + outside > room(cursor)) {
        run /= 2;
        outside = layout.outsideBytes(rows, run);
      }
      if (run == 0) {
        run = turnPage(partition, rows);
      } else {
        copy(rows, run, outside, cursor);
      }
      rows += (long) run * width;
      count -= run;
    }
  }

  private static long room(long cursor) {
    return Raw.getLong(cursor + 8) - Raw.getLong(cursor);
  }

  /**
   * Copies rows, which have this many bytes of long strings, to a cursor that has room for them.
   */
  private void copy(long from, int count, long outside, long cursor) {
    long rows = Raw.getLong(cursor);
    Raw.copy(from, rows, (long) count * width);
    Raw.putLong(cursor, rows + (long) count * width);
    if (outside != 0) {
      long end = Raw.getLong(cursor + 8) - outside;
      Raw.putLong(cursor + 8, end);
      layout.moveOutside(rows, count, end + RowLayout.SLACK);
    }
  }

  /**
   * Opens a page that has room for a row, and returns how many rows it stored. A row larger than
   * the usual page is stored at once in a page of its own, which is then sealed: open pages cannot
   * spill, and memory was granted for only one of the usual size in each partition.
   */
  private int turnPage(int partition, long row) {
    long outside = layout.outsideBytes(row, 1);
    long needed = RowPage.HEADER + width + outside + RowLayout.SLACK;
    seal(partition);
    if (pageCounts[partition] == 0 && store.pageCount(first + partition) == 0) {
      target.holdList();
    }
    Page page = store.allocate(Math.max(nextPageBytes(partition), needed));
    pages[partition] = page;
    long cursor = cursors + (long) CURSOR_BYTES * partition;
    Raw.putLong(cursor, page.address() + RowPage.HEADER);
    Raw.putLong(cursor + 8, page.address() + page.size() - RowLayout.SLACK);
    if (needed <= pageBytes) {
      return 0;
    }
    cancellation.check();
    copy(row, 1, outside, cursor);
    endPage(partition);
    return 1;
  }

  /**
   * With many drivers and many partitions, most pairs of them get few rows. So a partition's pages
   * start small and double, unless they are likely to become frames, which are slow if small.
   */
  private int nextPageBytes(int partition) {
    boolean grows =
        pages.length >= MANY_PARTITIONS
            && pageCounts[partition] < DOUBLINGS
            && target.isSpreadThinly();
    return grows ? pageBytes >> (DOUBLINGS - pageCounts[partition]) : pageBytes;
  }

  /** Ends a partition's open page, and returns how many pages the writer's store has of it. */
  public int endPage(int partition) {
    seal(partition);
    Raw.zero(cursors + (long) CURSOR_BYTES * partition, CURSOR_BYTES);
    return store.pageCount(first + partition);
  }

  private void seal(int partition) {
    Page page = pages[partition];
    if (page == null) {
      return;
    }
    pages[partition] = null;
    long cursor = cursors + (long) CURSOR_BYTES * partition;
    long rows = page.address() + RowPage.HEADER;
    long rowsEnd = Raw.getLong(cursor);
    long strings = Raw.getLong(cursor + 8) + RowLayout.SLACK;
    long stringBytes = page.address() + page.size() - strings;
    int count = (int) ((rowsEnd - rows) / width);
    pageCounts[partition]++;
    rowCounts[partition] += count;
    byteCounts[partition] += rowsEnd - rows + stringBytes;
    if (addPacked(partition, page, count)) {
      return;
    }
    if (stringBytes == 0 || room(cursor) > page.size() / 4) {
      long moved = rowsEnd + RowLayout.SLACK;
      if (stringBytes != 0) {
        Raw.copy(strings, moved, stringBytes);
        layout.relocate(rows, count, moved - strings);
      }
      strings = moved;
    }
    // Whatever the page held before must not reach a file.
    Raw.zero(rowsEnd, strings - rowsEnd);
    RowPage.writeHeader(
        page.address(), count, stringBytes != 0 ? RowPage.WITH_STRINGS : RowPage.ROWS_ALONE);
    int length = Math.toIntExact(strings + stringBytes - page.address());
    boolean shrinks = pages.length < MANY_PARTITIONS || !target.isSpreadThinly();
    store.add(first + partition, shrinks ? store.shrink(page, length) : page, length, count);
  }

  /** Stores a page in its packed form, if it is likely to reach a file and that pays. */
  private boolean addPacked(int partition, Page page, int count) {
    if (page.size() > pageBytes || pagesUntilPacking-- > 0 || !target.packsNow()) {
      return false;
    }
    long bytes = packed.ensure(RowPacker.mostBytes(layout, page.size()));
    int length =
        RowPage.HEADER + RowPacker.pack(layout, page.address() + RowPage.HEADER, count, bytes);
    pagesUntilPacking = length > page.size() / 4 * 3 ? PACKING_PAUSE : 0;
    if (length > page.size()) {
      return false;
    }
    RowPage.writeHeader(page.address(), count, RowPage.PACKED);
    Raw.copy(bytes, page.address() + RowPage.HEADER, length - RowPage.HEADER);
    store.add(first + partition, store.shrink(page, length), length, count);
    return true;
  }

  /** Hands over the open pages. The writer is not used again. */
  public void finish() {
    for (int partition = 0; partition < pages.length; partition++) {
      seal(partition);
    }
    cursorBuffer.close();
    packed.close();
    store.finish();
    target.commit(store, first, rowCounts, byteCounts, pageCounts);
  }
}
