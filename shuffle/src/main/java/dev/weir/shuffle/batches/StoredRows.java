package dev.weir.shuffle.batches;

import static java.util.Objects.requireNonNull;

import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.ScanSummary;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A range of the rows in some stored pages, followed by any that are on the heap. It is immutable,
 * and valid for as long as the pages' stores are open.
 */
public final class StoredRows {
  /** Fewer rows than this are not worth a second thread. */
  private static final int ROWS_PER_READER = 16_384;

  private final StructType schema;
  private final List<BatchStore.StoredPage> pages;

  /** The rows to leave out at the start of the first page, and how many to give of all pages. */
  private final long skipped;

  private final long pageRows;
  private final long lastPageEnd;
  private final HeapBatch tail;
  private final int tailRows;

  /** The least and greatest value of each column of integers, or nothing if they are not known. */
  private final List<ScanSummary.Range> ranges;

  private StoredRows(StoredRows stored, HeapBatch tail, List<ScanSummary.Range> ranges) {
    this.ranges = ranges;
    schema = stored.schema;
    pages = stored.pages;
    skipped = stored.skipped;
    pageRows = stored.pageRows;
    lastPageEnd = stored.lastPageEnd;
    this.tail = tail;
    tailRows = tail.size();
  }

  private StoredRows(List<BatchStore.StoredPage> all, long offset, long limit, HeapBatch tail) {
    schema = tail.schema();
    ranges = List.of();
    this.tail = tail;
    tailRows = tail.size();
    int first = 0;
    long skip = offset;
    for (; first < all.size() && skip >= all.get(first).rows(); first++) {
      skip -= all.get(first).rows();
    }
    int end = first;
    long rows = -skip;
    for (; end < all.size() && Math.max(0, rows) < limit; end++) {
      rows += all.get(end).rows();
    }
    pages = List.copyOf(all.subList(first, end));
    skipped = skip;
    pageRows = Math.clamp(rows, 0, limit);
    lastPageEnd = pages.isEmpty() ? 0 : pages.getLast().rows() - (rows - pageRows);
  }

  static StoredRows of(
      StructType schema, List<BatchStore.StoredPage> pages, long offset, long limit) {
    return new StoredRows(pages, offset, limit, new HeapBatch(schema));
  }

  /** Returns the rows that a batch has now. It must not change while they are read. */
  public static StoredRows of(HeapBatch rows) {
    return new StoredRows(List.of(), 0, 0, rows);
  }

  StoredRows within(List<ScanSummary.Range> exact) {
    return new StoredRows(this, tail, exact);
  }

  public long size() {
    return pageRows + tailRows;
  }

  /** Returns into how many parts the rows fall: one for each page, and some for the heap's. */
  public int parts() {
    return pages.size() + Math.ceilDiv(tailRows, ROWS_PER_READER);
  }

  /** Returns a scan of some columns, in which each part is a morsel. */
  public BatchSource scan(int[] columns) {
    return scan(columns, PageFilter.ALL);
  }

  /** Like {@link #scan(int[])}, leaving out the pages that a filter does not need. */
  public BatchSource scan(int[] columns, PageFilter filter) {
    AtomicInteger next = new AtomicInteger();
    return new BatchSource() {
      private boolean lastFirst;
      private PageFilter needed = filter;

      @Override
      public void giveLastFirst() {
        lastFirst = true;
      }

      @Override
      public void prune(int column, Pruner test) {
        PageFilter before = needed;
        needed =
            page ->
                before.needs(page)
                    && test.needs(page.least(columns[column]), page.greatest(columns[column]));
      }

      @Override
      public Optional<ScanSummary> summary(Workspace workspace) {
        return Optional.of(
            new ScanSummary(
                size(), IntStream.of(columns).mapToObj(StoredRows.this::range).toList()));
      }

      @Override
      public int maxReaders() {
        return Math.clamp(size() / ROWS_PER_READER, 1, Math.max(1, parts()));
      }

      @Override
      public long morsels() {
        return parts();
      }

      @Override
      public BatchReader open(Workspace workspace) {
        Reader reader = new Reader(schema, columns, workspace);
        reader.filter = needed;
        reader.lastFirst = lastFirst;
        return reader.start(StoredRows.this, next);
      }
    };
  }

  private Optional<ScanSummary.Range> range(int column) {
    return ranges.isEmpty() || !Storage.of(schema.field(column).dataType()).fitsLong()
        ? Optional.empty()
        : Optional.of(ranges.get(column));
  }

  /** Reads some columns of any rows of one schema, and can be started again on others. */
  public static final class Reader implements BatchReader {
    private final StoredPageReader stored;
    private final HeapBatch.Reader heap;
    private @Nullable StoredRows rows;
    private AtomicInteger nextPart = new AtomicInteger();
    private PageFilter filter = PageFilter.ALL;
    private boolean lastFirst;
    private int part;
    private boolean onHeap;
    private boolean last;

    public Reader(StructType schema, int[] columns, Workspace workspace) {
      stored = new StoredPageReader(schema, List.of(), columns, workspace);
      heap = new HeapBatch.Reader(schema, columns, workspace);
    }

    /** Begins on the parts whose numbers it takes from a counter. */
    public Reader start(StoredRows source, AtomicInteger parts) {
      close();
      rows = source;
      nextPart = parts;
      return this;
    }

    @Override
    public boolean next() {
      StoredRows source = requireNonNull(rows);
      while (!(onHeap ? heap.next() : stored.next())) {
        int claimed = last ? source.parts() : nextPart.getAndIncrement();
        if (claimed >= source.parts()) {
          return false;
        }
        part = lastFirst ? source.parts() - 1 - claimed : claimed;
        int pageCount = source.pages.size();
        onHeap = part >= pageCount;
        if (onHeap) {
          int first = (part - pageCount) * ROWS_PER_READER;
          heap.start(
              source.tail, first, first + Math.min(source.tailRows - first, ROWS_PER_READER));
        } else if (filter.needs(source.pages.get(part))) {
          stored.start(
              source.pages.get(part),
              part == 0 ? source.skipped : 0,
              part == pageCount - 1 ? source.lastPageEnd : Long.MAX_VALUE);
        }
      }
      return true;
    }

    @Override
    public Batch batch() {
      return onHeap ? heap : stored.batch();
    }

    @Override
    public boolean takeNoMore() {
      last = true;
      return true;
    }

    @Override
    public long morsel() {
      return part;
    }

    @Override
    public void close() {
      stored.close();
      onHeap = false;
      rows = null;
    }
  }
}
