package dev.weir.formats.encoding;

import dev.weir.core.Workers;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import java.io.IOException;

/** Turns one driver's rows into chunks, in their order. */
public interface ChunkEncoder<C extends OutputFormat.Chunk> {
  /** Takes a sealed chunk, which is cleared afterwards. */
  interface Taker<C> {
    void take(C chunk, long rows) throws IOException;
  }

  /** Takes the rows from {@code from} up to {@code to}. */
  void add(Batch batch, int from, int to);

  /** Returns whether it must be flushed before it takes more rows. */
  boolean isFull();

  /** Gives out all the rows that it has taken, of which there is at least one. */
  void flush(Taker<C> taker) throws IOException;

  /**
   * Makes an encoder that uses as many workers as some spare memory allows.
   *
   * @param chunkBytes the size at which a chunk is full
   */
  static <C extends OutputFormat.Chunk> ChunkEncoder<C> of(
      OutputFormat<C> format,
      Workspace workspace,
      long chunkBytes,
      Workers workers,
      long spareBytes) {
    // With more tasks than threads, the threads finish at about the same time.
    int mostTasks = workers.threads() == 1 ? 1 : 4 * workers.threads();
    int stripes =
        (int) Math.min(mostTasks, spareBytes / RowStripes.stripeBytes(format, chunkBytes));
    if (format.joinsSmallChunks() && stripes > 1) {
      return new RowStripes<>(format, workspace, chunkBytes, workers, stripes);
    }
    return format
        .newColumnarChunk(workspace, mostTasks, spareBytes / 2)
        .<ChunkEncoder<C>>map(
            chunk -> new ColumnGroups<>(chunk, workspace, chunkBytes, workers, spareBytes / 2))
        .orElseGet(() -> new Serial<>(format.newChunk(workspace), chunkBytes));
  }

  /** Encodes rows as they come, on the driver's thread. */
  final class Serial<C extends OutputFormat.Chunk> implements ChunkEncoder<C> {
    private final C chunk;
    private final long chunkBytes;
    private long rows;

    private Serial(C chunk, long chunkBytes) {
      this.chunk = chunk;
      this.chunkBytes = chunkBytes;
    }

    @Override
    public void add(Batch batch, int from, int to) {
      chunk.add(batch, from, to);
      rows += to - from;
    }

    @Override
    public boolean isFull() {
      return chunk.bytes() >= chunkBytes;
    }

    @Override
    public void flush(Taker<C> taker) throws IOException {
      chunk.seal();
      taker.take(chunk, rows);
      chunk.clear();
      rows = 0;
    }
  }
}
