package dev.weir.shuffle.batches;

import dev.weir.memory.Raw;
import dev.weir.shuffle.PageCursor;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.PartReader;
import java.util.List;

/** Reads a {@link BatchStore}'s pages by their position in a list. */
final class StoredPageReader implements PartReader {
  private final List<BatchStore.StoredPage> pages;
  private final PageCursor cursor;
  private final StoredBatch batch;
  private final int[] columns;
  private final long headerBytes;
  private long address;

  @SuppressWarnings("UnusedVariable") // It keeps the JIT from dropping the loads.
  private int fetched;

  // Rows count from the start of the page.
  private long row;
  private long start;
  private long end;

  StoredPageReader(
      StructType schema, List<BatchStore.StoredPage> pages, int[] columns, Workspace workspace) {
    this.pages = pages;
    this.columns = columns;
    headerBytes = BatchPage.descriptor(schema.size());
    cursor = new PageCursor(workspace.buffer());
    batch = new StoredBatch(schema, columns, workspace);
  }

  @Override
  public void start(int part) {
    start(pages.get(part), 0, Long.MAX_VALUE);
  }

  /** Begins a page, to give only its rows from one up to another. */
  void start(BatchStore.StoredPage stored, long from, long to) {
    address = cursor.open(stored.store(), 0, stored.index(), false) + BatchPage.HEADER;
    fetchHeaders();
    row = 0;
    start = from;
    end = Math.min(to, stored.rows());
  }

  /**
   * In a cached page the batches' headers follow one another. Loading them all now overlaps misses
   * of the cache that would else come one at a time.
   */
  private void fetchHeaders() {
    long end =
        address + Raw.getLong(address - BatchPage.HEADER + BatchPage.BATCH_COUNT) * headerBytes;
    if (Raw.getInt(address + BatchPage.BYTES) == headerBytes) {
      int seen = 0;
      for (long header = address; header < end; header += headerBytes) {
        seen += Raw.getInt(header);
        for (int column : columns) {
          seen += Raw.getInt(header + BatchPage.descriptor(column) + BatchPage.VALUES);
        }
      }
      fetched = seen;
    }
  }

  @Override
  public boolean next() {
    if (row >= end) {
      return false;
    }
    int rows = Raw.getInt(address + BatchPage.ROWS);
    int first = Math.clamp(start - row, 0, rows);
    batch.show(address, first, Math.clamp(end - row, first, rows) - first);
    row += rows;
    address += Raw.getInt(address + BatchPage.BYTES);
    return true;
  }

  @Override
  public Batch batch() {
    return batch;
  }

  @Override
  public void close() {
    cursor.close();
    end = 0;
  }
}
