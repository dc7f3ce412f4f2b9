package dev.weir.tables.memory;

import dev.weir.core.Counters;
import dev.weir.core.Resource;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Budget;
import dev.weir.shuffle.PageStores;
import dev.weir.shuffle.SharedPages;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.shuffle.files.SpillDirectory;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import java.util.Set;

/**
 * Rows that outlive their query, with the memory and files that they take. Its monitor keeps a
 * reader on a user's thread and {@link #close} apart.
 */
public final class RowStore implements Resource {
  private final Budget budget;
  private final PageStores stores;
  private final BatchStore store;
  private final Settings settings;
  private final Set<Resource> open;
  private boolean closed;

  /** Makes an empty store, which is in the engine's set until it is closed. */
  public RowStore(
      Budget budget,
      SpillDirectory directory,
      SharedPages sharedPages,
      PageStores.Mode mode,
      StructType schema,
      Settings settings,
      Counters counters,
      Set<Resource> open) {
    this.budget = budget;
    this.open = open;
    this.settings = settings;
    stores = PageStores.lasting(budget, directory, mode, sharedPages);
    long cap = Math.min(budget.cap(), settings.find(Settings.QUERY_MEMORY).orElse(Long.MAX_VALUE));
    store =
        new BatchStore(
            stores,
            budget.name(),
            schema,
            mode == PageStores.Mode.CACHE
                ? BatchStore.cachedPageBytes(cap)
                : BatchStore.pageBytes(cap),
            counters);
    open.add(this);
  }

  public BatchStore store() {
    return store;
  }

  public Workspace newWorkspace() {
    return Workspace.of(budget.reservation(budget.name()), settings);
  }

  public synchronized void requireOpen() {
    if (closed) {
      throw new WeirException(ErrorCode.CLOSED, budget.name() + " is closed.");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    open.remove(this);
    try (budget) {
      stores.close();
    }
  }
}
