package dev.weir.runtime.prepared;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ParameterValues;
import dev.weir.memory.Spillable;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.profiling.DirectCall;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.runtime.resources.Resources;
import dev.weir.tables.Table;
import dev.weir.vectors.heap.HeapBatch;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * One plan's {@link DirectRun}s. Those that are idle are dropped when memory is short. Thread-safe.
 */
final class DirectRuns implements Spillable {
  /** After work proves too large, this many calls go straight to the scheduler. */
  private static final int PAUSE = 64;

  private final Resources resources;
  private final Query query;
  private final Settings settings;
  private final int[] scanned;
  private final AtomicReferenceArray<@Nullable DirectRun> idle;
  private final Set<DirectRun> open = ConcurrentHashMap.newKeySet();
  private final AtomicInteger paused = new AtomicInteger();
  private final AtomicLong heapBytes;
  private volatile boolean closed;

  DirectRuns(
      Resources resources, Query query, Settings settings, int[] scanned, AtomicLong heapBytes) {
    this.heapBytes = heapBytes;
    this.resources = resources;
    this.query = query;
    this.settings = settings;
    this.scanned = scanned;
    idle = new AtomicReferenceArray<>(2 * settings.get(Settings.THREADS));
    resources.ownBudget().register(this);
  }

  /**
   * Adds a call's result to an empty batch, and says what happened. If the work is not small it
   * returns null, and the batch may have some of the rows.
   */
  @Nullable DirectCall call(
      Table[] tables, ParameterValues values, RowRange range, HeapBatch into, boolean isTentative) {
    long rows = 0;
    for (int slot : scanned) {
      rows += tables[slot].estimatedRows();
    }
    if (rows > DirectRun.MOST_SCANNED_ROWS || (paused.get() > 0 && paused.decrementAndGet() >= 0)) {
      return null;
    }
    resources.scheduler().noteCaller();
    long started = System.currentTimeMillis();
    long start = System.nanoTime();
    DirectRun run = null;
    try {
      run = take();
      long[] counts = call(run, tables, values, range, into);
      DirectCall call =
          counts == null
              ? null
              : new DirectCall(
                  resources.telemetry.nextId(),
                  query,
                  settings,
                  run.nodes,
                  counts,
                  started,
                  System.nanoTime() - start,
                  run.bytes);
      long grown = run.cancellation.heap().held() + values.heapBytes() - run.heapBytes;
      if (grown > 0) {
        run.heapBytes += grown;
        heapBytes.addAndGet(grown);
      }
      run = put(run) ? null : run;
      if (call != null) {
        resources.telemetry.ended(call);
      }
      return call;
    } catch (DirectRun.TooLarge e) {
      return e.wasteful ? pause() : null;
    } catch (StackOverflowError _) {
      return pause();
    } catch (WeirException e) {
      if (e.code() == ErrorCode.OUT_OF_MEMORY || (isTentative && ReusablePlan.dependsOnRows(e))) {
        return pause();
      }
      QueryProfile profile =
          new QueryProfile(resources.telemetry.nextId(), query, settings, started);
      profile.fail(e);
      resources.telemetry.ended(profile);
      throw e;
    } finally {
      discard(run);
    }
  }

  private long @Nullable [] call(
      DirectRun run, Table[] tables, ParameterValues values, RowRange range, HeapBatch into) {
    resources.calls.enter(run.cancellation);
    try {
      return run.call(tables, values, range, into);
    } finally {
      resources.calls.leave(run.cancellation);
    }
  }

  private @Nullable DirectCall pause() {
    paused.set(PAUSE);
    return null;
  }

  /**
   * A thread starts its search at a slot of its own, so that it tends to get the buffers that it
   * warmed.
   */
  private int place(int step) {
    return (int) ((Thread.currentThread().threadId() + step) % idle.length());
  }

  private DirectRun take() {
    for (int step = 0; step < idle.length(); step++) {
      DirectRun run = idle.get(place(step)) == null ? null : idle.getAndSet(place(step), null);
      if (run != null && !run.cancellation.isCancelled()) {
        return run;
      }
      discard(run);
    }
    DirectRun run =
        resources.withBudget("Preparing", _ -> new DirectRun(query, settings, resources));
    open.add(run);
    return run;
  }

  private boolean put(DirectRun run) {
    for (int step = 0; step < idle.length(); step++) {
      if (idle.compareAndSet(place(step), null, run)) {
        if (closed) {
          spill(Long.MAX_VALUE);
        }
        return true;
      }
    }
    return false;
  }

  private void discard(@Nullable DirectRun run) {
    if (run != null) {
      open.remove(run);
      heapBytes.addAndGet(-run.heapBytes);
      run.close();
    }
  }

  void cancel(WeirException reason) {
    open.forEach(run -> run.cancellation.cancel(reason));
  }

  @Override
  public long spillableBytes() {
    long bytes = 0;
    for (int at = 0; at < idle.length(); at++) {
      DirectRun run = idle.get(at);
      bytes += run == null ? 0 : run.bytes + 1;
    }
    return bytes;
  }

  @Override
  public boolean isFilledByCurrentThread() {
    return false;
  }

  @Override
  public void spill(long bytes) {
    for (int at = 0; at < idle.length(); at++) {
      discard(idle.getAndSet(at, null));
    }
  }

  void close() {
    closed = true;
    resources.ownBudget().unregister(this);
    spill(Long.MAX_VALUE);
  }
}
