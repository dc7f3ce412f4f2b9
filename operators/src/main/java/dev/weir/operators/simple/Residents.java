package dev.weir.operators.simple;

import dev.weir.core.Cancellation;
import dev.weir.operators.Resident;
import dev.weir.operators.Step;
import dev.weir.shuffle.batches.StoredRows;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The {@link Resident} operators that hold no rows. */
public final class Residents {
  private Residents() {}

  /** Reads whichever rows a supplier has when a run starts. */
  public static Resident scan(
      Supplier<StoredRows> rows, StoredRows.Reader reader, Cancellation cancellation) {
    AtomicInteger parts = new AtomicInteger();
    return new Resident() {
      private boolean stopped;

      @Override
      public void start() {
        stopped = false;
        parts.set(0);
        reader.start(rows.get(), parts);
      }

      @Override
      public @Nullable Batch next() {
        cancellation.check();
        if (!stopped && reader.next()) {
          return reader.batch();
        }
        stopped = true;
        reader.close();
        return null;
      }

      @Override
      public void stop() {
        stopped = true;
      }
    };
  }

  public static Resident through(Resident input, Step step) {
    return new Resident() {
      private @Nullable Batch unfinished;

      @Override
      public void start() {
        input.start();
      }

      @Override
      public @Nullable Batch next() {
        Batch batch = unfinished == null ? input.next() : unfinished;
        if (batch == null || batch.size() == 0) {
          return batch;
        }
        unfinished = step.apply(batch, 0) == Step.Outcome.HAS_MORE ? batch : null;
        return step.output();
      }

      @Override
      public void stop() {
        input.stop();
      }
    };
  }

  public static Resident union(List<Resident> inputs) {
    return new Resident() {
      private int current;
      private boolean stopped;

      @Override
      public void start() {
        current = 0;
        stopped = false;
        inputs.getFirst().start();
      }

      @Override
      public @Nullable Batch next() {
        Batch batch = inputs.get(current).next();
        if (batch != null || stopped || current + 1 == inputs.size()) {
          return batch;
        }
        inputs.get(++current).start();
        return Batch.EMPTY;
      }

      @Override
      public void stop() {
        stopped = true;
        inputs.get(current).stop();
      }
    };
  }

  public static Resident limit(Resident input, long offset, long limit, Workspace workspace) {
    Selection range = new Selection(workspace);
    SelectedBatch kept = new SelectedBatch(workspace);
    long end = offset + Math.min(limit, Long.MAX_VALUE - offset);
    return new Resident() {
      private long seen;

      @Override
      public void start() {
        seen = 0;
        input.start();
      }

      @Override
      public @Nullable Batch next() {
        if (seen >= end) {
          input.stop();
        }
        Batch batch = input.next();
        if (batch == null) {
          return null;
        }
        int first = Math.clamp(offset - seen, 0, batch.size());
        int count = Math.clamp(end - seen, first, batch.size()) - first;
        seen += batch.size();
        return count == 0 ? Batch.EMPTY : kept.filter(batch, range.range(first, count));
      }

      @Override
      public void stop() {
        input.stop();
      }
    };
  }
}
