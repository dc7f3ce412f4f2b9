package dev.weir.shuffle.batches;

import dev.weir.core.Counters;
import dev.weir.core.Sizes;
import dev.weir.shuffle.PageStore;
import dev.weir.shuffle.PageStores;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.BatchWriter;
import dev.weir.vectors.stream.PartSource;
import dev.weir.vectors.stream.ScanSummary;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A sink that keeps its input in the order of its morsels, to be scanned any number of times, by
 * any number of threads, once every writer has finished.
 */
public final class BatchStore implements BatchSink, AutoCloseable {

  private final PageStores owner;
  private final String name;
  private final StructType schema;
  private final StructType stored;
  private final Counters counters;
  private final int pageBytes;
  private final List<PageStore> stores = new ArrayList<>();
  private final Deque<PageStore> idle = new ArrayDeque<>();
  private final List<StoredPage> pages = new ArrayList<>();
  private final BitSet nullable = new BitSet();
  private final ScanSummary.Range[] ranges;
  private long rows;
  private long bytes;
  private int partitions;

  /**
   * Where a page is, and which partition's and morsel's rows it holds.
   *
   * @param bounds each column's least and then greatest value, or none if they are not kept
   */
  @SuppressWarnings("ArrayRecordComponent") // Nobody changes the array, or compares pages.
  record StoredPage(int partition, long morsel, PageStore store, int index, int rows, long[] bounds)
      implements PageFilter.Bounds {
    @Override
    public long least(int column) {
      return 2 * column < bounds.length ? bounds[2 * column] : Long.MIN_VALUE;
    }

    @Override
    public long greatest(int column) {
      return 2 * column < bounds.length ? bounds[2 * column + 1] : Long.MAX_VALUE;
    }
  }

  public BatchStore(
      PageStores owner, String name, StructType schema, int pageBytes, Counters counters) {
    this.owner = owner;
    this.name = name;
    this.schema = schema;
    stored = owner.mode() == PageStores.Mode.CACHE ? PageColumns.of(schema) : schema;
    this.pageBytes = pageBytes;
    this.counters = counters;
    ranges = new ScanSummary.Range[schema.size()];
    Arrays.fill(ranges, ScanSummary.Range.EMPTY);
  }

  /**
   * Returns the size of page for a table that is scanned often: in a wide one, each column's part
   * of a page should still be a long run.
   */
  public static int cachedPageBytes(long limit) {
    return Math.max(
        pageBytes(limit), (int) Math.min(Long.highestOneBit(limit / 1024), 4 * Sizes.MIB));
  }

  /** Returns the size of page that suits a memory limit. */
  public static int pageBytes(long limit) {
    return Math.clamp(Long.highestOneBit(limit / 256), 64 * 1024, 1024 * 1024);
  }

  /**
   * Has the rows kept in this many partitions, for {@link #scanPartitions}, or given 0, in none.
   */
  public synchronized BatchStore keepPartitions(int count) {
    partitions = count;
    return this;
  }

  public synchronized int partitions() {
    return partitions;
  }

  @Override
  public synchronized BatchWriter open(Workspace workspace) {
    PageStore store = idle.poll();
    if (store == null) {
      store = owner.create(name, 1, counters, page -> BatchPage.relocate(stored, page));
      stores.add(store);
    }

    return new StoreWriter(
        this, store, schema, pageBytes, owner.mode() == PageStores.Mode.CACHE, workspace);
  }

  synchronized void commit(
      PageStore store, List<StoredPage> written, long writtenBytes, BatchEncoder encoder) {
    bytes += writtenBytes;
    idle.add(store);
    pages.addAll(written);
    rows += written.stream().mapToLong(StoredPage::rows).sum();
    IntStream.range(0, schema.size()).filter(encoder::sawNull).forEach(nullable::set);
    Arrays.setAll(ranges, column -> ranges[column].with(encoder.range(column)));
  }

  public synchronized long rows() {
    return rows;
  }

  /** Returns the length of all its pages. */
  public synchronized long bytes() {
    return bytes;
  }

  /** Returns the schema, with only the columns that do hold a null marked as nullable. */
  public synchronized StructType exactSchema() {
    List<StructField> fields = new ArrayList<>();
    for (StructField field : schema.fields()) {
      fields.add(new StructField(field.name(), field.dataType(), nullable.get(fields.size())));
    }
    return new StructType(fields);
  }

  public int pageBytes() {
    return pageBytes;
  }

  public BatchSource scanAll() {
    return scan(IntStream.range(0, schema.size()).toArray(), 0, Long.MAX_VALUE);
  }

  /** Returns a scan of some columns of up to {@code limit} rows, after skipping {@code offset}. */
  public BatchSource scan(int[] columns, long offset, long limit) {
    return range(offset, limit).scan(columns);
  }

  public synchronized StoredRows range(long offset, long limit) {
    StoredRows some = StoredRows.of(schema, pages(), offset, limit);
    return some.size() == rows ? some.within(List.of(ranges)) : some;
  }

  /** Returns the pages of the writers that have finished, in order. */
  synchronized List<StoredPage> pages() {
    pages.sort(Comparator.comparingLong(StoredPage::morsel));
    return List.copyOf(pages);
  }

  /** Returns a scan of some columns in which each page is a part, and what closing it does. */
  public synchronized PartSource scanPartitions(int[] columns, Runnable close) {
    List<StoredPage> sorted =
        pages.stream()
            .sorted(
                Comparator.comparingInt(StoredPage::partition)
                    .thenComparingLong(StoredPage::morsel))
            .toList();
    return PartSource.of(
        partitions,
        sorted.stream().map(page -> new PartSource.Part(page.partition(), page.rows())).toList(),
        workspace -> new StoredPageReader(schema, sorted, columns, workspace),
        close);
  }

  /** Frees the rows. No scan may still be running. */
  @Override
  public synchronized void close() {
    stores.forEach(PageStore::close);
  }

  /** Returns the columns that its pages have. */
  StructType stored() {
    return stored;
  }
}
