package dev.weir.shuffle;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** {@link BitLoops}, copied for each width. */
final class BitKernel implements BitLoops {
  private static final int WIDTH =
      KernelTemplate.shape(MethodHandles.lookup(), Shape.class).width();

  /** One load holds this many bits wherever in a byte they start. Wider values are kept whole. */
  private static final int MOST_BITS = 56;

  @Override
  public long pack(long values, long stride, int count, long to) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int row = 0; row < count; row++) {
      long value = Raw.get(values + row * stride, WIDTH);
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
    int needed = Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
    int bits = needed > MOST_BITS ? Long.SIZE : needed;
    Raw.putLong(to, least);
    Raw.putByte(to + 8, (byte) bits);
    long next = to + HEADER;
    if (bits == Long.SIZE) {
      for (int row = 0; row < count; row++) {
        Raw.putLong(next + 8L * row, Raw.get(values + row * stride, WIDTH) - least);
      }
    } else if (bits > 0) {
      long word = 0;
      for (long row = 0, position = 0; row < count; row++, position += bits) {
        int used = (int) position & 7;
        word |= (Raw.get(values + row * stride, WIDTH) - least) << used;
        Raw.putLong(next + (position >>> 3), word);
        word >>>= (used + bits) & ~7;
      }
    }
    return next + (((long) count * bits + 7) >>> 3);
  }

  @Override
  public long unpack(long from, int count, long values, long stride) {
    long least = Raw.getLong(from);
    long bits = Raw.getByte(from + 8);
    long mask = bits == Long.SIZE ? -1 : (1L << bits) - 1;
    for (int row = 0; row < count; row++) {
      long position = row * bits;
      long word = Raw.getLong(from + HEADER + (position >>> 3));
      Raw.put(values + row * stride, WIDTH, least + ((word >>> (position & 7)) & mask));
    }
    return from + HEADER + ((count * bits + 7) >>> 3);
  }
}
