package dev.weir.runtime.profiling;

import com.carrotsearch.hppc.LongArrayList;
import dev.weir.core.Cancellation;
import dev.weir.memory.Budget;
import dev.weir.profile.MemorySample;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** A query's memory over time, sampled ever more sparsely so that the trace stays short. */
public final class MemoryTrace {
  private static final long FIRST_GAP_NANOS = 500_000;
  private static final int MOST_SAMPLES = 512;

  final Budget budget;

  /** Pairs of a moment and the most bytes held since the one before. */
  private final LongArrayList samples = new LongArrayList();

  private long gap = FIRST_GAP_NANOS;
  private final AtomicLong due;

  MemoryTrace(Budget budget, long start) {
    this.budget = budget;
    due = new AtomicLong(start + gap);
  }

  /** Takes a sample if one is due. Any driver calls it, between batches. */
  public void tick(long now) {
    long when = due.get();
    // Only one driver comes for the lock, however long it is kept from its core.
    if (now - when >= 0 && due.compareAndSet(when, now + Cancellation.FOREVER.toNanos())) {
      sample(now);
    }
  }

  public synchronized void sample(long now) {
    if (samples.size() == 2 * MOST_SAMPLES) {
      for (int at = 0; at < MOST_SAMPLES; at += 2) {
        long peak = Math.max(samples.get(2 * at + 1), samples.get(2 * at + 3));
        samples.set(at, samples.get(2 * at + 2));
        samples.set(at + 1, peak);
      }
      samples.resize(MOST_SAMPLES);
      gap *= 2;
    }
    // Another driver may have read the clock later, and got here first.
    samples.add(
        samples.isEmpty() ? now : Math.max(now, samples.get(samples.size() - 2)),
        budget.takeRecentPeak());
    due.set(now + gap);
  }

  synchronized List<MemorySample> since(long start) {
    return IntStream.range(0, samples.size() / 2)
        .mapToObj(at -> new MemorySample(samples.get(2 * at) - start, samples.get(2 * at + 1)))
        .toList();
  }
}
