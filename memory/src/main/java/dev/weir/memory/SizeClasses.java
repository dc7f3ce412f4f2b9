package dev.weir.memory;

import dev.weir.core.Sizes;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/** The sizes that blocks come in, and a stack of spare blocks for each size. */
final class SizeClasses {
  private static final long SMALLEST = 4096;

  /** Above this, sizes go up in quarters of a power of two, to waste a fifth at most. */
  private static final long LARGEST_DOUBLED = 256 * Sizes.KIB;

  private static final int COUNT = 4 * Long.SIZE;

  private final @Nullable LongArrayList[] stacks = new LongArrayList[COUNT];
  private long bytes;
  private long leastBytes;

  static long roundUp(long bytes) {
    if (bytes <= SMALLEST) {
      return SMALLEST;
    }
    long below = Long.highestOneBit(bytes - 1);
    long step = bytes <= LARGEST_DOUBLED ? below : below / 4;
    return (bytes + step - 1) & -step;
  }

  private static int indexOf(long size) {
    int power = 63 - Long.numberOfLeadingZeros(size);
    return 4 * power + (int) ((size >>> (power - 2)) & 3);
  }

  void push(long address, long size) {
    LongArrayList stack = stacks[indexOf(size)];
    if (stack == null) {
      stack = new LongArrayList();
      stacks[indexOf(size)] = stack;
    }
    stack.pushLong(address);
    bytes += size;
  }

  /** Returns the block of this size that was pushed last, or 0. */
  long pop(long size) {
    LongArrayList stack = stacks[indexOf(size)];
    if (stack == null || stack.isEmpty()) {
      return 0;
    }
    bytes -= size;
    leastBytes = Math.min(leastBytes, bytes);
    return stack.popLong();
  }

  int count(long size) {
    LongArrayList stack = stacks[indexOf(size)];
    return stack == null ? 0 : stack.size();
  }

  /** Moves up to some blocks of one size. */
  void moveTo(SizeClasses other, long size, int most) {
    for (int left = Math.min(most, count(size)); left > 0; left--) {
      other.push(pop(size), size);
    }
  }

  /** Returns the fewest bytes that it has held since {@link #forgetLeast}. */
  long leastBytes() {
    return leastBytes;
  }

  void forgetLeast() {
    leastBytes = bytes;
  }

  /** Returns the size whose spare blocks hold the most bytes, or 0 if there are none. */
  long fullest() {
    long fullest = 0;
    long most = 0;
    for (int index = 0; index < COUNT && bytes > 0; index++) {
      LongArrayList stack = stacks[index];
      long size = (4L + index % 4) << (index / 4 - 2);
      if (stack != null && stack.size() * size > most) {
        most = stack.size() * size;
        fullest = size;
      }
    }
    return fullest;
  }
}
