package dev.weir.runtime;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import dev.weir.core.Counter;
import dev.weir.memory.Reservation;
import dev.weir.operators.Step;
import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchReader;
import dev.weir.vectors.BatchWriter;
import dev.weir.vectors.Workspace;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One thread's worth of a stage. It pushes a batch at a time from its reader through its steps to
 * its writer, and can stop between any two calls of theirs, to go on later on another thread.
 */
final class Lane {
  private static final long TURN_NANOS = 1_000_000;

  private final StageRun stage;
  private final Step[] steps;

  /** The batch that each step was last given. */
  private final Batch[] inputs;

  /** The steps that have more to make of that batch, the furthest downstream on top. */
  private final IntArrayList unfinished = new IntArrayList();

  private final long[] rows;
  private @Nullable Reservation reservation;
  private @Nullable BatchReader reader;
  private @Nullable BatchWriter writer;
  private long piece;

  Lane(StageRun stage) {
    this.stage = stage;
    piece = stage.firstPiece - 1;
    steps = new Step[stage.steps.size()];
    inputs = new Batch[steps.length];
    rows = new long[steps.length + 1];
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
    Arrays.setAll(steps, step -> stage.steps.get(step).open(workspace));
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
    int step = 0;
    Batch batch;
    if (!unfinished.isEmpty()) {
      step = unfinished.removeLast();
      batch = inputs[step];
    } else if (from.next()) {
      piece = stage.firstPiece + from.piece();
      batch = from.batch();
      rows[0] += batch.size();
    } else {
      return false;
    }
    for (; step < steps.length && batch.size() > 0; step++) {
      inputs[step] = batch;
      if (steps[step].apply(batch, piece) == Step.Outcome.HAS_MORE) {
        unfinished.add(step);
      }
      batch = steps[step].output();
      rows[step + 1] += batch.size();
    }
    if (batch.size() > 0) {
      to.write(batch, piece);
    }
    return true;
  }

  private void end() {
    try (Reservation _ = reservation;
        BatchReader _ = reader) {
      for (int at = 0; at < rows.length; at++) {
        stage.counters.get(at).add(Counter.ROWS, rows[at]);
      }
    } catch (Throwable e) {
      stage.fail(e);
    }
    stage.laneEnded(piece);
  }
}
