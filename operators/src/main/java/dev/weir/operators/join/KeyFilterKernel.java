package dev.weir.operators.join;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.hash.KeyHasher;
import dev.weir.vectors.rows.KeyShape;
import java.lang.invoke.MethodHandles;

/** The loops of {@link KeyFilter}, copied for each kind of key and of filter. */
final class KeyFilterKernel implements KeyFilter.Loops {
  private static final KeyFilter.Shape SHAPE =
      KernelTemplate.shape(MethodHandles.lookup(), KeyFilter.Shape.class);
  private static final int WIDTH = SHAPE.storage().width();
  private static final KeyHasher HASHER = KeyHasher.of(KeyShape.of(SHAPE.storage()));

  @Override
  public void add(KeyFilter filter, long values, int stride, int count) {
    for (int row = 0; row < count; row++, values += stride) {
      long place =
          place(values, filter.least, filter.span, filter.seed.start(), filter.seed.multiplier());
      long word = filter.words + 8 * (place >>> (SHAPE.bitmap() ? 6 : filter.shift));
      Raw.putLong(word, Raw.getLong(word) | bits(place));
    }
  }

  @Override
  public int select(KeyFilter filter, long values, int count, long into) {
    long words = filter.words;
    long least = filter.least;
    long span = filter.span;
    long start = filter.seed.start();
    long multiplier = filter.seed.multiplier();
    int shift = SHAPE.bitmap() ? 6 : filter.shift;
    long kept = 0;
    for (int row = 0; row < count; row++) {
      long place = place(values + (long) row * WIDTH, least, span, start, multiplier);
      long word = Raw.getLong(words + 8 * (place >>> shift));
      long missing = bits(place) & ~word;
      Raw.putInt(into + 4 * kept, row);
      kept += SHAPE.bitmap() ? (word >>> place) & 1 : 1 - ((missing | -missing) >>> 63);
    }
    return (int) kept;
  }

  /** Returns a bitmap's bit, which is the clear one for a key out of range, or else a hash. */
  private static long place(long value, long least, long span, long start, long multiplier) {
    if (!SHAPE.bitmap()) {
      return HASHER.hash(value, start, multiplier);
    }
    long distance = Raw.get(value, WIDTH) - least;
    long inside = ((distance - span) & ~distance) >> 63;
    return span ^ ((distance ^ span) & inside);
  }

  private static long bits(long place) {
    return SHAPE.bitmap()
        ? 1L << place
        : 1L << (place >>> 20) | 1L << (place >>> 26) | 1L << (place >>> 32);
  }
}
