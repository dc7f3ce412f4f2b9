package dev.weir.memory;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The checked mode's map of the address space: one flag per 4 KiB, set while a page covers it. In
 * that mode pages are aligned to the flags and never adjacent, so an overrun meets a clear flag.
 */
final class LivePages {
  static final int GRANULE = 4096;

  private static final int GRANULE_BITS = 12;
  private static final int REGION_BITS = 30;
  private static final int FLAGS = 1 << (REGION_BITS - GRANULE_BITS);
  private static final AtomicReferenceArray<boolean @Nullable []> REGIONS =
      new AtomicReferenceArray<>(1 << (48 - REGION_BITS));

  private LivePages() {}

  static void mark(long address, long length, boolean live) {
    for (long at = address; at < address + length; at += GRANULE) {
      int region = (int) (at >>> REGION_BITS);
      if (REGIONS.get(region) == null) {
        REGIONS.compareAndSet(region, null, new boolean[FLAGS]);
      }
      requireNonNull(REGIONS.get(region))[flag(at)] = live;
    }
  }

  static void check(long address, long length) {
    if (length == 0) {
      return;
    }
    long last = address + length - 1;
    boolean live = length > 0 && isLive(last);
    for (long at = address; live && at >>> GRANULE_BITS < last >>> GRANULE_BITS; at += GRANULE) {
      live = isLive(at);
    }
    if (!live) {
      throw new IllegalStateException(
          "Access to %d bytes at 0x%x, outside every live page.".formatted(length, address));
    }
  }

  private static boolean isLive(long address) {
    boolean[] flags =
        address >>> 48 == 0 ? REGIONS.getPlain((int) (address >>> REGION_BITS)) : null;
    return flags != null && flags[flag(address)];
  }

  private static int flag(long address) {
    return (int) (address >>> GRANULE_BITS) & (FLAGS - 1);
  }
}
