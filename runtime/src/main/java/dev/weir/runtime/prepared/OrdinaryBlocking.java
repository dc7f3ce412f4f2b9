package dev.weir.runtime.prepared;

import dev.weir.core.Cancellation;
import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.memory.Budget;
import dev.weir.memory.Quota;
import dev.weir.memory.Reservation;
import dev.weir.operators.BlockingOperator;
import dev.weir.operators.DriverGrants;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Resident;
import dev.weir.shuffle.PageStores;
import dev.weir.shuffle.files.SpillDirectory;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.BatchWriter;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs an ordinary blocking operator on the caller's thread. The operator serves one run, so each
 * run has a new one, whose pages come from the pool and go back to it.
 */
final class OrdinaryBlocking implements Resident, AutoCloseable {
  private final Resident input;
  private final Function<OperatorContext, BlockingOperator> operators;
  private final OperatorContext outer;
  private final SpillDirectory files;
  private final Cancellation cancellation;
  private @Nullable Run run;
  private boolean stopped;

  private record Run(Budget budget, PageStores stores, BatchSource source, BatchReader reader) {}

  OrdinaryBlocking(
      Resident input,
      Function<OperatorContext, BlockingOperator> operators,
      OperatorContext outer,
      SpillDirectory files,
      Cancellation cancellation) {
    this.input = input;
    this.operators = operators;
    this.outer = outer;
    this.files = files;
    this.cancellation = cancellation;
  }

  @Override
  public void start() {
    stopped = false;
    Budget budget = outer.budget().sibling(outer.name());
    PageStores stores = new PageStores(budget, files, PageStores.Mode.WHEN_NEEDED);
    try {
      Supplier<Workspace> workspaces =
          () ->
              new Workspace(
                  budget.reservation(outer.name()),
                  outer.settings().get(Settings.BATCH_ROWS),
                  outer.settings().maxValueBytes(),
                  cancellation);
      // The run's cap was granted as a whole, so the operator gets no more than its least.
      BlockingOperator operator =
          operators.apply(
              new OperatorContext(
                  outer.name(),
                  outer.settings(),
                  new DriverGrants(new Quota(0)),
                  budget,
                  stores,
                  new Counters(),
                  outer.seed(),
                  outer.parameters(),
                  workspaces,
                  work -> finish(work, workspaces.get())));
      Workspace writing = workspaces.get();
      try (Reservation _ = writing.reservation()) {
        BatchWriter writer = operator.open(writing);
        input.drain(batch -> writer.write(batch, 0));
        writer.finish();
      }
      operator.finishInput();
      BatchSource source = operator.output();
      run = new Run(budget, stores, source, source.open(workspaces.get()));
    } catch (RuntimeException | Error e) {
      try (budget) {
        stores.close();
      }
      throw e;
    }
  }

  private void finish(BatchSource work, Workspace workspace) {
    try (work;
        Reservation _ = workspace.reservation();
        BatchReader reader = work.open(workspace)) {
      while (reader.next()) {
        cancellation.check();
      }
    }
  }

  @Override
  public @Nullable Batch next() {
    cancellation.check();
    if (run != null && !stopped && run.reader().next()) {
      return run.reader().batch();
    }
    close();
    return null;
  }

  @Override
  public void stop() {
    stopped = true;
  }

  /** Frees what the run in hand holds, if there is one. */
  @Override
  public void close() {
    Run ended = run;
    run = null;
    if (ended != null) {
      try (Budget _ = ended.budget()) {
        try (BatchSource _ = ended.source()) {
          ended.reader().close();
        } finally {
          ended.stores().close();
        }
      }
    }
  }
}
