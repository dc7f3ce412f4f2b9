package dev.weir.shuffle.batches;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Selection;
import java.lang.invoke.MethodHandles;

/** The loops of {@link Packer}, copied for each pair of widths. */
final class PackKernel implements Packer {
  private static final Shape SHAPE = KernelTemplate.shape(MethodHandles.lookup(), Shape.class);
  private static final int WIDTH = SHAPE.width();
  private static final int PACKED = SHAPE.packedWidth();
  private static final long MASK = -1L >>> (64 - 8 * PACKED);

  /** How many packed values a word holds; a one in each; and the top bit of each. */
  private static final int LANES = 8 / PACKED;

  private static final long ONES = Long.divideUnsigned(-1L, MASK);
  private static final long TOPS = ONES << (8 * PACKED - 1);

  /** Multiplying by this moves those top bits, in order, to the top of the word. */
  private static final long GATHER =
      PACKED == 1
          ? 0x0002_0408_1020_4081L
          : PACKED == 2 ? 0x2000_4000_8001L : PACKED == 4 ? 0x8000_0001L : 1;

  @Override
  public void bounds(long values, int count, long into) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    int row = 0;
    // Ordering each pair first takes three comparisons for two values, and halves the chains.
    for (; row < count - 1; row += 2) {
      long first = Raw.get(values + (long) row * WIDTH, WIDTH);
      long second = Raw.get(values + (long) row * WIDTH + WIDTH, WIDTH);
      long lesser = Math.min(first, second);
      least = Math.min(least, lesser);
      greatest = Math.max(greatest, first ^ second ^ lesser);
    }
    if (row < count) {
      long value = Raw.get(values + (long) row * WIDTH, WIDTH);
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
    Raw.putLong(into, least);
    Raw.putLong(into + 8, greatest);
  }

  @Override
  public int select(long packed, long indexes, int count, long least, long greatest, long into) {
    long next = into;
    for (int first = 0; first < count; first += Long.SIZE) {
      int rows = Math.min(Long.SIZE, count - first);
      if (indexes == 0) {
        next =
            Selection.append(
                between(packed + (long) first * PACKED, rows, least, greatest), first, rows, next);
        continue;
      }
      long from = indexes + 4L * first;
      for (long bits = between(packed, from, rows, least, greatest);
          bits != 0;
          bits &= bits - 1, next += 4) {
        Raw.putInt(next, Raw.getInt(from + 4L * Long.numberOfTrailingZeros(bits)));
      }
    }
    return (int) ((next - into) / 4);
  }

  /** Returns a bit for each of up to 64 consecutive values, testing a word of them at a time. */
  private static long between(long packed, int count, long least, long greatest) {
    long low = least * ONES;
    long high = greatest * ONES;
    long mask = 0;
    for (int row = 0; row < count; row += LANES) {
      long word = Raw.getLong(packed + (long) row * PACKED);
      long inside = atLeast(word, low) & atLeast(high, word) & TOPS;
      mask |= (inside * GATHER) >>> (Long.SIZE - LANES) << row;
    }
    return mask;
  }

  /**
   * Sets the top bit of each lane (one packed value) in which the first word is at least the
   * second.
   */
  private static long atLeast(long left, long right) {
    return (((left | TOPS) - (right & ~TOPS)) & ~(left ^ right)) | (left & ~right);
  }

  private static long between(long packed, long indexes, int count, long least, long greatest) {
    long mask = 0;
    for (int at = 0; at < count; at++) {
      long distance =
          Raw.get(packed + (long) Raw.getInt(indexes + 4L * at) * PACKED, PACKED) & MASK;
      mask |= ~((distance - least) | (greatest - distance)) >>> 63 << at;
    }
    return mask;
  }

  @Override
  public void pack(long values, int count, long base, long to) {
    for (int row = 0; row < count; row++) {
      Raw.put(to + (long) row * PACKED, PACKED, Raw.get(values + (long) row * WIDTH, WIDTH) - base);
    }
  }

  @Override
  public void unpack(long packed, int count, long base, long to) {
    for (int row = 0; row < count; row++) {
      long distance = Raw.get(packed + (long) row * PACKED, PACKED) & MASK;
      Raw.put(to + (long) row * WIDTH, WIDTH, value(base, distance));
    }
  }

  @Override
  public void unpack(long packed, long indexes, int count, long base, long to, long nulls) {
    for (int row = 0; row < count; row++) {
      long distance = Raw.get(packed + (long) Raw.getInt(indexes + 4L * row) * PACKED, PACKED);
      Raw.put(to + (long) row * WIDTH, WIDTH, value(base, distance & MASK));
      if (SHAPE.nulls()) {
        Raw.putByte(nulls + row, (byte) (((distance & MASK) - 1) >>> 63));
      }
    }
  }

  private static long value(long base, long distance) {
    return SHAPE.nulls() ? (base + distance) & (-distance >> 63) : base + distance;
  }

  @Override
  public void replaceNulls(long values, long nulls, int count, long replacement, long to) {
    for (int row = 0; row < count; row++) {
      long isNull = -Raw.getByte(nulls + row);
      Raw.put(
          to + (long) row * WIDTH,
          WIDTH,
          Raw.get(values + (long) row * WIDTH, WIDTH) | (replacement & isNull));
    }
  }
}
