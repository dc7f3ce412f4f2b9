package dev.weir.runtime.results;

import dev.weir.errors.WeirException;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.tables.memory.RowStore;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.heap.HeapBatch;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A finished query's rows, to be read once and in order. Any thread may call any method. */
public final class Result implements AutoCloseable {
  private final RowStore rows;
  private final QueryProfile profile;
  private final RowsReader reader;
  private final Runnable endWatch;
  private @Nullable WeirException failure;

  public Result(RowStore rows, int columnCount, QueryProfile profile, OpenResults open) {
    this.rows = rows;
    this.profile = profile;
    reader = new RowsReader(rows, columnCount);
    endWatch = open.watch(this, rows);
  }

  public QueryProfile profile() {
    return profile;
  }

  public long rowCount() {
    return rows.store().rows();
  }

  /** Shows the next batch to a consumer, which must not keep it, or returns false at the end. */
  public boolean nextBatch(Consumer<Batch> consumer) {
    synchronized (rows) {
      rows.requireOpen();
      if (failure != null) {
        throw failure;
      }
      try {
        return reader.next(consumer);
      } catch (WeirException e) {
        // Going on would skip the rows that could not be read.
        failure = e;
        throw e;
      }
    }
  }

  /** Runs work in memory that lasts as long as the result, which cannot close meanwhile. */
  public <T> T withMemory(Function<Workspace, T> work) {
    synchronized (rows) {
      rows.requireOpen();
      return work.apply(rows.newWorkspace());
    }
  }

  /** Adds all the rows to a batch, and closes. */
  public void drainInto(HeapBatch batch) {
    try {
      while (nextBatch(batch::add)) {}
    } finally {
      close();
    }
  }

  @Override
  public void close() {
    endWatch.run();
    rows.close();
  }
}
