package dev.weir.tables.memory;

import dev.weir.tables.Table;

/** One version of a {@link VersionedTable}, which is freed after its last reader. Thread-safe. */
public interface TableVersion extends Table {
  /** Becomes one more holder, or returns false if the rows are already freed. */
  boolean tryRetain();

  void release();

  /** Returns an object that versions share if they have the same rows in the same order. */
  default Object contents() {
    return this;
  }
}
