package dev.weir.shuffle.files;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;

/** Keeps the disk blocks of one engine's files under {@code spill.limit}. Thread-safe. */
final class DiskQuota {
  /** Files larger than about this no longer stay in the system's cache, but wait for the disk. */
  private static final long CACHED_BYTES = Sizes.GIB;

  private static final long SMALLEST_WINDOW = 64 * Sizes.KIB;
  private static final long LARGEST_WINDOW = 4 * Sizes.MIB;

  private long limit;
  private long used;

  synchronized void setLimit(long limit) {
    this.limit = limit;
  }

  /** Returns how much a file takes at once: so little that unwritten ends cannot use up a limit. */
  synchronized long windowBytes() {
    return Math.clamp(Long.highestOneBit(limit / 256), SMALLEST_WINDOW, LARGEST_WINDOW);
  }

  synchronized void take(long bytes) {
    if (bytes > limit - used) {
      throw new WeirException(
          ErrorCode.SPILL_LIMIT,
          "Spill files hold %s and need more, but `spill.limit` is %s. Raise it or `memory`, or set"
                  .formatted(Sizes.format(used), Sizes.format(limit))
              + " `spill.dir` to a larger disk.");
    }
    used += bytes;
  }

  synchronized void giveBack(long bytes) {
    used -= bytes;
  }

  /** Returns whether bytes on disk now cost more than the time to compress them. */
  synchronized boolean isDear() {
    return used >= Math.min(limit / 4, CACHED_BYTES);
  }

  synchronized long used() {
    return used;
  }
}
