package dev.weir.memory;

import dev.weir.core.Checked;
import org.agrona.UnsafeApi;

/** The portable source of blocks: the C library's allocator. */
final class MallocMemory implements SystemMemory {
  /**
   * The checked mode needs a gap after each block too; otherwise a cache line is alignment enough.
   */
  private static final long ALIGNMENT = Checked.ENABLED ? LivePages.GRANULE : 64;

  @Override
  public long acquire(long size) {
    long start;
    try {
      start = UnsafeApi.allocateMemory(size + 2 * ALIGNMENT);
    } catch (OutOfMemoryError e) {
      return 0;
    }
    long address = (start + Long.BYTES + ALIGNMENT - 1) & -ALIGNMENT;
    UnsafeApi.putLong(address - Long.BYTES, start);
    return address;
  }

  @Override
  public void release(long address, long size) {
    UnsafeApi.freeMemory(UnsafeApi.getLong(address - Long.BYTES));
  }

  @Override
  public void close() {}
}
