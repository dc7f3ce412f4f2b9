package dev.weir.shuffle;

import dev.weir.core.Counters;
import dev.weir.memory.Budget;
import dev.weir.shuffle.files.SpillDirectory;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The page stores of one query or cached table. Closing it closes those still open. */
public final class PageStores implements AutoCloseable {
  /** When pages go to files. */
  public enum Mode {
    /** When the memory is needed. */
    WHEN_NEEDED,
    /** As soon as they are full. */
    ALWAYS,
    /** When the memory is needed; they come back when read while there is room to spare. */
    CACHE
  }

  final Budget budget;
  final SpillDirectory directory;
  final Mode mode;
  final PartitionHeap heap = new PartitionHeap();

  /** Null for the stores of a running query, which share neither pages nor files. */
  final @Nullable SharedPages sharedPages;

  final Set<PageStore> open = ConcurrentHashMap.newKeySet();

  /**
   * Makes the stores of a running query, each with a file of its own so that drivers spill side by
   * side.
   */
  public PageStores(Budget budget, SpillDirectory directory, Mode mode) {
    this(budget, directory, mode, null);
  }

  /**
   * Makes the stores of a table or a result. An engine may have thousands, so small ones share
   * files, and tables of a few rows share pages.
   */
  public static PageStores lasting(
      Budget budget, SpillDirectory directory, Mode mode, SharedPages sharedPages) {
    return new PageStores(budget, directory, mode, sharedPages);
  }

  private PageStores(
      Budget budget, SpillDirectory directory, Mode mode, @Nullable SharedPages sharedPages) {
    this.sharedPages = sharedPages;
    this.budget = budget;
    this.directory = directory;
    this.mode = mode;
  }

  /**
   * Opens a store.
   *
   * @param relocator fixes the pointers inside a page that was read back, given its new address
   */
  public PageStore create(String name, int lists, Counters counters, LongConsumer relocator) {
    PageStore store = new PageStore(this, name, lists, counters, relocator);
    open.add(store);
    budget.register(store);
    return store;
  }

  /** Counts heap that the query keeps for some partitions until it ends. */
  public void holdHeap(long bytes) {
    heap.add(bytes);
  }

  public Mode mode() {
    return mode;
  }

  @Override
  public void close() {
    try (heap) {
      open.forEach(PageStore::close);
    }
  }
}
