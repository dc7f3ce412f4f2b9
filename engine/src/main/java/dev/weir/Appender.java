package dev.weir;

import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.function.Consumer;

/**
 * Adds rows to a {@link MemoryTable}, for one thread. Queries see them after {@link #flush} or
 * {@link #close}, or sooner once some thousands have gathered, and never see part of a row.
 */
public final class Appender extends BufferedRows implements AutoCloseable {
  Appender(String name, StructType schema, Consumer<HeapBatch> taker) {
    super(name, schema, taker);
  }

  /** Makes the rows so far visible. It must not come in the middle of a row. */
  public void flush() {
    requireWholeRows();
    beforeRows();
    handOver();
  }

  /** Flushes the whole rows, and refuses any more. */
  @Override
  public void close() {
    shut();
    handOver();
  }
}
