package dev.weir.operators;

import dev.weir.core.Sizes;

/**
 * An operator's unspillable memory in each driver of one stage: the minimum that the query was
 * admitted with, plus as much of the rest of its request as can be spared.
 */
public final class MemoryGrant implements AutoCloseable {
  public static final long LEAST_BYTES = Sizes.MIB;

  /** Enough for the widest fanout with its largest pages. */
  public static final long FOR_PARTITIONING = (long) Fanout.MOST_PARTITIONS * Fanout.LARGEST_PAGE;

  /** Tables larger than this fit no cache, so splitting them is quicker than building them. */
  public static final long FOR_TABLE = 16 * Sizes.MIB;

  private final DriverGrants grants;
  private final long wantedDriverBytes;
  private long driverBytes;
  private long granted;

  public MemoryGrant(OperatorContext context, long wantedDriverBytes) {
    grants = context.grants();
    this.wantedDriverBytes = wantedDriverBytes;
  }

  /** Returns the memory, which is taken when first asked for, and so not while other stages run. */
  public synchronized long driverBytes() {
    if (driverBytes == 0) {
      granted = grants.open(Math.max(0, wantedDriverBytes - LEAST_BYTES));
      driverBytes = LEAST_BYTES + granted;
    }
    return driverBytes;
  }

  @Override
  public synchronized void close() {
    grants.close(granted);
    granted = 0;
  }
}
