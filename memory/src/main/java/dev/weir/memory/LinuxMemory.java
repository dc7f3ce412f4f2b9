package dev.weir.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weir.core.Checked;
import dev.weir.core.Sizes;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import org.agrona.UnsafeApi;
import org.agrona.collections.LongArrayList;

/**
 * Blocks on Linux, where {@code malloc} keeps freed memory resident and so would carry a process
 * past its limit. Small blocks are cut from large mappings and emptied in place when released,
 * which keeps the process far below the kernel's cap on mappings; large blocks are mappings of
 * their own.
 */
final class LinuxMemory implements SystemMemory {
  private static final long SLAB = 64 * Sizes.MIB;
  private static final long LARGEST_CUT = 4 * Sizes.MIB;
  private static final long SYSTEM_PAGE = UnsafeApi.pageSize();
  private static final long GAP = Checked.ENABLED ? SYSTEM_PAGE : 0;
  private static final int READ_WRITE = 0x3;
  private static final int PRIVATE_ANONYMOUS = 0x22;
  private static final int DONT_NEED = 4;

  private static final MethodHandle MMAP =
      link(
          "mmap",
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MUNMAP =
      link("munmap", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG));
  private static final MethodHandle MADVISE =
      link("madvise", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));

  /** For blocks that are not whole system pages, which cannot be emptied alone. */
  private final MallocMemory unaligned = new MallocMemory();

  private final LongArrayList slabs = new LongArrayList();

  /** Threads that found the slabs used up at the same moment have each mapped one. */
  private final LongArrayList uncut = new LongArrayList();

  private final SizeClasses emptied = new SizeClasses();
  private long next;
  private long end;

  @SuppressWarnings("restricted")
  private static MethodHandle link(String name, FunctionDescriptor descriptor) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor);
  }

  @Override
  public long acquire(long size) {
    if (size % SYSTEM_PAGE != 0) {
      return unaligned.acquire(size);
    }
    if (size > LARGEST_CUT) {
      return map(size + GAP);
    }
    long address = cut(size, 0);
    if (address != 0) {
      return address;
    }
    long slab = map(SLAB);
    return slab == 0 ? 0 : cut(size, slab);
  }

  /**
   * Returns a block from the slabs, after adding a new one unless that is 0; or 0 if they are used
   * up.
   */
  private synchronized long cut(long size, long slab) {
    if (slab != 0) {
      slabs.addLong(slab);
      uncut.pushLong(slab);
    }
    long address = emptied.pop(size);
    if (address != 0) {
      return address;
    }
    if (next + size + GAP > end) {
      if (uncut.isEmpty()) {
        return 0;
      }
      next = uncut.popLong();
      end = next + SLAB;
    }
    address = next;
    next += size + GAP;
    return address;
  }

  @Override
  public void release(long address, long size) {
    if (size % SYSTEM_PAGE != 0) {
      unaligned.release(address, size);
    } else if (size > LARGEST_CUT) {
      unmap(address, size + GAP);
    } else {
      advise(address, size, DONT_NEED);
      synchronized (this) {
        emptied.push(address, size);
      }
    }
  }

  @Override
  public boolean empty(long address, long size) {
    boolean whole = size % SYSTEM_PAGE == 0;
    if (whole) {
      advise(address, size, DONT_NEED);
    }
    return whole;
  }

  @Override
  public synchronized void close() {
    while (!slabs.isEmpty()) {
      unmap(slabs.popLong(), SLAB);
    }
  }

  private static long map(long size) {
    try {
      long address = (long) MMAP.invokeExact(0L, size, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0L);
      return address == -1 ? 0 : address;
    } catch (Throwable e) {
      throw new LinkageError("mmap", e);
    }
  }

  private static void unmap(long address, long size) {
    try {
      int _ = (int) MUNMAP.invokeExact(address, size);
    } catch (Throwable e) {
      throw new LinkageError("munmap", e);
    }
  }

  /** Advice that the kernel refuses, as in a locked process, only leaves the block resident. */
  private static void advise(long address, long size, int advice) {
    try {
      int _ = (int) MADVISE.invokeExact(address, size, advice);
    } catch (Throwable e) {
      throw new LinkageError("madvise", e);
    }
  }
}
