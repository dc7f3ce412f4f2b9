package dev.weir.runtime.profiling;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.runtime.cluster.TaskReport;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One driver's tasks, as rows of plain numbers. A task is a morsel of the source; once there are
 * many thousands, it is a growing run of morsels, so that the log stays small.
 */
@SuppressWarnings("EnumOrdinal")
public final class TaskLog {
  static final int THREAD = 0;
  static final int START = 1;
  static final int END = 2;
  static final int BUSY = 3;
  static final int ROWS_IN = 4;
  static final int ROWS_OUT = 5;
  static final int SHUFFLED = 6;
  static final int SPILLED = 7;
  static final int WRITTEN = 8;
  private static final int WIDTH = 9;

  /** Runs of morsels double in length after this many bits' worth of tasks. */
  private static final int EXACT_BITS = 14;

  private long[] cells = new long[WIDTH];

  /** Where the current task's row starts. */
  private int row;

  private long morsels;
  private long since;
  private boolean started;

  /** The clock of busy time, or null for the ordinary one. */
  private @Nullable ThreadMXBean processor;

  /** Returns the log of one task that ran on a cluster. */
  public static TaskLog of(
      TaskReport.Measures task, long start, long end, long rowsOut, Counters counts) {
    TaskLog log = new TaskLog();
    log.morsels = 1;
    log.cells[THREAD] = task.worker();
    log.cells[START] = start;
    log.cells[END] = end;
    log.cells[BUSY] = Math.min(task.nanos(), end - start);
    log.cells[ROWS_IN] = task.rowsIn();
    log.cells[ROWS_OUT] = rowsOut;
    log.cells[SHUFFLED] = counts.get(Counter.SHUFFLE_BYTES);
    log.cells[SPILLED] = counts.get(Counter.SPILL_BYTES);
    log.cells[WRITTEN] = counts.get(Counter.DISK_BYTES);
    return log;
  }

  /** Returns an empty log, whose busy times are processor time if the settings ask for that. */
  public static TaskLog of(Settings settings) {
    TaskLog log = new TaskLog();
    log.processor =
        settings.get(Settings.PROCESSOR_TIME) ? ManagementFactory.getThreadMXBean() : null;
    return log;
  }

  private long busyClock(long now) {
    return processor == null ? now : processor.getCurrentThreadCpuTime();
  }

  /** Starts a time slice on the calling thread. */
  public void resume(long now) {
    if (!started) {
      started = true;
      cells[START] = now;
    }
    since = busyClock(now);
    tally(-1);
  }

  /** Ends a time slice. */
  public void pause(long now) {
    cells[row + THREAD] = Thread.currentThread().threadId();
    cells[row + END] = now;
    cells[row + BUSY] += busyClock(now) - since;
    tally(1);
  }

  private void tally(int sign) {
    long[] own = Counters.ofThread();
    cells[row + SHUFFLED] += sign * own[Counter.SHUFFLE_BYTES.ordinal()];
    cells[row + SPILLED] += sign * own[Counter.SPILL_BYTES.ordinal()];
    cells[row + WRITTEN] += sign * own[Counter.DISK_BYTES.ordinal()];
  }

  /** Notes that the source began another morsel at the given time. */
  public void turn(long began) {
    if (morsels++ >= 1L << (size() >> EXACT_BITS)) {
      pause(began);
      row += WIDTH;
      if (row == cells.length) {
        cells = Arrays.copyOf(cells, 2 * cells.length);
      }
      cells[row + START] = began;
      morsels = 1;
      resume(began);
    }
  }

  public void read(int rows) {
    cells[row + ROWS_IN] += rows;
  }

  public void wrote(int rows) {
    cells[row + ROWS_OUT] += rows;
  }

  /** Returns whether the driver got any morsel, or else only found that none was left. */
  boolean hasMorsel() {
    return morsels > 0;
  }

  int size() {
    return row / WIDTH + 1;
  }

  long get(int task, int column) {
    return cells[task * WIDTH + column];
  }

  public long busyNanos() {
    long busy = 0;
    for (int at = BUSY; at < cells.length; at += WIDTH) {
      busy += cells[at];
    }
    return busy;
  }
}
