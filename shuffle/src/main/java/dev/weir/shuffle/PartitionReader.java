package dev.weir.shuffle;

import dev.weir.memory.Buffer;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowLayout;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Reads partitions a batch's worth of consecutive rows at a time, for one thread. */
public final class PartitionReader implements AutoCloseable {
  private final Buffer buffer;
  private final Buffer unpacked;
  private final PageCursor cursor;
  private final int batchRows;
  private @Nullable Partition partition;
  private AtomicInteger nextPage = new AtomicInteger();
  private boolean last;
  private int page;
  private int width;
  private long rows;
  private int count;
  private int leftInPage;

  public PartitionReader(Workspace workspace) {
    buffer = workspace.buffer();
    unpacked = workspace.buffer();
    cursor = new PageCursor(buffer);
    batchRows = workspace.batchRows();
  }

  /** Starts on a partition that will be read again. */
  public PartitionReader scan(Partition source) {
    return start(source, new AtomicInteger(), false);
  }

  /** Starts on a partition, and frees each page once past it. */
  public PartitionReader drain(Partition source) {
    return drain(source, new AtomicInteger());
  }

  /** Drains a partition together with the other readers that take page numbers from a counter. */
  public PartitionReader drain(Partition source, AtomicInteger sharedPages) {
    return start(source, sharedPages, true);
  }

  private PartitionReader start(Partition source, AtomicInteger pages, boolean lastReading) {
    stop();
    partition = source;
    nextPage = pages;
    last = lastReading;
    width = source.layout().width();
    return this;
  }

  /** Moves to the next rows, which stay valid until the next call, or returns false at the end. */
  public boolean next() {
    if (leftInPage == 0) {
      if (partition == null || (page = nextPage.getAndIncrement()) >= partition.pageCount()) {
        stop();
        return false;
      }
      openPage(partition);
    }
    rows += (long) count * width;
    count = Math.min(leftInPage, batchRows);
    leftInPage -= count;
    return true;
  }

  /** Moves to all the rows of one page of a partition that will be read again. */
  public void peek(Partition source, int number) {
    start(source, nextPage, false);
    page = number;
    openPage(source);
    count = leftInPage;
    leftInPage = 0;
    partition = null;
  }

  private void openPage(Partition source) {
    long address = source.open(page, cursor, last);
    rows = address + RowPage.HEADER;
    if (RowPage.isPacked(address)) {
      rows = unpacked.ensure((long) RowPage.count(address) * width + RowLayout.SLACK);
      RowPacker.unpack(source.layout(), address + RowPage.HEADER, RowPage.count(address), rows);
    }
    rows += (long) source.skippedRows() * width;
    count = 0;
    leftInPage = source.isPartOfPage() ? (int) source.rows() : RowPage.count(address);
  }

  /** Returns the number of the current page. */
  public int page() {
    return page;
  }

  /** Returns the address of the current rows. */
  public long rows() {
    return rows;
  }

  public int count() {
    return count;
  }

  /** Lets go of the current page, and frees the memory. The reader can start again. */
  @Override
  public void close() {
    stop();
    buffer.close();
    unpacked.close();
  }

  private void stop() {
    cursor.close();
    partition = null;
    leftInPage = 0;
  }
}
