package dev.weir;

import dev.weir.shuffle.files.SpillDirectory;
import java.time.Duration;

/**
 * An engine at one moment. Counts and times run from when it opened. Memory and the queue are those
 * of all engines that share the default {@code memory}.
 *
 * @param sharedTableBytes the part of the memory in use that broadcast tables and prepared queries
 *     may keep between queries
 * @param bytesOnDisk what spill files hold now
 * @param bytesSpilled what finished queries wrote to them, before compression
 * @param running the queries that have been admitted, not counting small prepared ones
 * @param totalTime that of the queries that succeeded, with their time in the queue
 * @param medianTime to within an eighth, as is the 99th percentile
 * @param unclosedCursors the results and cursors that were reclaimed because nobody closed them
 */
public record Metrics(
    long memoryLimit,
    long memoryUsed,
    long sharedTableBytes,
    long bytesOnDisk,
    long bytesSpilled,
    int running,
    int queued,
    long succeeded,
    long failed,
    Duration totalTime,
    Duration medianTime,
    Duration p99Time,
    long unclosedCursors) {
  /**
   * Returns whether spill files are compressed by LZ4's native library. It is unpacked into the
   * temp folder, and where that cannot be done a slower one in Java takes over.
   */
  public static boolean nativeCompression() {
    return SpillDirectory.compressesNatively();
  }
}
