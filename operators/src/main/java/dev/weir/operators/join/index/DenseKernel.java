package dev.weir.operators.join.index;

import dev.weir.memory.Atomics;
import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** The loops of {@link DenseIndex}, copied for each width of key and kind of index. */
final class DenseKernel implements DenseIndex.Loops {
  private static final DenseIndex.Shape SHAPE =
      KernelTemplate.shape(MethodHandles.lookup(), DenseIndex.Shape.class);
  private static final int WIDTH = SHAPE.width();
  private static final boolean RANKED = SHAPE.ranked();

  @Override
  public void mark(DenseIndex index, long keys, int stride, int count, boolean atomically) {
    long least = index.least;
    long words = index.words;
    for (int at = 0; at < count; at++, keys += stride) {
      long distance = Raw.get(keys, WIDTH) - least;
      long word = words + 8 * (distance >>> 5);
      if (atomically) {
        Atomics.setBits(word, 1L << (distance & 31));
      } else {
        Raw.putInt(word, Raw.getInt(word) | 1 << (int) distance);
      }
    }
  }

  @Override
  public int link(DenseIndex index, long keys, int stride, int first, int count, long heads) {
    long least = index.least;
    long words = index.words;
    long rowNumbers = index.rowNumbers;
    int repeats = 0;
    for (int at = 0; at < count; at++, keys += stride) {
      long slot = rowNumbers + 4 * place(words, Raw.get(keys, WIDTH) - least);
      int before = Raw.getInt(slot);
      int taken = -before >> 31;
      int head = before | ((first + at) & ~taken);
      Raw.putInt(slot, head);
      Raw.putInt(heads + 4L * at, head);
      repeats -= taken;
    }
    return repeats;
  }

  @Override
  public void offer(DenseIndex index, long keys, int stride, int first, int count) {
    long least = index.least;
    long words = index.words;
    long rowNumbers = index.rowNumbers;
    for (int at = 0; at < count; at++, keys += stride) {
      long slot = rowNumbers + 4 * place(words, Raw.get(keys, WIDTH) - least);
      if (Raw.getInt(slot) == 0) {
        Raw.putInt(slot, first + at);
      }
    }
  }

  @Override
  public void find(DenseIndex index, long keys, int stride, int count, long into) {
    long words = index.words;
    long rowNumbers = index.rowNumbers;
    // With their sign bits flipped, distances compare as if unsigned.
    long least = index.least ^ Long.MIN_VALUE;
    long span = index.span ^ Long.MIN_VALUE;
    for (int at = 0; at < count; at++, keys += stride) {
      long distance = Math.min(Raw.get(keys, WIDTH) - least, span) ^ Long.MIN_VALUE;
      Raw.putInt(into + 4L * at, Raw.getInt(rowNumbers + 4 * place(words, distance)));
    }
  }

  /** Ranks count from 1, and a key with no bit gets 0. */
  private static long place(long words, long distance) {
    if (!RANKED) {
      return distance;
    }
    long word = Raw.getLong(words + 8 * (distance >>> 5));
    int upToKey = (int) word << ~(int) distance;
    return ((word >>> 32) + Integer.bitCount(upToKey)) & (upToKey >> 31);
  }
}
