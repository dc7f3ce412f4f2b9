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
  public void choose(long rows, int stride, int count, HashSeed seed, int range, long into) {
    long start = seed.start();
    long multiplier = seed.multiplier();
    for (int row = 0; row < count; row++, rows += stride) {
      Raw.putInt(into + 4L * row, (int) (((hash(rows, start, multiplier) >>> 32) * range) >>> 32));
    }
  }

  @Override
  public void sketch(long rows, int stride, int count, HashSeed seed, long sketch) {
    for (int row = 0; row < count; row++, rows += stride) {
      DistinctSketch.add(sketch, hash(rows, seed.start(), seed.multiplier()));
    }
  }

  @Override
  public long hash(long key, long start, long multiplier) {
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
    if (TAIL_WIDTH != 0) {
      hash = fold(hash ^ (Raw.get(key + WHOLE_BYTES, TAIL_WIDTH) & TAIL_MASK));
    }
    return hash * multiplier;
  }

  /** The view's head has covered the first four bytes. */
  private static long hashBytes(long data, int length, long start) {
    long last = data + length - 8;
    long hash = fold(start ^ Raw.getLong(data + 4));
    for (long at = data + 12; at < last; at += 8) {
      hash = fold(hash ^ Raw.getLong(at));
    }
    return fold(hash ^ Raw.getLong(last));
  }

  private static long fold(long word) {
    return word * ODD ^ Math.unsignedMultiplyHigh(word, ODD);
  }
}
