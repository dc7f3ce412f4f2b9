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
    // Packed values that cannot leave the bitmap need no test of their range.
    boolean inside = SHAPE.packed() && least <= 0 && least > VALUE_BITS - filter.span;
    long next = into;
    for (int first = 0; first < count; first += Long.SIZE) {
      int rows = Math.min(Long.SIZE, count - first);
      long from = values + (long) first * WIDTH;
      long mask =
          !SHAPE.packed() || rows < Long.SIZE
              ? mask(filter, from, least, rows)
              : inside
                  ? packedMask(filter.words, from, least, -1)
                  : packedMask(filter.words, from, least, filter.span);
      next = Selection.append(mask, first, rows, next);
    }
    return (int) ((next - into) / 4);
  }

  /** Tests 64 packed values, four at a step. A span of -1 says that all are within it. */
  private static long packedMask(long words, long values, long least, long span) {
    long mask = 0;
    for (int row = Long.SIZE - 4; row >= 0; row -= 4) {
      long at = values + (long) row * WIDTH;
      long low = WIDTH == 1 ? Raw.getInt(at) : Raw.getLong(at);
      long high = WIDTH == 4 ? Raw.getLong(at + 8) : low >>> (16 * WIDTH);
      mask =
          mask << 4
              | bit(words, low, least, span)
              | bit(words, low >>> (8 * WIDTH), least, span) << 1
              | bit(words, high, least, span) << 2
              | bit(words, high >>> (8 * WIDTH), least, span) << 3;
    }
    return mask;
  }

  private static long bit(long words, long value, long least, long span) {
    long distance = (value & VALUE_BITS) - least;
    long place = span < 0 ? distance : Math.min(distance & Long.MAX_VALUE, span);
    return (Raw.getLong(words + 8 * (place >>> 6)) >>> place) & 1;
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
