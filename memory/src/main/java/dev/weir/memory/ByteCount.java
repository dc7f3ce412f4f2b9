package dev.weir.memory;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The bytes that a pool, a query or an operator holds, with its limit and its peaks. Thread-safe.
 */
final class ByteCount {
  final long limit;
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong peak = new AtomicLong();
  private final AtomicLong recentPeak = new AtomicLong();

  ByteCount(long limit) {
    this.limit = limit;
  }

  long get() {
    return bytes.get();
  }

  /** Adds some bytes, or returns false and changes nothing if they would pass the limit. */
  boolean tryAdd(long more) {
    for (long held = bytes.get(); more <= limit - held; held = bytes.get()) {
      if (bytes.compareAndSet(held, held + more)) {
        raise(recentPeak, held + more);
        raise(peak, held + more);
        return true;
      }
    }
    return false;
  }

  private static void raise(AtomicLong most, long seen) {
    if (seen > most.get()) {
      most.accumulateAndGet(seen, Math::max);
    }
  }

  void subtract(long fewer) {
    bytes.addAndGet(-fewer);
  }

  long peak() {
    return peak.get();
  }

  /** Returns the most bytes that were held since this was last called. */
  long takeRecentPeak() {
    return recentPeak.getAndSet(bytes.get());
  }
}
