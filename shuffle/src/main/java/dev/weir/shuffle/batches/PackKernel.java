package dev.weir.shuffle.batches;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** The loops of {@link Packer}, copied for each pair of widths. */
final class PackKernel implements Packer {
  private static final Shape SHAPE = KernelTemplate.shape(MethodHandles.lookup(), Shape.class);
  private static final int WIDTH = SHAPE.width();
  private static final int PACKED = SHAPE.packedWidth();
  private static final long MASK = -1L >>> (64 - 8 * PACKED);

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
