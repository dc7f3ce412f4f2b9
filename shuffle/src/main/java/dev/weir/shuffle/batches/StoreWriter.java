package dev.weir.shuffle.batches;

import dev.weir.core.Cancellation;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.shuffle.PageStore;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchCollector;
import dev.weir.vectors.stream.BatchWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One driver's writer of a {@link BatchStore}. A page holds rows of one morsel. */
final class StoreWriter implements BatchWriter {
  /** A page is a later scan's morsel, so even very narrow rows must make many of them. */
  private static final int MOST_PAGE_ROWS = 65_536;

  /** A scan of a table this narrow reads most of each page anyway. */
  private static final int FEW_COLUMNS = 3;

  private static final int BYTES_PER_BOUNDED_COLUMN = 16 * 1024;
  private static final long[] NO_BOUNDS = {};

  private final BatchStore target;
  private final PageStore store;
  private final StructType stored;
  private final int pageBytes;

  /** Whether the pages will be read so often that coding and regrouping them pays. */
  private final boolean cached;

  private final int batchRows;
  private final BatchEncoder encoder;
  private final BatchCollector small;
  private final Cancellation cancellation;
  private final List<BatchStore.StoredPage> written = new ArrayList<>();
  private @Nullable Page page;
  private final boolean keepsPartitions;
  private int partition;
  private long morsel;
  private long writtenBytes;
  private long used;
  private int pageRows;
  private int pageBatches;

  StoreWriter(
      BatchStore target,
      PageStore store,
      StructType schema,
      int pageBytes,
      boolean cached,
      Workspace workspace) {
    this.target = target;
    this.store = store;
    stored = target.stored();
    this.pageBytes = pageBytes;
    this.cached = cached;
    keepsPartitions = target.partitions() > 0;
    batchRows = workspace.batchRows();
    encoder = new BatchEncoder(schema, stored, cached ? pageBytes : 0, workspace);
    small = new BatchCollector(schema, workspace);
    cancellation = workspace.cancellation();
  }

  @Override
  public void enter(long number) {
    if (keepsPartitions && number != partition) {
      flushSmall();
      seal();
      partition = (int) number;
    }
  }

  @Override
  public void write(Batch batch, long batchMorsel) {
    if (batchMorsel != morsel) {
      flushSmall();
      seal();
      morsel = batchMorsel;
    }
    if (!small.hasRoomFor(batch)) {
      flushSmall();
    }
    if (batch.size() < batchRows / 2 && small.hasRoomFor(batch)) {
      small.add(batch);
    } else {
      flushSmall();
      store(batch, 0, batch.size());
    }
  }

  private void flushSmall() {
    if (small.size() > 0) {
      Batch batch = small.take();
      store(batch, 0, batch.size());
    }
  }

  private void store(Batch batch, int first, int count) {
    long bytes = encoder.measure(batch, first, count);
    if (page != null
        && (used + bytes + BatchPage.SLACK > page.size() || pageRows >= MOST_PAGE_ROWS)) {
      seal();
      bytes = encoder.measure(batch, first, count);
    }
    if (page == null) {
      long alone = BatchPage.HEADER + bytes + BatchPage.SLACK;
      if (alone > pageBytes && count > 1) {
        store(batch, first, count / 2);
        store(batch, first + count / 2, count - count / 2);
        return;
      }
      page = store.allocate(Math.max(pageBytes, alone));
      used = BatchPage.HEADER;
    }
    encoder.write(batch, first, count, page.address() + used);
    used += bytes;
    pageRows += count;
    pageBatches++;
    if (used > pageBytes) {
      // An open page cannot spill, and this one holds a single wide row.
      seal();
      cancellation.check();
    }
  }

  private void seal() {
    if (page != null) {
      Raw.putLong(page.address(), page.address());
      Raw.putLong(page.address() + BatchPage.BATCH_COUNT, pageBatches);
      int length = Math.toIntExact(used + BatchPage.SLACK);
      boolean regroups = cached && pageBatches > 1 && stored.size() > FEW_COLUMNS;
      Page sealed = regroups ? regroup(page, length) : store.shrink(page, length);
      int index = store.add(0, sealed, length, pageRows);
      writtenBytes += length;
      // The bounds take heap, which must stay far below the page's own size.
      long[] bounds = cached ? encoder.pageBounds(length / BYTES_PER_BOUNDED_COLUMN) : NO_BOUNDS;
      written.add(new BatchStore.StoredPage(partition, morsel, store, index, pageRows, bounds));
      page = null;
      encoder.turnPage();
      pageRows = 0;
      pageBatches = 0;
    }
  }

  private Page regroup(Page filled, int length) {
    Page copy = store.allocate(length);
    ColumnMajor.copy(stored, filled.address(), copy.address());
    filled.close();
    return copy;
  }

  @Override
  public void finish() {
    flushSmall();
    seal();
    store.finish();
    target.commit(store, written, writtenBytes, encoder);
  }
}
