package dev.weir.memory;

import dev.weir.core.Checked;
import java.util.HashMap;
import java.util.Map;

/**
 * Native memory of the host's, such as an Arrow buffer, that {@link Raw} may use until the loan is
 * closed. It counts against no limit, and its owner keeps it alive. Only the checked mode does
 * anything with one.
 */
public final class Loan implements AutoCloseable {
  /** Loans may share a granule, so this counts them by its address. */
  private static final Map<Long, Integer> GRANULES = new HashMap<>();

  private final long address;
  private final long length;
  private boolean closed;

  public Loan(long address, long length) {
    this.address = address;
    this.length = length;
    count(1);
  }

  private void count(int change) {
    if (Checked.ENABLED && length > 0) {
      synchronized (GRANULES) {
        for (long at = address & -LivePages.GRANULE;
            at < address + length;
            at += LivePages.GRANULE) {
          Integer loans =
              GRANULES.merge(at, change, (left, right) -> left + right == 0 ? null : left + right);
          LivePages.mark(at, 1, loans != null);
        }
      }
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      count(-1);
    }
  }
}
