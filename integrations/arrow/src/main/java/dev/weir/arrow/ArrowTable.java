package dev.weir.arrow;

import dev.weir.DataFrame;

/**
 * Arrow vectors that queries read where they lie. It holds a reference to their buffers, so close
 * it before their allocator. Thread-safe.
 */
public final class ArrowTable implements AutoCloseable {
  private final SharedVectors vectors;
  private final DataFrame frame;

  ArrowTable(SharedVectors vectors, DataFrame frame) {
    this.vectors = vectors;
    this.frame = frame;
  }

  /** Returns its rows, for any number of queries until it is closed. */
  public DataFrame toDF() {
    return frame;
  }

  /**
   * Lets the buffers go: at once, or when the queries that are reading them stop. A later query
   * fails with {@code CLOSED}.
   */
  @Override
  public void close() {
    vectors.close();
  }
}
