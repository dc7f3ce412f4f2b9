package dev.weir.vectors.hash;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Views;
import dev.weir.vectors.rows.KeyShape;
import java.lang.invoke.MethodHandles;

/** The internal hash, copied for each key shape: one folded multiplication for each word. */
final class HashKernel implements KeyHasher {
  private static final KeyShape KEY = KernelTemplate.shape(MethodHandles.lookup(), KeyShape.class);
  private static final int VIEW_BYTES = KEY.views() * Views.BYTES;
  private static final int WHOLE_BYTES = KEY.wholeBytes();
  private static final int TAIL_WIDTH = KEY.tailWidth();
  private static final long TAIL_MASK = KEY.tailMask();
  private static final long ODD = 0xD6E8FEB86659FD93L;

  @Override
  public void hash(long rows, int stride, int count, HashSeed seed, int range, long into) {
    long start = seed.start();
    long multiplier = seed.multiplier();
    for (int row = 0; row < count; row++, rows += stride) {
      long hash = hashKey(rows, start) * multiplier;
      Raw.putInt(into + 4L * row, (int) (((hash >>> 32) * range) >>> 32));
    }
  }

  private static long hashKey(long key, long start) {
    long hash = start;
    for (int at = 0; at < VIEW_BYTES; at += Views.BYTES) {
      long head = Raw.getLong(key + at);
      long rest = Raw.getLong(key + at + 8);
      hash = fold(hash ^ head);
      hash = (int) head <= Views.INLINE ? fold(hash ^ rest) : hashBytes(rest, (int) head, hash);
    }
    for (int at = VIEW_BYTES; at < WHOLE_BYTES; at += 8) {
      hash = fold(hash ^ Raw.getLong(key + at));
    }
    return TAIL_WIDTH == 0
        ? hash
        : fold(hash ^ (Raw.get(key + WHOLE_BYTES, TAIL_WIDTH) & TAIL_MASK));
  }

  private static long hashBytes(long data, int length, long start) {
    long hash = start;
    for (int at = 4; at < length - 8; at += 8) {
      hash = fold(hash ^ Raw.getLong(data + at));
    }
    return fold(hash ^ Raw.getLong(data + length - 8));
  }

  private static long fold(long word) {
    return word * ODD ^ Math.unsignedMultiplyHigh(word, ODD);
  }
}
