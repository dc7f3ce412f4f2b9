package dev.weir.runtime;

import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Budget;
import dev.weir.shuffle.PageStores;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.shuffle.files.SpillDirectory;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import java.util.Set;

/**
 * Rows that outlive their query, with the memory and files that they take. Its monitor keeps a
 * reader on a user's thread and {@link #close} apart.
 */
final class KeptRows implements AutoCloseable {
  private final Budget budget;
  private final PageStores stores;
  private final BatchStore store;
  private final Settings settings;
  private final Set<KeptRows> open;
  private boolean closed;

  /** Makes an empty store, which is in the engine's set until it is closed. */
  KeptRows(
      Budget budget,
      SpillDirectory directory,
      PageStores.Mode mode,
      StructType schema,
      Settings settings,
      Counters counters,
      Set<KeptRows> open) {
    this.budget = budget;
    this.open = open;
    this.settings = settings;
    stores = new PageStores(budget, directory, mode);
    long cap = Math.min(budget.cap(), settings.find(Settings.QUERY_MEMORY).orElse(Long.MAX_VALUE));
    store = new BatchStore(stores, budget.name(), schema, BatchStore.pageBytes(cap), counters);
    open.add(this);
  }

  BatchStore store() {
    return store;
  }

  Workspace newWorkspace() {
    return Workspace.of(budget.reservation(budget.name()), settings);
  }

  synchronized void requireOpen() {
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
