package dev.weir.shuffle.batches;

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
  public long pieces() {
    return pages.size();
  }

  @Override
  public BatchReader open(Workspace workspace) {
    return new Reader(workspace);
  }

  /** Gives a reader the next page that has rows in the range. */
  private synchronized boolean claim(Reader reader) {
    while (nextRow < end) {
      reader.page = nextPage++;
      reader.firstRow = nextRow;
      nextRow += pages.get(reader.page).rows();
      if (nextRow > start) {
        return true;
      }
    }
    return false;
  }

  private final class Reader implements BatchReader {
    private final StoredPageReader rows;
    private int page;
    private long firstRow;

    Reader(Workspace workspace) {
      rows = new StoredPageReader(schema, pages, columns, workspace);
    }

    @Override
    public boolean next() {
      while (!rows.next()) {
        if (!claim(this)) {
          return false;
        }
        rows.start(page, start - firstRow, end - firstRow);
      }
      return true;
    }

    @Override
    public Batch batch() {
      return rows.batch();
    }

    @Override
    public long piece() {
      return page;
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
