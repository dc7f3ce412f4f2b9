package dev.weir.runtime.execution;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.runtime.profiling.KeySampler;
import dev.weir.runtime.profiling.MemoryTrace;
import dev.weir.runtime.profiling.Stopwatch;
import dev.weir.runtime.profiling.TaskLog;
import dev.weir.vectors.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One driver's measurements. Each method that is not given the time reads the clock itself. */
final class DriverMeter {
  final Stopwatch watch;

  private final List<Counters> parts;
  private final MemoryTrace memory;
  private final TaskLog log;
  private final @Nullable KeySampler sampler;
  private final int sink;
  private long batchStart;

  DriverMeter(StageMeter stage, MemoryTrace memory) {
    this.memory = memory;
    parts = stage.parts;
    watch = new Stopwatch(parts.size());
    log = stage.newLog();
    sampler = stage.newSampler();
    sink = parts.size() - 1;
  }

  void startSlice(long now) {
    log.resume(now);
    var _ = Counters.takeMalformedRows();
    batchStart = now;
    watch.start(now);
  }

  /** Notes a batch from the source. */
  void read(int rows, boolean newMorsel) {
    watch.lap(0);
    if (newMorsel) {
      log.turn(batchStart);
    }
    log.read(rows);
  }

  void write(Batch batch) {
    log.wrote(batch.size());
    if (sampler != null) {
      sampler.add(batch);
    }
  }

  /** Notes that a batch has gone as far as it goes, and starts on the next. */
  void endBatch(long now) {
    watch.lap(sink, now);
    watch.took(now - batchStart);
    watch.start(now);
    batchStart = now;
    memory.tick(now);
  }

  /** Notes the end of a batch that is timed together with the next. */
  void endUnclockedBatch() {
    watch.lap(sink);
  }

  /** Notes that the source has no more. What is left is the sink's work, and is always timed. */
  void endInput() {
    watch.lap(0);
    watch.startTimed();
    countMalformedRows();
  }

  void endSlice(long now) {
    log.pause(now);
    countMalformedRows();
  }

  private void countMalformedRows() {
    long rows = Counters.takeMalformedRows();
    if (rows > 0) {
      parts.getFirst().add(Counter.MALFORMED_ROWS, rows);
    }
  }

  void end() {
    long now = System.nanoTime();
    watch.lap(sink, now);
    log.pause(now);
    watch.share(log.busyNanos(), parts);
  }
}
