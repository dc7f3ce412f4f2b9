package dev.weir.runtime.cluster;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.shuffle.exchange.Frame;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt at a task gave.
 *
 * @param rows how many rows it gave to each partition
 * @param rowBytes what they take, unpacked
 * @param digest a checksum of its frames, on which all attempts must agree
 * @param frames all of them, if they are small
 * @param receipt what a {@link TaskSink} returned
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes the arrays, or compares these.
public record TaskReport(
    int task,
    long[] rows,
    long rowBytes,
    long digest,
    @Nullable List<Frame> frames,
    @Nullable Serializable receipt,
    Measures measures)
    implements Serializable {
  /**
   * How it ran.
   *
   * @param worker a number for its thread, which no other machine's is likely to have
   */
  public record Measures(
      long worker, long nanos, long rowsIn, long peakBytes, List<NodeCounts> nodes)
      implements Serializable {}

  /** What one node counted. */
  public record NodeCounts(
      int node, Map<Counter, Long> counts, long peakBytes, List<Counters.HotKey> hotKeys)
      implements Serializable {}
}
