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
    for (int row = 0; row < count; row++) {
      long value = Raw.get(values + (long) row * WIDTH, WIDTH);
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
    Raw.putLong(into, least);
    Raw.putLong(into + 8, greatest);
  }

  @Override
  public int select(long packed, long indexes, int count, long least, long greatest, long into) {
    long kept = 0;
    for (int at = 0; at < count; at++) {
      int row = indexes == 0 ? at : Raw.getInt(indexes + 4L * at);
      long distance = Raw.get(packed + (long) row * PACKED, PACKED) & MASK;
      Raw.putInt(into + 4 * kept, row);
      kept += ~((distance - least) | (greatest - distance)) >>> 63;
    }
    return (int) kept;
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
      Raw.put(to + (long) row * WIDTH, WIDTH, base + distance);
    }
  }

  @Override
  public void unpack(long packed, long indexes, int count, long base, long to) {
    for (int row = 0; row < count; row++) {
      long distance = Raw.get(packed + (long) Raw.getInt(indexes + 4L * row) * PACKED, PACKED);
      Raw.put(to + (long) row * WIDTH, WIDTH, base + (distance & MASK));
    }
  }
}
