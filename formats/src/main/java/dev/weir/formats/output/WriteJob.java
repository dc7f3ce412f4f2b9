package dev.weir.formats.output;

import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.time.Zone;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.formats.files.TableFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One write, from the check of its destination to its commit. */
public record WriteJob(
    OutputFormat<?> format,
    Destination destination,
    Settings settings,
    Workers workers,
    Faults faults) {
  /**
   * Writes, commits and counts the rows, or on any failure leaves the destination as it was.
   *
   * @param sources what the query reads
   */
  public long run(RowProducer producer, FilesRead sources) {
    return publish(staging -> fill(producer, staging, staging.fresh()), sources);
  }

  /**
   * Writes and counts the rows, and leaves the staged files for the caller to commit. Their folders
   * are named in UTC.
   */
  public long stage(RowProducer producer, Staging staging) throws IOException {
    return fill(producer, staging, staging.fresh(), Zone.UTC);
  }

  /** Makes the new files of an output, and counts their rows. */
  interface Filler {
    long fill(Staging staging) throws IOException;
  }

  long fill(RowProducer producer, Staging staging, Path path) throws IOException {
    return fill(producer, staging, path, Zone.of(settings));
  }

  private long fill(RowProducer producer, Staging staging, Path path, Zone zone)
      throws IOException {
    boolean bucketed =
        destination.buckets() != null || destination.options().cut() == WriteOptions.Cut.PARTITION;
    SlotRuns runs =
        new SlotRuns(
            destination.partitions(),
            bucketed,
            bucketed ? new Slot(List.of(), 0) : Slot.ONLY,
            zone);
    return new Filling<>(format, destination.options(), staging, settings, workers)
        .run(producer, path, runs, this::keepsOrder);
  }

  /** Folders are compared by their values in the session's zone. */
  long publish(Filler filler, FilesRead sources) {
    return Zone.of(settings).bind(() -> commit(filler, sources));
  }

  private long commit(Filler filler, FilesRead sources) {
    try {
      Path target = Staging.real(destination.path());
      refuseOtherFormats(target);
      try (Staging staging = Staging.begin(target, faults)) {
        Publication publication = new Publication(destination, format.extension(), staging);
        if (!publication.prepare(sources)) {
          return 0;
        }
        long rows = filler.fill(staging);
        publication.commit();
        return rows;
      }
    } catch (IOException e) {
      throw Destination.failure(destination.path(), e);
    }
  }

  private void refuseOtherFormats(Path target) throws IOException {
    try {
      TableFormat.refuseAround(
          destination.mode() == Destination.Mode.IGNORE ? target.getParent() : target);
    } catch (WeirException e) {
      throw new WeirException(
          ErrorCode.OUTPUT_EXISTS, "Cannot write " + destination.path() + ": " + e.detail(), e);
    }
  }

  /** Rows that were sorted only to bring each slot's together can be written by many drivers. */
  private boolean keepsOrder(boolean sorted) {
    return destination.sortsWithin()
        || (sorted && !destination.isDivided())
        || destination.options().singleFile()
        || destination.options().maxRecordsPerFile() < Long.MAX_VALUE;
  }
}
