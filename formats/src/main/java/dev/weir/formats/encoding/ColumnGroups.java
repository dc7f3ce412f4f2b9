package dev.weir.formats.encoding;

import dev.weir.core.Cancellation;
import dev.weir.core.Sizes;
import dev.weir.core.Workers;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Fills one large chunk, with a task for each group of its columns. */
final class ColumnGroups<C extends OutputFormat.Chunk> implements ChunkEncoder<C> {
  /** This much takes a few milliseconds to encode, and is still in the processor's cache. */
  private static final long MOST_BUFFERED = 4 * Sizes.MIB;

  private static final int LEAST_SHARED_ROWS = 1024;

  private final OutputFormat.Columnar<C> columns;
  private final long chunkBytes;
  private final Workers workers;
  private final Cancellation cancellation;
  private final BatchBuffer buffer;

  /** The groups, with those that took longest first, so that no thread starts a long one last. */
  private final List<Integer> order;

  private final long[] nanos;
  private long rows;
  private long encodedBytes;

  ColumnGroups(
      OutputFormat.Columnar<C> columns,
      Workspace workspace,
      long chunkBytes,
      Workers workers,
      long spareBytes) {
    this.columns = columns;
    this.chunkBytes = chunkBytes;
    this.workers = workers;
    cancellation = workspace.cancellation();
    nanos = new long[columns.groups()];
    order = new ArrayList<>(IntStream.range(0, nanos.length).boxed().toList());
    // A chunk may grow past its size by what was buffered.
    buffer =
        new BatchBuffer(workspace, Math.min(MOST_BUFFERED, Math.min(spareBytes, chunkBytes / 2)));
  }

  @Override
  public void add(Batch batch, int from, int to) {
    rows += to - from;
    if (!buffer.add(batch, from, to)) {
      encode(false);
      columns.chunk().add(batch, from, to);
      encodedBytes = columns.chunk().bytes();
    } else if (buffer.isFull()) {
      encode(false);
      encodedBytes = columns.chunk().bytes();
    }
  }

  private void encode(boolean seals) {
    List<? extends Batch> batches = buffer.take();
    if (batches.isEmpty() && !seals) {
      return;
    }
    // Waking a worker costs more than encoding a few rows.
    (rows < LEAST_SHARED_ROWS ? Workers.NONE : workers)
        .forEach(
            columns.groups(),
            cancellation,
            task -> {
              int group = order.get(task);
              long start = System.nanoTime();
              batches.forEach(batch -> columns.add(group, batch));
              if (seals) {
                columns.seal(group);
              }
              nanos[group] += System.nanoTime() - start;
            });
    order.sort(Comparator.comparingLong(group -> -nanos[group]));
  }

  @Override
  public boolean isFull() {
    return encodedBytes >= chunkBytes;
  }

  @Override
  public void flush(Taker<C> taker) throws IOException {
    encode(true);
    taker.take(columns.chunk(), rows);
    columns.chunk().clear();
    rows = 0;
    encodedBytes = 0;
  }
}
