package dev.weir.tables.live;

import dev.weir.core.Cancellation;
import dev.weir.core.Resource;
import dev.weir.core.Settings;
import dev.weir.core.Workers;
import dev.weir.memory.Budget;
import dev.weir.tables.Table;
import dev.weir.tables.index.PinnedMemory;
import dev.weir.tables.memory.RowStore;
import dev.weir.types.StructType;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;

/** What an engine lends to its live tables. Thread-safe. */
public interface TableStorage {
  /** Returns the engine's settings. */
  Settings settings();

  InstantSource clock();

  PinnedMemory pinned();

  Upkeep upkeep();

  Workers workers();

  /** Returns what closes with the engine. */
  Set<Resource> open();

  Cancellation newCancellation();

  /**
   * Keeps the engine's memory from being freed until {@link #leave}. Closing it cancels the visit.
   */
  void enter(Cancellation visit);

  void leave(Cancellation visit);

  Budget newBudget(String name, long cap);

  /** Makes an empty store for a table's rows, for a caller that has entered. */
  RowStore newRows(String name, StructType schema);

  /**
   * Builds a hash table of some rows for joins on some columns, or fails with {@code
   * BROADCAST_LIMIT}.
   *
   * @param needed whether to wait for running queries to give back memory
   */
  HashTable keepHashTable(Table rows, List<Integer> keys, boolean needed, Settings session);

  /** A hash table, whose form only the operators know. */
  record HashTable(Object table, Runnable free) {}
}
