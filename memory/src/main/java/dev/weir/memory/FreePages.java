package dev.weir.memory;

import dev.weir.core.Sizes;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.BitUtil;

/**
 * A pool's free blocks, and its dealings with the system. Blocks in use and free blocks together
 * never pass the limit. Thread-safe.
 *
 * <p>Each thread takes small blocks from a cache that few other threads use, and gives them back to
 * it. A cache trades with the shared list several blocks at a time. No lock is held during a system
 * call.
 */
final class FreePages {
  private static final long LARGEST_CACHED = 256 * Sizes.KIB;

  /** How many blocks move between a cache and the shared list at once. A cache keeps twice that. */
  private static final int TRANSFER = 16;

  private final long limit;
  private final SystemMemory system;

  /** The bytes of all blocks, free or not, that the system has given and not had back. */
  private final AtomicLong resident = new AtomicLong();

  // Each is its own lock. A thread that holds both took the cache's first.
  private final SizeClasses[] caches;
  private final SizeClasses shared = new SizeClasses();

  FreePages(long limit, SystemMemory system) {
    this.limit = limit;
    this.system = system;
    caches =
        new SizeClasses
            [BitUtil.findNextPositivePowerOfTwo(4 * Runtime.getRuntime().availableProcessors())];
    Arrays.setAll(caches, _ -> new SizeClasses());
  }

  private SizeClasses cache() {
    return caches[(int) Thread.currentThread().threadId() & (caches.length - 1)];
  }

  /** Returns a block that the pool has room for, or 0 if the system has none. */
  long take(long size) {
    long address = pop(size);
    while (address == 0 && !tryAddResident(size)) {
      emptyCaches();
      address = pop(size);
      if (address == 0) {
        makeRoom(size);
      }
    }
    if (address == 0 && (address = system.acquire(size)) == 0) {
      resident.addAndGet(-size);
    }
    return address;
  }

  private long pop(long size) {
    if (size > LARGEST_CACHED) {
      synchronized (shared) {
        return shared.pop(size);
      }
    }
    SizeClasses cache = cache();
    synchronized (cache) {
      if (cache.count(size) == 0) {
        synchronized (shared) {
          shared.moveTo(cache, size, TRANSFER);
        }
      }
      return cache.pop(size);
    }
  }

  private boolean tryAddResident(long size) {
    return resident.getAndUpdate(bytes -> bytes + size > limit ? bytes : bytes + size) + size
        <= limit;
  }

  /**
   * The pool has room, so any excess is free blocks, though some may be in other threads' hands.
   */
  @SuppressWarnings("ThreadPriorityCheck")
  private void makeRoom(long size) {
    if (!release(resident.get() + size - limit)) {
      Thread.yield();
    }
  }

  void give(long address, long size) {
    SizeClasses cache = size > LARGEST_CACHED ? shared : cache();
    synchronized (cache) {
      cache.push(address, size);
      if (size <= LARGEST_CACHED && cache.count(size) > 2 * TRANSFER) {
        synchronized (shared) {
          cache.moveTo(shared, size, TRANSFER);
        }
      }
    }
  }

  private void emptyCaches() {
    for (SizeClasses cache : caches) {
      synchronized (cache) {
        for (long size; (size = cache.fullest()) != 0; ) {
          synchronized (shared) {
            cache.moveTo(shared, size, Integer.MAX_VALUE);
          }
        }
      }
    }
  }

  /** Gives the system some bytes of the shared list, and returns false if it had too few. */
  private boolean release(long bytes) {
    long size = 0;
    for (long left = bytes; left > 0; left -= size) {
      long address;
      synchronized (shared) {
        size = size != 0 && shared.count(size) > 0 ? size : shared.fullest();
        if (size == 0) {
          return false;
        }
        address = shared.pop(size);
      }
      system.release(address, size);
      resident.addAndGet(-size);
    }
    return true;
  }

  boolean canEmptyInPlace() {
    return system instanceof LinuxMemory;
  }

  /** Gives the system a block's memory but keeps its address, or returns false if it cannot. */
  boolean evict(long address, long size) {
    boolean emptied = system.empty(address, size);
    resident.addAndGet(emptied ? -size : 0);
    return emptied;
  }

  /** Lets an evicted block, which the pool has room for, be used again. */
  void restore(long size) {
    while (!tryAddResident(size)) {
      emptyCaches();
      makeRoom(size);
    }
  }

  void forgetEvicted(long address, long size) {
    system.release(address, size);
  }

  long residentBytes() {
    return resident.get();
  }

  /** Gives the system the blocks that nobody has needed since the last call. */
  void trim() {
    long idle;
    synchronized (shared) {
      idle = shared.leastBytes();
    }
    release(idle);
    emptyCaches();
    synchronized (shared) {
      shared.forgetLeast();
    }
  }

  void close() {
    emptyCaches();
    release(Long.MAX_VALUE);
    system.close();
  }
}
