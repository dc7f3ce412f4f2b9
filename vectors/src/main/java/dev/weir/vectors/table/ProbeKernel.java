package dev.weir.vectors.table;

import dev.weir.memory.Atomics;
import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Views;
import dev.weir.vectors.hash.KeyHasher;
import dev.weir.vectors.rows.KeyShape;
import java.lang.invoke.MethodHandles;

/**
 * The loops of {@link KeyProber}. A key's home is the slot that its hash names. In a sparse table
 * each loop hashes and probes in one pass. In a crowded one a branch on the home would often be
 * mispredicted, and stop loads from overlapping; so each key's home is first checked without
 * branching, and only the misses are probed.
 */
final class ProbeKernel implements KeyProber {
  private static final KeyShape KEY = KernelTemplate.shape(MethodHandles.lookup(), KeyShape.class);
  private static final KeyHasher HASHER = KeyHasher.of(KEY);
  private static final int VIEW_BYTES = KEY.views() * Views.BYTES;
  private static final int WHOLE_BYTES = KEY.wholeBytes();
  private static final int TAIL_WIDTH = KEY.tailWidth();
  private static final long TAIL_MASK = KEY.tailMask();

  /** A slot's bit that says that it is the home of a key which lies further on. */
  private static final int OVERFLOWED = Integer.MIN_VALUE;

  @Override
  public void find(
      KeyTable table, long keys, int stride, int count, boolean homesFirst, long into) {
    boolean checksHomes = homesFirst && isInline(keys);
    for (int first = 0; first < count; first += Long.SIZE) {
      int rows = Math.min(Long.SIZE, count - first);
      long from = keys + (long) first * stride;
      long to = into + 4L * first;
      find(
          table,
          from,
          stride,
          checksHomes ? checkHomes(table, from, stride, rows, false, to) : -1L >>> -rows,
          to);
    }
  }

  /** Takes the keys whose bits are set. */
  private static void find(KeyTable table, long keys, int stride, long bits, long into) {
    long slots = table.slots();
    long rows = table.rows().row(0);
    long width = table.width;
    long mask = table.slotCount() - 1L;
    long start = table.seed.start();
    long multiplier = table.seed.multiplier();
    for (long open = bits; open != 0; open &= open - 1) {
      long at = Long.numberOfTrailingZeros(open);
      long key = keys + at * stride;
      long home = home(key, mask, start, multiplier);
      Raw.putInt(into + 4 * at, row(slots, walk(slots, mask, home, rows, width, key)));
    }
  }

  @Override
  public int findOrAdd(
      KeyTable table, long keys, int stride, int count, Shortcut shortcut, long into) {
    int size = table.rows().size();
    boolean checksHomes = shortcut == Shortcut.HOME_SLOT && isInline(keys);
    for (int first = 0; first < count; first += Long.SIZE) {
      int rows = Math.min(Long.SIZE, count - first);
      long from = keys + (long) first * stride;
      long to = into + 4L * first;
      long open = checksHomes ? checkHomes(table, from, stride, rows, true, to) : -1L >>> -rows;
      open = shortcut == Shortcut.RUNS ? runStarts(from, stride, rows) : open;
      size = findOrAdd(table, from, stride, open, size, to);
      if (shortcut == Shortcut.RUNS) {
        fillRuns(open, rows, to);
      }
    }
    return size - table.rows().size();
  }

  /** Returns a bit for each of up to 64 keys whose bytes are not those of the key before. */
  private static long runStarts(long keys, int stride, int count) {
    long starts = 0;
    for (long key = keys + (count - 1L) * stride; key > keys; key -= stride) {
      long difference = difference(key, key - stride, 0);
      starts = starts << 1 | (difference | -difference) >>> 63;
    }
    return starts << 1 | 1;
  }

  private static void fillRuns(long starts, int count, long into) {
    int row = 0;
    for (int at = 0; at < count; at++) {
      row ^= (row ^ Raw.getInt(into + 4L * at)) & -(int) (starts >>> at & 1);
      Raw.putInt(into + 4L * at, row);
    }
  }

  /** Takes the keys whose bits are set, and returns the table's new size. */
  private static int findOrAdd(
      KeyTable table, long keys, int stride, long bits, int sizeBefore, long into) {
    long slots = table.slots();
    long rows = table.rows().row(0);
    long width = table.width;
    long mask = table.slotCount() - 1L;
    long start = table.seed.start();
    long multiplier = table.seed.multiplier();
    int size = sizeBefore;
    for (long open = bits; open != 0; open &= open - 1) {
      long at = Long.numberOfTrailingZeros(open);
      long key = keys + at * stride;
      long home = home(key, mask, start, multiplier);
      long slot = walk(slots, mask, home, rows, width, key);
      int row = row(slots, slot);
      if (row == 0) {
        row = size++;
        claim(slots, home, slot, row);
        add(key, rows + row * width, width);
      }
      Raw.putInt(into + 4 * at, row);
    }
    return size;
  }

  @Override
  public int link(KeyTable table, int first, int count, long into) {
    long slots = table.slots();
    long rows = table.rows().row(0);
    long width = table.width;
    long mask = table.slotCount() - 1L;
    long start = table.seed.start();
    long multiplier = table.seed.multiplier();
    int repeats = 0;
    for (int at = 0; at < count; at++) {
      long key = rows + (first + at) * width;
      long home = home(key, mask, start, multiplier);
      long slot = walk(slots, mask, home, rows, width, key);
      int head = row(slots, slot);
      if (head == 0) {
        head = first + at;
        claim(slots, home, slot, head);
      } else {
        repeats++;
      }
      Raw.putInt(into + 4L * at, head);
    }
    return repeats;
  }

