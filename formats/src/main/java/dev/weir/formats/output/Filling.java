package dev.weir.formats.output;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.core.Workers;
import dev.weir.formats.encoding.ChunkEncoder;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.vectors.stream.BatchSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs one query into new files in a staging folder, for one thread. */
final class Filling<C extends OutputFormat.Chunk> {
  /** The chunks of all drivers together take about this part of a query's memory. */
  private static final int MEMORY_PART = 16;

  private static final long MOST_SPARE_BYTES = 16 * Sizes.MIB;

  private final OutputFormat<C> format;
  private final WriteOptions options;
  private final Staging staging;
  private final long chunkBytes;
  private final Workers workers;

  /** What the one driver of an ordered write may use to share its encoding with the workers. */
  private final long spareBytes;

  private @Nullable Slots<C> slots;

  Filling(
      OutputFormat<C> format,
      WriteOptions options,
      Staging staging,
      Settings settings,
      Workers workers) {
    this.workers = workers;
    this.format = format;
    this.options = options;
    this.staging = staging;
    long memory = settings.find(Settings.QUERY_MEMORY).orElse(settings.get(Settings.MEMORY));
    long share = Math.max(memory / MEMORY_PART / settings.get(Settings.THREADS), 64 * Sizes.KIB);
    chunkBytes = Math.min(Math.min(share, format.idealChunkBytes()), options.targetFileSize() / 4);
    spareBytes = workers.threads() == 1 ? 0 : Math.min(share, MOST_SPARE_BYTES);
  }

  /**
   * Returns the number of rows, once the disk has the files.
   *
   * @param path the folder or single file to make
   * @param keepsOrder told whether the rows are sorted, says whether the files must keep their
   *     order
   */
  long run(RowProducer producer, Path path, SlotRuns runs, UnaryOperator<Boolean> keepsOrder)
      throws IOException {
    try {
      // A buffer grows by half, and both copies exist for a moment.
      producer.run(
          sorted -> restart(path, runs, keepsOrder.apply(sorted)),
          3 * chunkBytes + format.overheadBytes() + (keepsOrder.apply(true) ? spareBytes : 0));
      requireNonNull(slots).finish(runs.partitions().isEmpty() ? runs.otherwise() : null);
      return slots.rows.sum();
    } finally {
      closeFiles();
    }
  }

  private BatchSink restart(Path path, SlotRuns runs, boolean ordered) {
    try {
      closeFiles();
      Trees.delete(path);
      slots = new Slots<>(format, options, path);
    } catch (IOException e) {
      throw Destination.failure(staging.target(), e);
    }
    return new FileSink<>(
        workspace ->
            ChunkEncoder.of(format, workspace, chunkBytes, workers, ordered ? spareBytes : 0),
        slots,
        staging,
        runs,
        ordered);
  }

  private void closeFiles() throws IOException {
    if (slots != null) {
      slots.close();
    }
  }
}
