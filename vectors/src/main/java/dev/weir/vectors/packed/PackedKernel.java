package dev.weir.vectors.packed;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/**
 * {@link PackedLoops}, copied for each width. Each number is a lane of a 64-bit word, and the JIT
 * puts several words in a vector.
 */
final class PackedKernel implements PackedLoops {
  private static final int WIDTH =
      KernelTemplate.shape(MethodHandles.lookup(), Shape.class).width();
  private static final long MASK = -1L >>> (64 - 8 * WIDTH);

  /** How many numbers a word holds; a one in each; and the top bit of each. */
  private static final int LANES = 8 / WIDTH;

  private static final long ONES = Long.divideUnsigned(-1L, MASK);
  private static final long TOPS = ONES << (8 * WIDTH - 1);

  /** Multiplying by this moves those top bits, in order, to the top of the word. */
  private static final long GATHER = WIDTH == 1 ? 0x0002_0408_1020_4081L : 0x2000_4000_8001L;

  @Override
  public void maskRange(long values, int count, long from, long span, long[] scratch, long[] mask) {
    if (LANES <= 2) {
      maskEach(values, count, from, span, mask);
      return;
    }
    int step = scratch.length * LANES;
    for (int first = 0; first < count; first += step) {
      int rows = Math.min(step, count - first);
      testWords(
          values + (long) first * WIDTH,
          (rows + LANES - 1) / LANES,
          (from & MASK) * ONES,
          (span & MASK) * ONES,
          scratch);
      gatherTops(scratch, (rows + Long.SIZE - 1) / Long.SIZE, mask, first / Long.SIZE);
    }
  }

  /** Wide numbers gain less from vectors than gathering their answers would cost. */
  private static void maskEach(long values, int count, long from, long span, long[] mask) {
    long most = span & MASK;
    for (int first = 0; first < count; first += Long.SIZE) {
      int rows = Math.min(Long.SIZE, count - first);
      long outside = 0;
      for (int row = 0; row < rows; row++) {
        outside |= exceeds((number(values, first + row) - from) & MASK, most) << row;
      }
      mask[first / Long.SIZE] &= ~outside;
    }
  }

  /** Returns 1 if an unsigned number is above another, and else 0. */
  private static long exceeds(long number, long most) {
    return (WIDTH < 8 ? most - number : (number & ~most) | ((number | ~most) & (most - number)))
        >>> 63;
  }

  private static void testWords(long values, int count, long from, long span, long[] into) {
    for (int at = 0, words = Raw.vectorisable(count); at < words; at++) {
      into[at] = inRange(Raw.getLong(values + 8L * at), from, span);
    }
  }

  /**
   * Sets the top bit of each lane that is in range. Setting that bit before a subtraction keeps a
   * lane from borrowing from the next.
   */
  private static long inRange(long word, long from, long span) {
    long distance = ((word | TOPS) - (from & ~TOPS)) ^ ((word ^ ~from) & TOPS);
    return ((((span | TOPS) - (distance & ~TOPS)) & ~(span ^ distance)) | (span & ~distance))
        & TOPS;
  }

  private static void gatherTops(long[] tops, int count, long[] mask, int first) {
    for (int word = 0; word < count; word++) {
      long bits = 0;
      for (int at = 0; at < Long.SIZE / LANES; at++) {
        bits |=
            (tops[word * (Long.SIZE / LANES) + at] * GATHER)
                >>> (Long.SIZE - LANES)
                << (at * LANES);
      }
      mask[first + word] &= bits;
    }
  }

  @Override
  public int selectRange(long values, long rows, int count, long from, long span) {
    long kept = 0;
    for (int at = 0; at < count; at++) {
      int row = Raw.getInt(rows + 4L * at);
      Raw.putInt(rows + 4 * kept, row);
      kept += 1 - exceeds((number(values, row) - from) & MASK, span & MASK);
    }
    return (int) kept;
  }

  @Override
  public void maskFlagged(long values, int count, long flags, long[] mask) {
    for (int first = 0; first < count; first += Long.SIZE) {
      long bits = 0;
      for (int row = Math.min(first + Long.SIZE, count) - 1; row >= first; row--) {
        bits = bits << 1 | Raw.getByte(flags + number(values, row));
      }
      mask[first / Long.SIZE] &= bits;
    }
  }

  @Override
  public int selectFlagged(long values, long rows, int count, long flags) {
    long kept = 0;
    for (int at = 0; at < count; at++) {
      int row = Raw.getInt(rows + 4L * at);
      Raw.putInt(rows + 4 * kept, row);
      kept += Raw.getByte(flags + number(values, row));
    }
    return (int) kept;
  }

  /** Adds 32-bit words by halves, which cannot overflow. */
  @Override
  public long sum(long values, int count, boolean signed) {
    // Flipping its top bit makes a signed number unsigned, and greater by that bit.
    int flip = signed ? (int) TOPS : 0;
    long excess = signed ? TOPS & MASK : 0;
    int words = Raw.vectorisable(count * WIDTH / 4);
    int low = 0;
    int high = 0;
    for (int at = 0; at < words; at++) {
      int word = Raw.getInt(values + 4L * at) ^ flip;
      int halves = WIDTH == 1 ? (word & 0xFF00FF) + (word >>> 8 & 0xFF00FF) : word;
      low += halves & 0xFFFF;
      high += halves >>> 16;
    }
    long sum = low + ((long) high << (WIDTH == 4 ? 16 : 0));
    for (int row = words * 4 / WIDTH; row < count; row++) {
      sum += number(values, row) ^ excess;
    }
    return sum - count * excess;
  }

  private static long number(long values, int row) {
    return Raw.get(values + (long) row * WIDTH, WIDTH) & MASK;
  }
}
