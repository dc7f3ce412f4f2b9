package dev.weir.shuffle;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows distributed into partitions by any number of drivers, and read once they have all finished.
 * Thread-safe.
 */
public final class PartitionedRows implements AutoCloseable {
  /** What the rows are for, which decides how they are kept. */
  public enum Use {
    /** An operator's input. */
    HELD,
    /** An exchange, whose pages are packed when they are likely to reach a file. */
    EXCHANGED,
    /**
     * Rows on their way from one partition to finer ones, which go to a file only for want of
     * memory.
     */
    SCRATCH
  }

  /** The heap of each partition's sizes, and of its place in each store. */
  private static final int PARTITION_BYTES = 20;

  private static final int PLACE_BYTES = 8;

  /** The heap of a store's list of pages, with its first page. */
  private static final int LIST_BYTES = 256;

  private static final int FEW_WRITERS = 4;

  private volatile boolean manyWriters;
  private final Use use;
  private final PageStores owner;
  private final String name;
  private final RowLayout layout;
  private final Counters counters;
  private final long[] rows;
  private final long[] bytes;
  private final AtomicLong heapBytes = new AtomicLong();

  /** Only ever added to, and read by partitions without a lock. */
  private final List<PageStore> stores = new CopyOnWriteArrayList<>();

  /** For each store, how many pages of each partition its finished writers added. */
  private final List<int[]> pageCounts = new ArrayList<>();

  /** The partitions with pages that have been asked for since a writer last added to them. */
  private final @Nullable Partition[] known;

  /** Stores whose writer has finished. The next writer takes one over, to keep files few. */
  private final Deque<PageStore> idle = new ArrayDeque<>();

  public PartitionedRows(
      PageStores owner, String name, RowLayout layout, int count, Counters counters) {
    this(owner, name, layout, count, counters, Use.HELD);
  }

  public PartitionedRows(
      PageStores owner, String name, RowLayout layout, int count, Counters counters, Use use) {
    this.use = use;
    this.owner = owner;
    this.name = name;
    this.layout = layout;
    this.counters = counters;
    hold((long) PARTITION_BYTES * count);
    rows = new long[count];
    bytes = new long[count];
    known = new Partition[count];
  }

  public RowLayout layout() {
    return layout;
  }

  /** Returns the number of partitions. */
  public int count() {
    return rows.length;
  }

  /**
   * Opens one driver's writer, which keeps an open page of this size for each partition it uses.
   */
  public PartitionWriter writer(int pageBytes, Workspace workspace) {
    return writer(0, count(), pageBytes, workspace);
  }

  /** Opens a writer of only some consecutive partitions, which it numbers from 0. */
  public PartitionWriter writer(int first, int count, int pageBytes, Workspace workspace) {
    PageStore store = takeStore();
    return new PartitionWriter(this, store, first, count, pageBytes, workspace);
  }

  /** Counts heap that is kept until the rows are closed. */
  private void hold(long more) {
    heapBytes.addAndGet(more);
    owner.heap.add(more);
  }

  /** Counts the heap of a partition that a store is about to have its first page of. */
  void holdList() {
    hold(LIST_BYTES);
  }

  /** Returns whether many writers share the rows, and their pages are unlikely to reach a file. */
  boolean isSpreadThinly() {
    return manyWriters && owner.mode != PageStores.Mode.ALWAYS && owner.budget.hasRoomToSpare();
  }

  boolean packsNow() {
    return (use == Use.EXCHANGED && owner.mode == PageStores.Mode.ALWAYS)
        || (use != Use.HELD && !owner.budget.hasRoomToSpare());
  }

  /** Publishes a writer's pages: whoever sees their sizes can read them. */
  synchronized void commit(
      PageStore store, int first, long[] writtenRows, long[] writtenBytes, int[] writtenPages) {
    int[] pages = pageCounts.get(stores.indexOf(store));
    for (int partition = 0; partition < writtenRows.length; partition++) {
      rows[first + partition] += writtenRows[partition];
      bytes[first + partition] += writtenBytes[partition];
      pages[first + partition] += writtenPages[partition];
      Partition stale = known[first + partition];
      if (stale != null) {
        hold(-stale.heapBytes());
        known[first + partition] = null;
      }
    }
    idle.add(store);
    if (count() > 1 || use == Use.EXCHANGED) {
      counters.add(Counter.SHUFFLE_BYTES, Arrays.stream(writtenBytes).sum());
    }
  }

  /** All of a stage's drivers start at once, so a store is made outside the monitor. */
  private PageStore takeStore() {
    synchronized (this) {
      if (!idle.isEmpty()) {
        return idle.remove();
      }
    }
    hold((long) PLACE_BYTES * count());
    PageStore store = owner.create(name, count(), counters, page -> RowPage.relocate(layout, page));
    store.writesAtOnce &= use != Use.SCRATCH;
    int[] pages = new int[count()];
    synchronized (this) {
      stores.add(store);
      manyWriters = stores.size() > FEW_WRITERS;
      pageCounts.add(pages);
    }
    return store;
  }

  public synchronized long totalRows() {
    return Arrays.stream(rows).sum();
  }

  /** Returns the bytes of all rows and their strings. */
  public synchronized long totalBytes() {
    return Arrays.stream(bytes).sum();
  }

  /** Returns a partition, with the rows of the writers that have finished. */
  public synchronized Partition partition(int number) {
    Partition partition = known[number];
    if (partition == null) {
      int[] firstPages = new int[stores.size() + 1];
      for (int store = 0; store < stores.size(); store++) {
        firstPages[store + 1] = firstPages[store] + pageCounts.get(store)[number];
      }
      partition = new Partition(layout, stores, firstPages, number, rows[number], bytes[number]);
      if (partition.pageCount() > 0) {
        hold(partition.heapBytes());
        known[number] = partition;
      }
    }
    return partition;
  }

  public List<Partition> all() {
    return IntStream.range(0, count()).mapToObj(this::partition).toList();
  }

  @Override
  public synchronized void close() {
    stores.forEach(PageStore::close);
    Arrays.fill(known, null);
    owner.heap.add(-heapBytes.getAndSet(0));
  }
}
