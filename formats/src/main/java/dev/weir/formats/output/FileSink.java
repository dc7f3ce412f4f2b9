package dev.weir.formats.output;

import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchSink;
import dev.weir.vectors.BatchWriter;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** Takes rows whose last columns, if there are partitions, are theirs and are sorted. */
final class FileSink<C extends OutputFormat.Chunk> implements BatchSink {
  private final OutputFormat<C> format;
  private final FileSequence<C> files;
  private final Path target;
  private final PartitionRuns runs;
  private final long chunkBytes;
  private final boolean ordered;

  /** The folder being filled. With partitions there is one writer at a time. */
  private List<String> folder = List.of();

  FileSink(
      OutputFormat<C> format,
      FileSequence<C> files,
      Destination destination,
      long chunkBytes,
      boolean ordered) {
    this.format = format;
    this.files = files;
    this.chunkBytes = chunkBytes;
    this.ordered = ordered;
    target = destination.path();
    runs = new PartitionRuns(destination.partitions());
  }

  @Override
  public int maxWriters() {
    return ordered ? 1 : Integer.MAX_VALUE;
  }

  @Override
  public BatchWriter open(Workspace workspace) {
    return new Writer(format.newChunk(workspace));
  }

  private final class Writer implements BatchWriter {
    /** Row groups of about this many rows can still be read by many workers, and be pruned. */
    private static final int CHUNK_ROWS = 256 * 1024;

    private final C chunk;
    private long rows;
    private long room;

    Writer(C chunk) {
      this.chunk = chunk;
    }

    @Override
    public void write(Batch batch, long piece) {
      try {
        for (int from = 0; from < batch.size(); ) {
          enter(runs.folders(batch, from));
          from = add(batch, from, runs.end(batch, from));
        }
      } catch (IOException | InvalidPathException e) {
        throw Destination.failure(target, e);
      }
    }

    private void enter(List<String> names) throws IOException {
      if (!names.equals(folder)) {
        flush();
        files.enter(names);
        folder = names;
      }
    }

    /** Adds as many of some rows as the file has room for, and returns the first that is left. */
    private int add(Batch batch, int from, int to) throws IOException {
      room = rows == 0 ? files.room() : room;
      int count = (int) Math.min(to - from, room - rows);
      chunk.add(batch, from, from + count);
      rows += count;
      if (rows >= Math.min(room, CHUNK_ROWS) || chunk.bytes() >= chunkBytes) {
        flush();
      }
      return from + count;
    }

    private void flush() throws IOException {
      if (rows > 0) {
        chunk.seal();
        files.append(chunk, rows);
        chunk.clear();
        rows = 0;
      }
    }

    @Override
    public void finish() {
      try {
        flush();
      } catch (IOException e) {
        throw Destination.failure(target, e);
      }
    }
  }
}