  @Override
  public int linkConcurrently(KeyTable table, int first, int count, long into) {
    long slots = table.slots();
    long rows = table.rows().row(0);
    long width = table.width;
    long mask = table.slotCount() - 1L;
    long start = table.seed.start();
    long multiplier = table.seed.multiplier();
    int repeats = 0;
    for (int row = first; row < first + count; row++, into += 4) {
      long key = rows + row * width;
      long home = home(key, mask, start, multiplier);
      long slot = home;
      int head = Atomics.setIfZero(slots + 4 * slot, row) & ~OVERFLOWED;
      while (head != row && !equal(key, rows + head * width)) {
        slot = (slot + 1) & mask;
        head = Atomics.setIfZero(slots + 4 * slot, row) & ~OVERFLOWED;
      }
      if (head != row) {
        repeats++;
      } else if (slot != home) {
        // A slot's row never changes, so all threads that write here write the same word.
        Raw.putInt(slots + 4 * home, Raw.getInt(slots + 4 * home) | OVERFLOWED);
      }
      Raw.putInt(into, head);
    }
    return repeats;
  }

  /**
   * The check of home slots compares only inline bytes, so it is wasted on keys that have long
   * strings.
   */
  private static boolean isInline(long key) {
    for (int at = 0; at < VIEW_BYTES; at += Views.BYTES) {
      if (Views.length(key + at) > Views.INLINE) {
        return false;
      }
    }
    return true;
  }

  /**
   * Writes, for each of up to 64 keys, the row in its home if that has the key, and else 0. Returns
   * a bit for each key that may lie further on or, when adding, was not found.
   */
  private static long checkHomes(
      KeyTable table, long keys, int stride, int count, boolean adding, long into) {
    long slots = table.slots();
    long rows = table.rows().row(0);
    long width = table.width;
    long mask = table.slotCount() - 1L;
    long start = table.seed.start();
    long multiplier = table.seed.multiplier();
    long key = keys;
    for (int at = 0; at < count; at++, key += stride) {
      Raw.putInt(into + 4L * at, Raw.getInt(slots + 4 * home(key, mask, start, multiplier)));
    }
    long always = adding ? 1 : 0;
    long open = 0;
    for (int at = count - 1; at >= 0; at--) {
      key -= stride;
      int entry = Raw.getInt(into + 4L * at);
      long row = entry & ~OVERFLOWED;
      long difference = difference(key, rows + row * width, 0);
      long found = row & ~((difference | -difference) >> 63);
      Raw.putInt(into + 4L * at, (int) found);
      open = open << 1 | ((found - 1) >>> 63 & (always | entry >>> 31 | anyLong(key)));
    }
    return open;
  }

  /** Returns 1 if a key has a string that is not inline, and else 0. */
  private static int anyLong(long key) {
    int signs = 0;
    for (int at = 0; at < VIEW_BYTES; at += Views.BYTES) {
      signs |= Views.INLINE - Views.length(key + at);
    }
    return signs >>> 31;
  }

  private static long home(long key, long mask, long start, long multiplier) {
    return HASHER.hash(key, start, multiplier) >>> Long.numberOfLeadingZeros(mask);
  }

  private static int row(long slots, long slot) {
    return Raw.getInt(slots + 4 * slot) & ~OVERFLOWED;
  }

  private static void claim(long slots, long home, long slot, int row) {
    Raw.putInt(slots + 4 * home, Raw.getInt(slots + 4 * home) | OVERFLOWED);
    // If the slot is the home itself, this clears that bit again.
    Raw.putInt(slots + 4 * slot, row);
  }

  /** Returns the slot that holds the key's row, or the empty one where it belongs. */
  private static long walk(long slots, long mask, long home, long rows, long width, long key) {
    long slot = home;
    // The first slot is tried outside the loop, which most keys then never enter.
    if (!ends(row(slots, slot), rows, width, key)) {
      do {
        slot = (slot + 1) & mask;
      } while (!ends(row(slots, slot), rows, width, key));
    }
    return slot;
  }

  private static boolean ends(int row, long rows, long width, long key) {
    return row == 0 || equal(key, rows + row * width);
  }

  private static boolean equal(long left, long right) {
    for (int at = 0; at < VIEW_BYTES; at += Views.BYTES) {
      if (!Views.equal(left + at, right + at)) {
        return false;
      }
    }
    return difference(left, right, VIEW_BYTES) == 0;
  }

  private static long difference(long left, long right, int from) {
    long difference = TAIL_WIDTH == 0 ? 0 : tail(left) ^ tail(right);
    for (int at = from; at < WHOLE_BYTES; at += 8) {
      difference |= Raw.getLong(left + at) ^ Raw.getLong(right + at);
    }
    return difference;
  }

  private static long tail(long key) {
    return Raw.get(key + WHOLE_BYTES, TAIL_WIDTH) & TAIL_MASK;
  }

  /** Writes whole words, which may spill into the unused row or the slack that follows. */
  private static void add(long key, long row, long width) {
    for (int at = 0; at < WHOLE_BYTES; at += 8) {
      Raw.putLong(row + at, Raw.getLong(key + at));
    }
    for (long at = WHOLE_BYTES; at < width; at += 8) {
      Raw.putLong(row + at, 0);
    }
    if (TAIL_WIDTH != 0) {
      Raw.putLong(row + WHOLE_BYTES, tail(key));
    }
  }
}
