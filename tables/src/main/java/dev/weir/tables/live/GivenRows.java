package dev.weir.tables.live;

import dev.weir.tables.memory.CachedTable;
import dev.weir.vectors.heap.HeapBatch;

/** Rows for a writer, on the heap or in a query's cache. Closing it frees a cache. */
public sealed interface GivenRows extends AutoCloseable {
  long size();

  @Override
  default void close() {}

  /** The rows of a batch from one up to another. */
  record OnHeap(HeapBatch rows, int from, int to) implements GivenRows {
    public OnHeap(HeapBatch rows) {
      this(rows, 0, rows.size());
    }

    @Override
    public long size() {
      return (long) to - from;
    }
  }

  record Cached(CachedTable rows) implements GivenRows {
    @Override
    public long size() {
      return rows.estimatedRows();
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
