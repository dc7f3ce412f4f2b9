package dev.weir.shuffle.batches;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.Raw;
import dev.weir.shuffle.PageCursor;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a {@link BatchStore}, in which the batch of any row is found at once. Thread-safe.
 */
public final class SeekablePage {
  private final BatchStore.StoredPage stored;

  /** Made by the first reader. Others may make it again, since it is immutable. */
  private @Nullable Directory directory;

  /**
   * For each batch, its first row and its distance from the page's start; and the page's {@link
   * ColumnRuns}.
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Directory(int[] firstRows, int[] offsets, int[] runs) {
    static Directory of(StructType schema, long page) {
      int count = (int) Raw.getLong(page + BatchPage.BATCH_COUNT);
      int[] firstRows = new int[count + 1];
      int[] offsets = new int[count];
      for (int at = 0, offset = BatchPage.HEADER; at < count; at++) {
        offsets[at] = offset;
        firstRows[at + 1] = firstRows[at] + Raw.getInt(page + offset + BatchPage.ROWS);
        offset += Raw.getInt(page + offset + BatchPage.BYTES);
      }
      return new Directory(
          firstRows,
          offsets,
          ColumnRuns.of(schema, page, page + offsets[0], page + offsets[count - 1]));
    }

    int batchOf(int row) {
      // Batches are nearly always of one size.
      int at = Math.min(row / firstRows[1], offsets.length - 1);
      if (firstRows[at] <= row && row < firstRows[at + 1]) {
        return at;
      }
      at = Arrays.binarySearch(firstRows, row);
      return at >= 0 ? at : -at - 2;
    }
  }

  private SeekablePage(BatchStore.StoredPage stored) {
    this.stored = stored;
  }

  /** Returns the pages of a store whose writers have finished, in order. */
  public static List<SeekablePage> of(BatchStore store) {
    return store.pages().stream().map(SeekablePage::new).toList();
  }

  public int rows() {
    return stored.rows();
  }

  public PageFilter.Bounds bounds() {
    return stored;
  }

  /** Frees the page's memory, once nobody will read it again. Its disk goes with its store. */
  public void discard() {
    stored.store().discard(0, stored.index());
  }

  /** Shows some columns of any page of one schema, for one thread. */
  public static final class Reader implements AutoCloseable {
    private final StructType schema;
    private final int[] columns;
    private final PageCursor cursor;
    private final StoredBatch batch;
    private @Nullable SeekablePage open;
    private long address;
    private int first;

    /** Keeps the JIT from dropping the reads. */
    @SuppressWarnings("UnusedVariable")
    private int prefetched;

    public Reader(StructType schema, int[] columns, Workspace workspace) {
      this.schema = schema;
      this.columns = columns;
      cursor = new PageCursor(workspace.buffer());
      batch = new StoredBatch(schema, columns, workspace);
    }

    /** Returns the batch that has a row. Its page stays in memory until another is sought. */
    public Batch seek(SeekablePage page, int row) {
      if (!page.equals(open)) {
        open = null;
        address = cursor.open(page.stored.store(), 0, page.stored.index(), false);
        open = page;
      }
      Directory batches = page.directory;
      if (batches == null) {
        batches = Directory.of(schema, address);
        page.directory = batches;
      }
      int at = batches.batchOf(row);
      first = batches.firstRows[at];
      batch.show(address + batches.offsets[at], 0, batches.firstRows[at + 1] - first);
      return batch;
    }

    /**
     * Reads a row's byte of each column of the batch that was sought last, so that memory sends
     * them all at once and not as each column is asked for.
     */
    public void prefetch(int row) {
      SeekablePage page = requireNonNull(open);
      int sum =
          ColumnRuns.prefetch(
              requireNonNull(page.directory).runs, address, columns, first + row, page.rows());
      for (int column = 0; column < batch.columnCount(); column++) {
        StoredColumn stored = batch.stored(column);
        sum += Raw.getByte(stored.values() + (long) row * stored.width());
      }
      prefetched = sum;
    }

    /** Returns the place in its page of the first row of the batch that was sought last. */
    public int firstRow() {
      return first;
    }

    /** Lets go of the page. The reader can be used again. */
    @Override
    public void close() {
      open = null;
      cursor.close();
    }
  }
}
