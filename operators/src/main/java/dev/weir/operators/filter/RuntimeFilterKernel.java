package dev.weir.operators.filter;

import dev.weir.memory.Atomics;
import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Selection;
import dev.weir.vectors.hash.KeyHasher;
import dev.weir.vectors.rows.KeyShape;
import java.lang.invoke.MethodHandles;

/** The loops of {@link RuntimeFilter}, copied for each kind of key and of filter. */
final class RuntimeFilterKernel implements RuntimeFilter.Loops {
  private static final RuntimeFilter.Shape SHAPE =
      KernelTemplate.shape(MethodHandles.lookup(), RuntimeFilter.Shape.class);
  private static final int WIDTH = SHAPE.storage().width();
  private static final long VALUE_BITS = SHAPE.packed() ? -1L >>> (64 - 8 * WIDTH) : -1L;
  private static final KeyHasher HASHER = KeyHasher.of(KeyShape.of(SHAPE.storage()));

  @Override
  public void add(RuntimeFilter filter, long values, int stride, int count, boolean atomically) {
    for (int row = 0; row < count; row++, values += stride) {
      long place =
          place(values, filter.least, filter.span, filter.seed.start(), filter.seed.multiplier());
      long word = filter.words + 8 * (place >>> (SHAPE.bitmap() ? 6 : filter.shift));
      if (atomically) {
        Atomics.setBits(word, bits(place));
      } else {
        Raw.putLong(word, Raw.getLong(word) | bits(place));
      }
    }
  }

  @Override
  public int select(RuntimeFilter filter, long values, long base, int count, long into) {
    long least = filter.least - base;
    long next = into;
    for (int first = 0; first < count; first += Long.SIZE) {
      int rows = Math.min(Long.SIZE, count - first);
      next =
          Selection.append(
              mask(filter, values + (long) first * WIDTH, least, rows), first, rows, next);
    }
    return (int) ((next - into) / 4);
  }

  @Override
  public int selectMany(long words, long values, int offset, int count, long into) {
    long next = into;
    for (int first = 0; first < count; first += Long.SIZE) {
      int rows = Math.min(Long.SIZE, count - first);
      long mask = 0;
      for (int row = 0; row < rows; row++) {
        mask = mask >>> 1 | wordFrom(words, values, offset, first + row) << 63;
      }
      next = Selection.append(mask >>> -rows, first, rows, next);
    }
    return (int) ((next - into) / 4);
  }

  @Override
  public int selectFew(long words, long values, int offset, int count, long into) {
    long next = into;
    for (int row = 0, rows = Raw.vectorisable(count); row < rows; row++) {
      if ((wordFrom(words, values, offset, row) & 1) != 0) {
        Raw.putInt(next, row);
        next += 4;
      }
    }
    return (int) ((next - into) / 4);
  }

  /** Returns a bitmap's word, shifted so that a row's bit is the lowest. */
  private static long wordFrom(long words, long values, int offset, int row) {
    int place = (int) (Raw.get(values + (long) row * WIDTH, WIDTH) & VALUE_BITS) + offset;
    return Raw.getLong(words + 8L * (place >> 6)) >>> place;
  }

  private static long mask(RuntimeFilter filter, long values, long least, int count) {
    long words = filter.words;
    long span = filter.span;
    long start = filter.seed.start();
    long multiplier = filter.seed.multiplier();
    int shift = SHAPE.bitmap() ? 6 : filter.shift;
    long mask = 0;
    // Going backwards, each row's bit is shifted in from below.
    for (int row = count - 1; row >= 0; row--) {
      long place = place(values + (long) row * WIDTH, least, span, start, multiplier);
      long word = Raw.getLong(words + 8 * (place >>> shift));
      long missing = bits(place) & ~word;
      mask =
          mask << 1 | (SHAPE.bitmap() ? (word >>> place) & 1 : 1 - ((missing | -missing) >>> 63));
    }
    return mask;
  }

  /** Returns a bitmap's bit, which is the clear one for a key out of range, or else a hash. */
  private static long place(long value, long least, long span, long start, long multiplier) {
    if (!SHAPE.bitmap()) {
      return HASHER.hash(value, start, multiplier);
    }
    // Without its sign, a distance below the least is far past the span, or else passes harmlessly.
    return Math.min(((Raw.get(value, WIDTH) & VALUE_BITS) - least) & Long.MAX_VALUE, span);
  }

  private static long bits(long place) {
    return SHAPE.bitmap()
        ? 1L << place
        : 1L << (place >>> 20) | 1L << (place >>> 26) | 1L << (place >>> 32);
  }
}
