package dev.weir.runtime.execution;

import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.BatchSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A flow on its way into a sink, as one stage for each of its pipelines. A stage starts when those
 * before it have ended or, if it is independent of them, as soon as they leave a worker idle. For
 * the query's thread.
 */
final class Drain {
  /** The morsel numbers that are left to a stage which cannot say how many it needs. */
  private static final long UNKNOWN_MORSELS = 1 << 20;

  final List<QueryProfile.StageRecord> records = new ArrayList<>();

  private final QueryRun run;
  private final @Nullable PlanNode taker;
  private final BatchSink sink;
  private final Deque<Pipeline> waiting;
  private final List<Runnable> cleanUp;
  private final List<StageRun> running = new ArrayList<>();
  private final boolean overlaps;
  private long nextMorsel;
  private boolean polling;
  private @Nullable Throwable failure;

  Drain(QueryRun run, Flow flow, @Nullable PlanNode taker, BatchSink sink, long firstMorsel) {
    this.run = run;
    this.taker = taker;
    this.sink = sink;
    waiting = new ArrayDeque<>(flow.pipelines);
    cleanUp = List.copyOf(flow.cleanUp);
    nextMorsel = firstMorsel;
    overlaps =
        flow.pipelines.stream().skip(1).anyMatch(pipeline -> pipeline.independent) && mayOverlap();
  }

  /** Stages that overlap leave gaps in the morsels' numbers, and write them in any order. */
  private boolean mayOverlap() {
    return run.scope.equals(TaskScope.WHOLE)
        && (sink instanceof BatchStore
            || (taker != null && !(taker.operation() instanceof Operation.Limit)))
        && !run.graph.showsMorsels();
  }

  int demand() {
    return running.stream().mapToInt(StageRun::demand).sum();
  }

  boolean hasEnded() {
    return waiting.isEmpty() && running.isEmpty() && !polling;
  }

  /** Ends the stages that are over, and starts those that can start. */
  void poll(boolean awaited) {
    // Opening a source may run stages of its own, and so come here again.
    if (polling) {
      return;
    }
    polling = true;
    try {
      do {
        running.removeIf(stage -> hasFinished(stage, awaited));
      } while (tryStartNext());
    } catch (RuntimeException | Error e) {
      fail(e);
    } finally {
      polling = false;
    }
  }

  private boolean hasFinished(StageRun stage, boolean awaited) {
    if (!stage.poll(awaited)) {
      return false;
    }
    try {
      nextMorsel = Math.max(nextMorsel, stage.finish(records));
    } catch (RuntimeException | Error e) {
      fail(e);
    }
    return true;
  }

  private void fail(Throwable cause) {
    stop(cause);
    run.drains.signal();
  }

  private boolean tryStartNext() {
    Pipeline next = waiting.peek();
    if (next == null || !(running.isEmpty() || mayJoinRunning(next))) {
      return false;
    }
    if (running.isEmpty() && sink.isSatisfied()) {
      waiting.clear();
      return false;
    }
    BatchSource source = waiting.remove().open(nextMorsel);
    running.add(new StageRun(run, next, source, taker, sink, nextMorsel));
    if (overlaps) {
      nextMorsel += source.morsels() > 0 ? source.morsels() : source.maxReaders() + UNKNOWN_MORSELS;
    }
    return true;
  }

  /**
   * Waiting for a stage of few rows costs little, and keeps a small query's ties in one order from
   * run to run.
   */
  private boolean mayJoinRunning(Pipeline next) {
    return overlaps
        && next.independent
        && running.stream().noneMatch(stage -> stage.hasFewRows)
        && run.drains.leaveWorkerIdle();
  }

  /** Has the running stages stop soon, and no more start. The first cause stands. */
  void stop(Throwable cause) {
    failure = failure == null ? cause : failure;
    waiting.clear();
    running.forEach(stage -> stage.fail(cause));
  }

  /** Called once it has ended: throws its failure, or else closes what its flow held. */
  void conclude() {
    switch (failure) {
      case null -> cleanUp.forEach(Runnable::run);
      case Error e -> throw e;
      default -> throw (RuntimeException) failure;
    }
  }
}
