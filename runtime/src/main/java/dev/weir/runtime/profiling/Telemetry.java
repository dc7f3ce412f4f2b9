package dev.weir.runtime.profiling;

import dev.weir.core.Counter;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import java.util.concurrent.atomic.AtomicLong;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Tells the host how an engine's queries end: through counts, listeners, Flight Recorder and the
 * log. SLF4J is loaded only once there is something to log. Thread-safe.
 */
public final class Telemetry {
  public final QueryCounts counts = new QueryCounts();
  public final Listeners listeners;
  private final AtomicLong ids = new AtomicLong();

  public Telemetry(Settings settings) {
    listeners = new Listeners(settings);
  }

  public long nextId() {
    return ids.incrementAndGet();
  }

  public void ended(QueryProfile query) {
    if (query.isReply() || !query.settings.get(Settings.REPORTED)) {
      return;
    }
    long spilled = query.total(Counter.SPILL_BYTES);
    counts.spilledBytes.add(spilled);
    count(
        query.id,
        query.failureCode,
        query.elapsed().toNanos(),
        query.queuedNanos,
        query.peakBytes(),
        spilled);
    if (query.retries() > 0) {
      LoggerFactory.getLogger(Listeners.LOGGER)
          .warn(
              "Query {} started again {} times, since a spill file was lost or damaged.",
              query.id,
              query.retries());
    } else if (spilled > 0) {
      LoggerFactory.getLogger(Listeners.LOGGER)
          .debug("Query {} spilled {}.", query.id, Sizes.format(spilled));
    }
    listeners.tell(query);
  }

  public void ended(DirectCall call) {
    if (!call.settings().get(Settings.REPORTED)) {
      return;
    }
    count(call.id(), null, call.nanos(), 0, call.bytes(), 0);
    if (!listeners.isEmpty()) {
      listeners.tell(call.get());
    }
  }

  private void count(
      long id, @Nullable String error, long nanos, long queued, long peakBytes, long spilled) {
    if (error == null) {
      counts.succeeded(nanos + queued);
    } else {
      counts.failed.increment();
    }
    if (FlightRecorder.isInitialized()) {
      QueryEvent.record(id, error, nanos, queued, peakBytes, spilled);
    }
  }

  public void unclosed() {
    counts.reclaimedCursors.increment();
    LoggerFactory.getLogger(Listeners.LOGGER)
        .warn(
            "A cursor or result was dropped without being closed, and has been reclaimed. Use try-with-resources.");
  }
}
