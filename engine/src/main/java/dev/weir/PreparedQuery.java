package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.session.Prepared;
import dev.weir.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * A query that is planned once and run many times, from any number of threads. Small work runs on
 * the caller's thread in buffers that are kept, and a join's table is kept while its rows are
 * unchanged. Each run sees the tables as they are then.
 */
public final class PreparedQuery implements AutoCloseable {
  final Session session;
  private final Prepared prepared;
  private volatile boolean closed;

  PreparedQuery(Session session, Prepared prepared) {
    this.session = session;
    this.prepared = prepared;
  }

  /** Makes a holder for parameters, inputs and results, which one thread uses for run after run. */
  public QueryCall newCall() {
    open();
    return new QueryCall(this);
  }

  /** Runs the query with a value for each {@code ?}, and returns all its rows in a new batch. */
  public ColumnBatch run(@Nullable Object... values) {
    return call(values).run();
  }

  /**
   * Runs an INSERT, UPDATE, DELETE or MERGE with a value for each {@code ?}, and returns how many
   * rows it changed.
   */
  public long update(@Nullable Object... values) {
    return call(values).update();
  }

  private QueryCall call(@Nullable Object[] values) {
    QueryCall call = newCall();
    for (int at = 0; at < values.length; at++) {
      call.set(at + 1, values[at]);
    }
    return call;
  }

  Prepared open() {
    if (closed) {
      throw new WeirException(ErrorCode.CLOSED, "The prepared query is closed.");
    }
    return prepared;
  }

  /** Frees the buffers and tables that it keeps, once the runs that use them have ended. */
  @Override
  public void close() {
    closed = true;
    prepared.close();
  }
}
