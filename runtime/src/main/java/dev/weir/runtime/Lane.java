package dev.weir.runtime;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.Reservation;
import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchReader;
import dev.weir.vectors.BatchWriter;
import dev.weir.vectors.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * One thread's worth of a stage. It pushes a batch at a time from its reader through its steps to
 * its writer, and can stop between any two calls of theirs, to go on later on another thread.
 */
final class Lane {
  private static final long TURN_NANOS = 1_000_000;

  private final StageRun stage;
  private @Nullable Pipe pipe;
  private @Nullable Reservation reservation;
  private @Nullable BatchReader reader;
  private @Nullable BatchWriter writer;
  private long piece;

  Lane(StageRun stage) {
    this.stage = stage;
    piece = stage.firstPiece - 1;
  }

  /** Works for a short while, and returns whether there is more to do. It never throws. */
  boolean takeTurn() {
    try {
      if (reservation == null) {
        open();
      }
      if (work(requireNonNull(reader), requireNonNull(writer))) {
        return true;
      }
    } catch (Throwable e) {
      stage.fail(e);
    }
    end();
    return false;
  }

  private void open() {
    Workspace workspace = stage.query.newWorkspace(stage.name);
    reservation = workspace.reservation();
    pipe = new Pipe(stage.steps, workspace);
    reader = stage.source.open(workspace);
    writer = stage.sink.open(workspace);
  }

  private boolean work(BatchReader from, BatchWriter to) {
    long turnEnd = System.nanoTime() + TURN_NANOS;
    while (!stage.hasFailed()) {
      stage.query.cancellation.check();
      if (!to.wants(piece) || !advance(from, to)) {
        to.finish();
        return false;
      }
      if (System.nanoTime() - turnEnd > 0) {
        return true;
      }
    }
    return false;
  }

  /** Takes one batch as far as it goes, and returns false if there is none left. */
  private boolean advance(BatchReader from, BatchWriter to) {
    Pipe steps = requireNonNull(pipe);
    Batch batch;
    if (steps.hasMore()) {
      batch = steps.resume();
    } else if (from.next()) {
      piece = stage.firstPiece + from.piece();
      stage.progress.add(from.piece(), from.batch().size());
      batch = steps.push(from.batch(), piece, PerPartition.partitionOf(from, piece));
    } else {
      return false;
    }
    if (batch.size() > 0) {
      to.enter(steps.partition());
      to.write(batch, piece);
    }
    return true;
  }

  private void end() {
    try (Reservation _ = reservation;
        BatchReader _ = reader) {
      if (pipe != null) {
        pipe.count();
      }
    } catch (Throwable e) {
      stage.fail(e);
    }
    stage.laneEnded(piece);
  }
}
