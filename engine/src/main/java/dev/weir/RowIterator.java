package dev.weir;

import dev.weir.expressions.time.Zone;
import dev.weir.runtime.results.Result;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;

/**
 * A finished query's rows, in order. They wait in the engine's memory or its spill files, and come
 * to the heap a batch at a time. Close it if it is not read to the end. Any thread may use it.
 */
public final class RowIterator implements Iterator<Row>, AutoCloseable {
  private final Result result;
  private final StructType schema;
  private final Deque<Row> ready = new ArrayDeque<>();
  private boolean finished;

  private final Zone zone;

  RowIterator(Result result, StructType schema, Zone zone) {
    this.zone = zone;
    this.result = result;
    this.schema = schema;
  }

  /** Returns the report of the query that made these rows. */
  public QueryReport report() {
    return new QueryReport(result.profile());
  }

  /** Returns whether a row is left, and frees the result if none is. */
  @Override
  public synchronized boolean hasNext() {
    while (ready.isEmpty() && !finished) {
      if (!result.nextBatch(this::copy)) {
        finished = true;
        result.close();
      }
    }
    return !ready.isEmpty();
  }

  private void copy(Batch batch) {
    Values.forEachRow(batch, values -> ready.add(new Row(values, schema, zone)));
  }

  /** Returns the next row. */
  @Override
  public synchronized Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException("No row is left.");
    }
    return ready.remove();
  }

  /** Frees the rows that were not read. Asking for one after this fails with {@code CLOSED}. */
  @Override
  public synchronized void close() {
    ready.clear();
    result.close();
  }
}
