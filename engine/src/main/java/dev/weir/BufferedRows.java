package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.function.Consumer;

/** A writer that hands its rows on some thousands at a time. */
abstract sealed class BufferedRows extends RowWriter permits Appender, ShuffleWriter {
  private static final int BUFFER_ROWS = 32_768;
  private static final int BUFFER_BYTES = 2 * 1024 * 1024;

  private final String name;
  private final Consumer<HeapBatch> taker;
  private boolean closed;

  BufferedRows(String name, StructType schema, Consumer<HeapBatch> taker) {
    super(schema, new HeapBatch(schema));
    this.name = name;
    this.taker = taker;
  }

  @Override
  final void beforeRows() {
    if (closed) {
      throw new WeirException(ErrorCode.CLOSED, "The writer of " + name + " is closed.");
    }
    if (rows.size() >= BUFFER_ROWS || rows.bytes() >= BUFFER_BYTES) {
      handOver();
    }
  }

  /**
   * Hands over the whole rows. If that fails, those that the taker left stay, and it can be tried
   * again.
   */
  final void handOver() {
    if (rows.size() > 0) {
      try {
        taker.accept(rows);
        rows.truncate(0);
      } finally {
        keep(rows.size());
      }
    }
  }

  /** Refuses further rows, and returns false if it already did. */
  final boolean shut() {
    boolean wasOpen = !closed;
    closed = true;
    keep(rows.size());
    return wasOpen;
  }
}
