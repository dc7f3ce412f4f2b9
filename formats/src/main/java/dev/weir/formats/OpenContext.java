package dev.weir.formats;

import dev.weir.core.Planning;
import dev.weir.core.Settings;
import dev.weir.core.Workers;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Listing;
import dev.weir.formats.files.Roots;
import dev.weir.memory.Budget;
import dev.weir.memory.Reservation;
import dev.weir.vectors.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * What a table may use to look into its files, as it opens and as each scan starts.
 *
 * @param settings the session's settings
 * @param roots what every file must be within, as it is found and each time that it is read
 */
public record OpenContext(Lender memory, Settings settings, Workers workers, Roots roots) {
  /** Returns the same, confined to some roots. */
  public OpenContext within(Roots confined) {
    return new OpenContext(memory, settings, workers, confined);
  }

  /** Opens the files under some paths, as {@link Listing#open} does. */
  public <T> T withFiles(List<Path> paths, Function<List<InputFile>, T> opener) {
    return withFiles(paths, Listing.Partitions.ALL, opener);
  }

  /** Opens those in some partitions. */
  public <T> T withFiles(
      List<Path> paths, Listing.Partitions partitions, Function<List<InputFile>, T> opener) {
    return Listing.open(paths, roots, workers, partitions, opener);
  }

  /** Lends memory for as long as some work takes. */
  public interface Lender {
    <T> T lend(String name, Function<Budget, T> work);
  }

  public <T> T withWorkspace(String name, Function<Workspace, T> work) {
    return memory.lend(
        name,
        budget -> {
          try (Reservation reservation = budget.reservation(name)) {
            return work.apply(
                new Workspace(
                    reservation,
                    settings.get(Settings.BATCH_ROWS),
                    settings.maxValueBytes(),
                    Planning.cancellation()));
          }
        });
  }
}
