package dev.weir.formats;

import dev.weir.core.Planning;
import dev.weir.core.Settings;
import dev.weir.memory.Budget;
import dev.weir.memory.Reservation;
import dev.weir.vectors.Workspace;
import java.util.function.Function;

/**
 * What a table may use to look into its files, as it opens and as each scan starts.
 *
 * @param settings the session's settings
 */
public record OpenContext(Lender memory, Settings settings) {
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
