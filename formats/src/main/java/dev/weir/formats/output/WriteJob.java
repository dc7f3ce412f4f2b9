package dev.weir.formats.output;

import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.memory.Reservation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One write, from the check of its destination to its commit. */
public record WriteJob(
    OutputFormat<?> format, Destination destination, Settings settings, Faults faults) {
  /** Writes, commits and counts the rows, or on any failure leaves the destination as it was. */
  public long run(RowProducer producer, Reservation memory) {
    return publish(staging -> fill(producer, staging, staging.fresh()), memory);
  }

  /** Makes the next version of an output, and counts its rows. */
  interface Filler {
    long fill(Staging staging) throws IOException;
  }

  long fill(RowProducer producer, Staging staging, Path path) throws IOException {
    boolean bucketed = destination.buckets() != null;
    SlotRuns runs =
        new SlotRuns(
            destination.partitions(), bucketed, bucketed ? new Slot(List.of(), 0) : Slot.ONLY);
    return new Filling<>(format, destination.options(), staging, settings)
        .run(producer, path, runs, this::keepsOrder);
  }

  long publish(Filler filler, Reservation memory) {
    try (Staging staging = Staging.begin(destination.path(), faults)) {
      Publication publication = new Publication(destination, format.extension(), staging);
      if (publication.isWanted()) {
        long rows = filler.fill(staging);
        publication.commit(Exchange.forThisSystem(memory));
        return rows;
      }
      return 0;
    } catch (IOException e) {
      throw Destination.failure(destination.path(), e);
    }
  }

  /** Rows that were sorted only to bring each slot's together can be written by many lanes. */
  private boolean keepsOrder(boolean sorted) {
    return destination.sortsWithin()
        || (sorted && !destination.isDivided())
        || destination.options().singleFile()
        || destination.options().maxRecordsPerFile() < Long.MAX_VALUE;
  }
}
