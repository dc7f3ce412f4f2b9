package dev.weir;

import dev.weir.core.UserCode;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.time.Zone;
import dev.weir.runtime.Engine;
import dev.weir.runtime.results.BatchStream;
import dev.weir.session.Session;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.stream.BatchSink;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A running query's rows, a batch at a time and in their order. The query pauses while it is a few
 * megabytes ahead, and its memory can then spill. Read it to the end or close it. One that is
 * dropped unclosed is reclaimed and logged once the collector finds it.
 *
 * {@snippet :
 * try (BatchCursor cursor = frame.cursor()) {
 *   while (cursor.next()) {
 *     ColumnBatch batch = cursor.batch();
 *   }
 * }
 * }
 */
public final class BatchCursor implements AutoCloseable {
  private final StructType schema;
  private final Zone zone;
  private final BatchStream stream;
  private final CompletableFuture<?> query;
  private volatile @Nullable ColumnBatch batch;

  /** Starts a query that runs into the sink which a supplier gives for each attempt. */
  BatchCursor(Session session, StructType schema, Consumer<Supplier<BatchSink>> run) {
    this.schema = schema;
    zone = session.zone();
    session.requireOpen();
    UserCode.requireOutside("run another");
    BatchStream rows =
        session.engine().newStream(schema, watch(new WeakReference<>(this), session.engine()));
    stream = rows;
    query =
        session
            .background()
            .start(() -> {
              try {
                run.accept(rows::restart);
                rows.end(null);
                rows.parkWhatIsLeft();
              } catch (RuntimeException | Error e) {
                rows.end(
                    e instanceof WeirException known
                        ? known
                        : new WeirException(ErrorCode.INTERNAL, "The query failed: " + e, e));
              }
              return rows;
            });
  }

  private static BooleanSupplier watch(Reference<BatchCursor> cursor, Engine engine) {
    AtomicBoolean reported = new AtomicBoolean();
    return () -> {
      boolean gone = cursor.refersTo(null);
      if (gone && !reported.getAndSet(true)) {
        engine.resources().telemetry.unclosed();
      }
      return gone;
    };
  }

  /** Returns the columns. */
  public StructType schema() {
    return schema;
  }

  /**
   * Waits for the next batch, and returns false at the end. The query's own failure is thrown here.
   */
  public boolean next() {
    try {
      batch = null;
      HeapBatch rows = stream.take();
      batch = rows == null ? null : new ColumnBatch(schema, rows, () -> zone);
      return rows != null;
    } catch (InterruptedException e) {
      close();
      Thread.currentThread().interrupt();
      throw new WeirException(ErrorCode.CANCELLED, "The cursor's thread was interrupted.", e);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Returns the current batch, which has a row at least and is the caller's to keep. */
  public ColumnBatch batch() {
    ColumnBatch current = batch;
    if (current == null) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "There is no batch: next() must return true first.");
    }
    return current;
  }

  /** Tells the query to stop if it is still running, without waiting. Any thread may call it. */
  @Override
  public void close() {
    stream.end(new WeirException(ErrorCode.CLOSED, "The cursor is closed."));
    query.cancel(true);
  }
}
