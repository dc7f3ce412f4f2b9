package dev.weir;

import dev.weir.core.Counter;
import dev.weir.core.Sizes;
import dev.weir.runtime.QueryProfile;
import java.time.Duration;

/** What happened when a query ran. */
public final class QueryReport {
  private final QueryProfile profile;

  QueryReport(QueryProfile profile) {
    this.profile = profile;
  }

  /** Returns the plan as it ran, with each operator's rows and bytes. */
  public String plan() {
    return profile.plan();
  }

  /** Returns the time from when the query was admitted until it had made its last row. */
  public Duration elapsed() {
    return profile.elapsed();
  }

  /** Returns the bytes of rows that were dealt into partitions, in memory or in files. */
  public long bytesShuffled() {
    return profile.total(Counter.SHUFFLE_BYTES);
  }

  /** Returns the bytes that went to shuffle and spill files, before compression. */
  public long bytesSpilled() {
    return profile.total(Counter.SPILL_BYTES);
  }

  /** Returns the bytes that were written to those files, after compression. */
  public long bytesWritten() {
    return profile.total(Counter.DISK_BYTES);
  }

  /** Returns the most native memory that the query held at once. */
  public long peakMemoryBytes() {
    return profile.peakBytes();
  }

  /** Returns the time and the bytes on one line. */
  @Override
  public String toString() {
    return "%d ms, shuffled %s, spilled %s, peak memory %s"
        .formatted(
            elapsed().toMillis(),
            Sizes.format(bytesShuffled()),
            Sizes.format(bytesSpilled()),
            Sizes.format(peakMemoryBytes()));
  }
}
