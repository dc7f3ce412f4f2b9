package dev.weir.operators;

import com.carrotsearch.hppc.IntArrayList;
import dev.weir.core.Counter;
import dev.weir.core.Settings;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.PartReader;
import dev.weir.vectors.stream.PartSource;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Makes tasks of about equal size out of parts: it says how to cut a large one, and gives runs of
 * small ones as one morsel.
 */
public final class Tasks {
  /** The last tasks of a stage leave drivers idle, for about half a task's time. */
  private static final int TASKS_PER_DRIVER = 16;

  /** Less work than this is done before another driver could be woken for it. */
  private static final int LEAST_ROWS = 16_384;

  /**
   * The task sizes that suit the workers or the cluster.
   *
   * @param wanted how many tasks keep all of them busy
   * @param mostRows how large a task may be made for the sake of that
   */
  public record Pace(
      int drivers, long wanted, long leastRows, long mostRows, boolean cutsHotParts) {
    static Pace of(OperatorContext context) {
      return new Pace(
          context.drivers(),
          (long) TASKS_PER_DRIVER * context.drivers(),
          Math.min(LEAST_ROWS, 2L * context.tableRows()),
          Long.MAX_VALUE,
          context.sharesHotWork());
    }
  }

  private final boolean cutsHotParts;
  private final long middleRows;
  private final long taskRows;

  /**
   * Chooses a task size for parts with these row counts: at least the median, so that few are
   * split.
   */
  public Tasks(long[] rows, OperatorContext context) {
    this(rows, Pace.of(context));
  }

  public Tasks(long[] rows, Pace pace) {
    cutsHotParts = pace.cutsHotParts();
    long[] sorted = rows.clone();
    Arrays.sort(sorted);
    long total = Arrays.stream(rows).sum();
    middleRows = rows.length == 0 ? 0 : sorted[(rows.length - 1) / 2];
    long middle = rows.length < 4 * pace.drivers() ? 0 : middleRows;
    taskRows =
        Math.max(
            Math.max(pace.leastRows(), middle), Math.min(pace.mostRows(), total / pace.wanted()));
  }

  public long taskRows() {
    return taskRows;
  }

  public long middleRows() {
    return middleRows;
  }

  /** Returns into how many tasks some rows should be cut: 1 unless they are hot. */
  public long cuts(long rows) {
    return cutsHotParts && rows > taskRows + taskRows / 2 ? Math.ceilDiv(rows, taskRows) : 1;
  }

  /** Returns a source whose morsels are runs of parts, and whose partitions are those morsels. */
  public static BatchSource of(PartSource parts, OperatorContext context) {
    return new Source(parts, false, true, context);
  }

  /** Returns a source in which each part is a morsel. */
  public static BatchSource each(PartSource parts, OperatorContext context) {
    return new Source(parts, false, false, context);
  }

  /** Like {@link #of}, with the parts' own partitions. Each part starts with an empty batch. */
  public static BatchSource numbered(PartSource parts, OperatorContext context) {
    return new Source(parts, true, true, context);
  }

  /**
   * Groups consecutive parts into runs of about the given number of rows, and returns the runs'
   * boundaries.
   */
  public static int[] runs(long[] rows, long runRows) {
    IntArrayList starts = new IntArrayList();
    long inRun = 0;
    for (int part = 0; part < rows.length; part++) {
      if (part == 0 || inRun + rows[part] / 2 > runRows) {
        starts.add(part);
        inRun = 0;
      }
      inRun += rows[part];
    }
    starts.add(rows.length);
    return starts.toArray();
  }

  public static long[] rows(PartSource source) {
    return source.parts().stream().mapToLong(PartSource.Part::rows).toArray();
  }

  private static final class Source implements BatchSource {
    private final PartSource source;
    private final boolean numbered;
    private final int[] starts;
    private final int readers;
    private final AtomicInteger next = new AtomicInteger();

    Source(PartSource source, boolean numbered, boolean mayMerge, OperatorContext context) {
      this.source = source;
      this.numbered = numbered;
      long[] rows = rows(source);
      boolean merges = mayMerge && rows.length > 1 && context.settings().get(Settings.ADAPTIVE);
      starts = runs(rows, merges ? new Tasks(rows, context).taskRows : -1);
      readers = context.driversFor(Arrays.stream(rows).sum(), starts.length - 1);
      if (rows.length > 1) {
        context.counters().add(Counter.TASKS, starts.length - 1);
      }
    }

    @Override
    public int maxReaders() {
      return readers;
    }

    @Override
    public long morsels() {
      return starts.length - 1L;
    }

    @Override
    public BatchReader open(Workspace workspace) {
      PartReader reader = source.open(workspace);
      return new BatchReader() {
        private Batch batch = Batch.EMPTY;
        private int task;
        private int part = -1;
        private int end;
        private boolean last;

        @Override
        public boolean next() {
          if (part >= 0 && reader.next()) {
            batch = reader.batch();
            return true;
          }
          if (++part >= end) {
            int claimed = last ? starts.length : next.getAndIncrement();
            if (claimed >= starts.length - 1) {
              part = -1;
              end = 0;
              return false;
            }
            task = claimed;
            part = starts[task];
            end = starts[task + 1];
          }
          reader.start(part);
          batch = Batch.EMPTY;
          return true;
        }

        @Override
        public Batch batch() {
          return batch;
        }

        @Override
        public long morsel() {
          return task;
        }

        @Override
        public boolean takeNoMore() {
          last = true;
          return true;
        }

        @Override
        public int partition() {
          return numbered ? source.parts().get(part).partition() : NO_PARTITION;
        }

        @Override
        public void close() {
          reader.close();
        }
      };
    }

    @Override
    public void close() {
      source.close();
    }
  }
}
