package dev.weir.formats.output;

import dev.weir.formats.encoding.ChunkEncoder;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.BatchWriter;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes rows whose last columns choose their slot, and which come slot after slot. */
final class FileSink<C extends OutputFormat.Chunk> implements BatchSink {
  /** Row groups of about this many rows can still be read by many workers, and be pruned. */
  private static final int CHUNK_ROWS = 256 * 1024;

  private final Slots<C> slots;
  private final Staging staging;
  private final SlotRuns runs;

  private final boolean ordered;
  private final Function<Workspace, ChunkEncoder<C>> encoders;

  FileSink(
      Function<Workspace, ChunkEncoder<C>> encoders,
      Slots<C> slots,
      Staging staging,
      SlotRuns runs,
      boolean ordered) {
    this.encoders = encoders;
    this.slots = slots;
    this.staging = staging;
    this.runs = runs;

    this.ordered = ordered;
  }

  @Override
  public int maxWriters() {
    return ordered ? 1 : Integer.MAX_VALUE;
  }

  @Override
  public BatchWriter open(Workspace workspace) {
    return new Writer(encoders.apply(workspace));
  }

  private final class Writer implements BatchWriter {
    private final ChunkEncoder<C> encoder;
    private Slot slot = Slot.ONLY;
    private @Nullable FileSequence<C> files;
    private long lastMorsel = -1;

    /** The morsel in which the slot began after another slot's rows, or -1. */
    private long beganIn = -1;

    private long rows;
    private long room;

    Writer(ChunkEncoder<C> encoder) {
      this.encoder = encoder;
    }

    @Override
    public void write(Batch batch, long morsel) {
      try {
        for (int from = 0; from < batch.size(); lastMorsel = morsel) {
          Slot next = runs.slot(batch, from);
          if (files == null || !next.equals(slot)) {
            leave(ordered || beganIn == morsel);
            files = slots.enter(next);
            slot = next;
            beganIn = lastMorsel == morsel ? morsel : -1;
          }
          for (int end = runs.end(batch, from); from < end; ) {
            from = add(files, batch, from, end);
          }
        }
      } catch (IOException | InvalidPathException e) {
        throw Destination.failure(staging.target(), e);
      }
    }

    /** Adds as many of some rows as the file has room for, and returns the first that is left. */
    private int add(FileSequence<C> into, Batch batch, int from, int to) throws IOException {
      room = rows == 0 ? into.room() : room;
      int count = (int) Math.min(to - from, room - rows);
      encoder.add(batch, from, from + count);
      rows += count;
      if (rows >= Math.min(room, CHUNK_ROWS) || encoder.isFull()) {
        flush(into);
      }
      return from + count;
    }

    private void flush(FileSequence<C> into) throws IOException {
      if (rows > 0) {
        encoder.flush((chunk, chunkRows) -> {
          staging.step();
          into.append(chunk, chunkRows);
        });
        slots.rows.add(rows);
        rows = 0;
      }
    }

    private void leave(boolean whole) throws IOException {
      if (files != null) {
        flush(files);
        files = null;
        slots.leave(slot, whole);
      }
    }

    @Override
    public void finish() {
      try {
        leave(false);
      } catch (IOException e) {
        throw Destination.failure(staging.target(), e);
      }
    }
  }
}
