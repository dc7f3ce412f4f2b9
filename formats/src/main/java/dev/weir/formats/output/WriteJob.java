package dev.weir.formats.output;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.memory.Reservation;
import dev.weir.vectors.BatchSink;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One write, from the check of its destination to its commit, for one thread. */
public final class WriteJob<C extends OutputFormat.Chunk> {
  /** The chunks of all lanes together take about this part of a query's memory. */
  private static final int MEMORY_PART = 16;

  private final OutputFormat<C> format;
  private final Destination destination;
  private final Faults faults;
  private final long chunkBytes;
  private @Nullable FileSequence<C> files;

  /** Runs a query into a sink. */
  public interface Producer {
    /**
     * Returns once every row is written.
     *
     * @param sinks gives a sink for each attempt, told whether the rows are sorted
     * @param writerBytes the memory that each of its writers needs
     */
    void run(Function<Boolean, BatchSink> sinks, long writerBytes);
  }

  public WriteJob(
      OutputFormat<C> format, Destination destination, Settings settings, Faults faults) {
    this.format = format;
    this.destination = destination;
    this.faults = faults;
    long memory = settings.find(Settings.QUERY_MEMORY).orElse(settings.get(Settings.MEMORY));
    long share = Math.max(memory / MEMORY_PART / settings.get(Settings.THREADS), 64 * Sizes.KIB);
    chunkBytes =
        Math.min(
            Math.min(share, format.idealChunkBytes()), destination.options().targetFileSize() / 4);
  }

  /** Writes and commits, or on any failure leaves the destination as it was. */
  public void run(Producer producer, Reservation memory) {
    try (Staging staging = Staging.begin(destination.path(), faults)) {
      Publication publication = new Publication(destination, format.extension(), staging);
      if (publication.isWanted()) {
        try {
          // A buffer grows by half, and both copies exist for a moment.
          producer.run(sorted -> restart(staging, sorted), 3 * chunkBytes + format.overheadBytes());
          requireNonNull(files).finish(!destination.partitions().isEmpty());
        } finally {
          closeFiles();
        }
        publication.commit(Exchange.forThisSystem(memory));
      }
    } catch (IOException e) {
      throw Destination.failure(destination.path(), e);
    }
  }

  private BatchSink restart(Staging staging, boolean sorted) {
    WriteOptions options = destination.options();
    try {
      closeFiles();
      staging.clear();
      files = new FileSequence<>(format, options, staging);
    } catch (IOException e) {
      throw Destination.failure(destination.path(), e);
    }
    boolean ordered =
        sorted
            || options.singleFile()
            || options.maxRecordsPerFile() < Long.MAX_VALUE
            || !destination.partitions().isEmpty();
    return new FileSink<>(format, files, destination, chunkBytes, ordered);
  }

  private void closeFiles() throws IOException {
    if (files != null) {
      files.close();
    }
  }
}
