package dev.weir.shuffle.batches;

import dev.weir.memory.Raw;
import dev.weir.shuffle.PageCursor;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchReader;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.Workspace;
import java.util.List;

/** One scan of a range of a {@link BatchStore}'s rows. Each page is a piece. */
final class StoreScan implements BatchSource {
  private final StructType schema;
  private final List<BatchStore.StoredPage> pages;
  private final int[] columns;
  private final long start;
  private final long end;
  private final int readers;
  private int nextPage;
  private long nextRow;

  StoreScan(
      StructType schema,
      List<BatchStore.StoredPage> pages,
      int[] columns,
      long start,
      long end,
      int readers) {
    this.schema = schema;
    this.pages = pages;
    this.columns = columns;
    this.start = start;
    this.end = end;
    this.readers = readers;
  }

  @Override
  public int maxReaders() {
    return readers;
  }

  @Override
  public BatchReader open(Workspace workspace) {
    return new Reader(workspace);
  }

  /** Gives a reader the next page that has rows in the range. */
  private synchronized boolean claim(Reader reader) {
    while (nextRow < end) {
      reader.page = nextPage++;
      reader.row = nextRow;
      nextRow += pages.get(reader.page).rows();
      reader.pageEnd = Math.min(nextRow, end);
      if (nextRow > start) {
        return true;
      }
    }
    return false;
  }

  private final class Reader implements BatchReader {
    private final PageCursor cursor;
    private final StoredBatch batch;
    private int page;
    private long row;
    private long pageEnd;
    private long address;

    Reader(Workspace workspace) {
      cursor = new PageCursor(workspace.buffer());
      batch = new StoredBatch(schema, columns, workspace);
    }

    @Override
    public boolean next() {
      if (row >= pageEnd) {
        if (!claim(this)) {
          row = pageEnd;
          return false;
        }
        BatchStore.StoredPage stored = pages.get(page);
        address = cursor.open(stored.store(), 0, stored.index(), false) + BatchPage.HEADER;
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
    public long piece() {
      return page;
    }

    @Override
    public void close() {
      cursor.close();
    }
  }
}
