package dev.weir.formats.encoding;

import dev.weir.core.Cancellation;
import dev.weir.core.Workers;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Fills several small chunks at once, each with a stripe of consecutive rows. */
final class RowStripes<C extends OutputFormat.Chunk> implements ChunkEncoder<C> {
  private final List<C> chunks;
  private final long[] rows;
  private final long chunkBytes;
  private final Workers workers;
  private final Cancellation cancellation;
  private final BatchBuffer buffer;

  /**
   * How many rows fill all the chunks, going by the last rows. Text can be far longer than its
   * values.
   */
  private long mostRows;

  RowStripes(
      OutputFormat<C> format, Workspace workspace, long chunkBytes, Workers workers, int stripes) {
    this.chunkBytes = chunkBytes;
    this.workers = workers;
    chunks = Stream.generate(() -> format.newChunk(workspace)).limit(stripes).toList();
    rows = new long[stripes];
    cancellation = workspace.cancellation();
    buffer = new BatchBuffer(workspace, 2 * chunkBytes * stripes);
  }

  /** Returns the memory of a stripe: its rows in the buffer, and its chunk as that grows. */
  static long stripeBytes(OutputFormat<?> format, long chunkBytes) {
    return 5 * chunkBytes + format.overheadBytes();
  }

  @Override
  public void add(Batch batch, int from, int to) {
    if (!buffer.add(batch, from, to)) {
      // Rows too large to copy go in the first chunk, after the rest, so that only that one grows.
      buffer.take().forEach(earlier -> addTo(0, earlier, 0, earlier.size()));
      addTo(0, batch, from, to);
    }
  }

  private void addTo(int stripe, Batch batch, int from, int to) {
    chunks.get(stripe).add(batch, from, to);
    rows[stripe] += to - from;
  }

  @Override
  public boolean isFull() {
    return rows[0] > 0 || buffer.isFull() || buffer.rows() >= mostRows;
  }

  @Override
  public void flush(Taker<C> taker) throws IOException {
    List<? extends Batch> batches = buffer.take();
    int stripes = Math.clamp(batches.size(), 1, chunks.size());
    workers.forEach(
        stripes,
        cancellation,
        stripe -> {
          batches
              .subList(batches.size() * stripe / stripes, batches.size() * (stripe + 1) / stripes)
              .forEach(batch -> addTo(stripe, batch, 0, batch.size()));
          chunks.get(stripe).seal();
        });
    long allRows = 0;
    long allBytes = 1;
    for (int stripe = 0; stripe < stripes; stripe++) {
      C chunk = chunks.get(stripe);
      allRows += rows[stripe];
      allBytes += chunk.bytes();
      taker.take(chunk, rows[stripe]);
      chunk.clear();
      rows[stripe] = 0;
    }
    mostRows =
        chunks.size()
            * Math.max(
                batches.isEmpty() ? 0 : batches.getFirst().size(), chunkBytes * allRows / allBytes);
  }
}
