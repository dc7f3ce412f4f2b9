package dev.weir.tables.live;

import dev.weir.core.Cancellation;
import dev.weir.core.Resource;
import dev.weir.tables.index.IndexKey;
import dev.weir.tables.index.IndexTree;
import dev.weir.tables.index.TreeCursor;
import dev.weir.tables.segments.RowFetcher;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.heap.HeapBatch;
import java.util.List;

/**
 * Reads some columns of a live table's rows by their primary key, with no lock and no garbage.
 * Thread-safe.
 */
public final class KeyReader {
  private final LiveTable table;
  private final int[] columns;
  private final IdleBuffers<Buffers> idle;

  private final class Buffers implements Resource {
    final Cancellation visit = table.storage.newCancellation();
    final Workspace workspace = table.newWorkspace();
    final TreeCursor cursor = new TreeCursor();
    final RowFetcher fetcher = new RowFetcher(table.shape().schema(), columns, workspace);
    final long[] id = new long[1];

    @Override
    public void close() {
      workspace.reservation().close();
    }
  }

  KeyReader(LiveTable table, List<Integer> columns) {
    this.table = table;
    this.columns = LiveScan.array(columns);
    idle =
        new IdleBuffers<>(
            Integer.highestOneBit(4 * Runtime.getRuntime().availableProcessors()), table.budget);
  }

  /** Adds the row that has a key to a batch, if there is one. */
  public void read(IndexKey key, HeapBatch into) {
    LiveVersion version = table.retain();
    try {
      Buffers buffers = idle.take();
      read(version, key, into, buffers == null ? new Buffers() : buffers);
    } finally {
      version.release();
    }
  }

  private void read(LiveVersion version, IndexKey key, HeapBatch into, Buffers buffers) {
    table.storage.enter(buffers.visit);
    try {
      buffers.id[0] = buffers.cursor.find(version.trees[0], key);
      if (buffers.id[0] != IndexTree.NONE) {
        into.add(buffers.fetcher.show(version.segments, buffers.id, 0, 1));
      }
    } finally {
      buffers.fetcher.close();
      table.storage.leave(buffers.visit);
      idle.put(buffers);
    }
  }

  void close() {
    idle.close();
  }
}
