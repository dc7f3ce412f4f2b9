package dev.weir.formats.parquet.writing;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** The loops of {@link WordLoops}, copied for each width. */
final class WordKernel implements WordLoops {
  private static final int WIDTH =
      KernelTemplate.shape(MethodHandles.lookup(), Shape.class).width();

  @Override
  public void encode(ValueDictionary dictionary, long values, int count, long codes) {
    long table = dictionary.table();
    long known = dictionary.entries() - WIDTH;
    long multiplier = dictionary.multiplier;
    int shift = dictionary.shift();
    long mask = -1L >>> shift;
    long code = codes;
    for (long at = values, end = values + (long) count * WIDTH; at < end; at += WIDTH, code += 4) {
      long word = Raw.get(at, WIDTH);
      long slot = ValueDictionary.mix(word, multiplier) >>> shift;
      long entry;
      while ((entry = Raw.getInt(table + 4 * slot)) != 0
          && Raw.get(known + entry * WIDTH, WIDTH) != word) {
        slot = (slot + 1) & mask;
      }
      if (entry == 0) {
        entry = dictionary.claim(slot);
        Raw.put(known + entry * WIDTH, WIDTH, word);
      }
      Raw.putInt(code, (int) entry - 1);
    }
  }

  @Override
  public void bound(long values, int count, long least, long greatest) {
    long low = Raw.get(least, WIDTH);
    long high = Raw.get(greatest, WIDTH);
    for (long at = values, end = values + (long) count * WIDTH; at < end; at += WIDTH) {
      low = Math.min(low, Raw.get(at, WIDTH));
      high = Math.max(high, Raw.get(at, WIDTH));
    }
    Raw.put(least, WIDTH, low);
    Raw.put(greatest, WIDTH, high);
  }

  @Override
  public int run(long values, int most) {
    long first = Raw.get(values, WIDTH);
    int length = 1;
    while (length < most && Raw.get(values + (long) length * WIDTH, WIDTH) == first) {
      length++;
    }
    return length;
  }

  @Override
  public void pack(long values, int count, int bits, long to) {
    long end = values + (long) count * WIDTH;
    long at = values;
    long out = to;
    long word = 0;
    long filled = 0;
    // Four values of this size fit a word, beside the bits left over from the last four.
    for (; bits <= 14 && at <= end - 4L * WIDTH; at += 4L * WIDTH) {
      long low = Raw.get(at, WIDTH) | Raw.get(at + WIDTH, WIDTH) << bits;
      long high = Raw.get(at + 2L * WIDTH, WIDTH) | Raw.get(at + 3L * WIDTH, WIDTH) << bits;
      word |= (low | high << (2 * bits)) << filled;
      filled += 4L * bits;
      Raw.putLong(out, word);
      out += filled >>> 3;
      word >>>= filled & ~7;
      filled &= 7;
    }
    for (; at < end; at += WIDTH) {
      word |= Raw.get(at, WIDTH) << filled;
      filled += bits;
      Raw.putLong(out, word);
      out += filled >>> 3;
      word >>>= filled & ~7;
      filled &= 7;
    }
  }
}
