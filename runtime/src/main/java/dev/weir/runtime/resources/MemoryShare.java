package dev.weir.runtime.resources;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.memory.MemoryPool;
import dev.weir.memory.Quota;
import dev.weir.tables.index.PinnedMemory;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pool, and how it is divided: two fifths for the least that running drivers need, and a half for
 * tables and pages that make them faster. Whatever those leave free holds pages that can spill.
 * Engines that take the default {@code memory} all use one share.
 */
public final class MemoryShare implements AutoCloseable {
  /** What a JVM takes beside its heap: code, metadata, stacks and the collector's tables. */
  private static final long JVM_HEADROOM = 128 * Sizes.MIB;

  private static @Nullable MemoryShare common;

  public final MemoryPool pool;
  public final Admission admission;
  public final Quota quota;
  public final PinnedMemory pinned;
  private int users;

  private MemoryShare(long limit, Faults faults) {
    pool = new MemoryPool(limit, faults);
    quota = new Quota(limit / 2);
    pinned = new PinnedMemory(quota, limit);
    admission = new Admission(limit / 5 * 2, quota);
  }

  static synchronized MemoryShare open(Settings settings, Faults faults) {
    Optional<Long> limit = settings.find(Settings.MEMORY);
    if (limit.isEmpty() && common == null) {
      long machine =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
      common = new MemoryShare(defaultLimit(machine, Runtime.getRuntime().maxMemory()), faults);
    }
    MemoryShare share =
        limit.isPresent() ? new MemoryShare(limit.get(), faults) : requireNonNull(common);
    share.users++;
    return share;
  }

  /** Returns the default {@code memory} for a machine, or container, and a JVM's largest heap. */
  static long defaultLimit(long machineBytes, long heapBytes) {
    long left = machineBytes - Math.min(heapBytes, machineBytes) - JVM_HEADROOM;
    return Math.max(Settings.LEAST_MEMORY, left / 2 & -Sizes.MIB);
  }

  @Override
  public void close() {
    synchronized (MemoryShare.class) {
      if (--users == 0) {
        if (this == common) {
          common = null;
        }
        pool.close();
      }
    }
  }
}
