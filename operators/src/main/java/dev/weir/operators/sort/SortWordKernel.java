package dev.weir.operators.sort;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import java.lang.invoke.MethodHandles;

/** Reads {@link SortWords}, copied for each kind of column. */
final class SortWordKernel implements SortWords.Reader {
  private static final SortWords.Shape SHAPE =
      KernelTemplate.shape(MethodHandles.lookup(), SortWords.Shape.class);
  private static final Storage STORAGE = SHAPE.storage();
  private static final int WIDTH = STORAGE.width();

  @Override
  public void read(
      SortWords.Key key, int part, long rows, long width, long indexes, int count, long into) {
    for (int at = 0; at < count; at++) {
      Raw.putLong(into + 8L * at, word(key, part, rows + Raw.getInt(indexes + 4L * at) * width));
    }
  }

  @Override
  public long word(SortWords.Key key, int part, long row) {
    if (SHAPE.nullable() && Raw.getByte(row + key.nullOffset()) != 0) {
      return key.nullWord();
    }
    return ascending(row + key.offset(), part) ^ key.flip();
  }

  @SuppressWarnings("IfChainToSwitch") // The JIT folds these tests, but not a switch on an enum.
  private static long ascending(long value, int part) {
    if (STORAGE == Storage.VIEW) {
      return stringWord(value, part);
    } else if (STORAGE == Storage.INT128) {
      return wideWord(Raw.getLong(value + 8), Raw.getLong(value), part);
    } else if (STORAGE == Storage.FLOAT64) {
      return ordered(Double.doubleToLongBits(Raw.getDouble(value) + 0d));
    } else if (STORAGE == Storage.FLOAT32) {
      return ordered(Double.doubleToLongBits(Raw.getFloat(value) + 0d));
    }
    return part == 0 ? Raw.get(value, WIDTH) : 0;
  }

  /**
   * The value itself if it fits a word, as most do, and else the nearest word and then both halves.
   */
  private static long wideWord(long high, long low, int part) {
    if (part == 0) {
      return high == low >> 63 ? low : Long.MAX_VALUE ^ (high >> 63);
    }
    return part == 1 ? high : low ^ Long.MIN_VALUE;
  }

  private static long ordered(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }

  /** Seven bytes, then one more than the number of bytes left, so that a prefix comes first. */
  private static long stringWord(long view, int part) {
    int length = Views.length(view);
    int start = SortWords.STRING_WORD_BYTES * part;
    int left = length - start;
    long bytes;
    if (length <= Views.INLINE) {
      bytes = part == 0 ? Raw.getLong(view + 4) : Raw.getLong(view + 8) >>> 24;
    } else if (left >= 8) {
      bytes = Raw.getLong(Raw.getLong(view + 8) + start);
    } else {
      bytes = Raw.getLong(Raw.getLong(view + 8) + length - 8) >>> (8 * (8 - left));
    }
    long tag = Math.min(left + 1, SortWords.STRING_GOES_ON);
    return ((Long.reverseBytes(bytes) & ~0xFFL) | tag) ^ Long.MIN_VALUE;
  }
}
