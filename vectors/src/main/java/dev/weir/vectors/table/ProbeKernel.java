package dev.weir.vectors.table;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Views;
import dev.weir.vectors.hash.KeyHasher;
import java.lang.invoke.MethodHandles;

/**
 * The loops of {@link KeyProber}. Each hashes and probes in one pass: the tables fit the cache, so
 * fewer instructions gain more than separate passes whose loads overlap.
 */
final class ProbeKernel implements KeyProber {
  private static final Shape SHAPE = KernelTemplate.shape(MethodHandles.lookup(), Shape.class);
  private static final KeyHasher HASHER = KeyHasher.of(SHAPE.key());
  private static final int WIDTH = SHAPE.rowWidth();
  private static final long STRIDE = WIDTH;
  private static final int VIEW_BYTES = SHAPE.key().views() * Views.BYTES;
  private static final int WHOLE_BYTES = SHAPE.key().wholeBytes();
  private static final int TAIL_WIDTH = SHAPE.key().tailWidth();
  private static final long TAIL_MASK = SHAPE.key().tailMask();

  @Override
  public void find(KeyTable table, long keys, int stride, int count, long into) {
    long slots = table.slots();
    long rows = table.rows().row(0);
    long mask = table.slotCount() - 1L;
    long start = table.seed.start();
    long multiplier = table.seed.multiplier();
    for (int at = 0; at < count; at++, keys += stride) {
      long slot = walk(slots, mask, HASHER.hash(keys, start, multiplier), rows, keys);
      Raw.putInt(into + 4L * at, Raw.getInt(slot));
    }
  }

  @Override
  public int findOrAdd(KeyTable table, long keys, int stride, int count, long into) {
    long slots = table.slots();
    long rows = table.rows().row(0);
    long mask = table.slotCount() - 1L;
    long start = table.seed.start();
    long multiplier = table.seed.multiplier();
    int size = table.rows().size();
    for (int at = 0; at < count; at++, keys += stride) {
      long slot = walk(slots, mask, HASHER.hash(keys, start, multiplier), rows, keys);
      int row = Raw.getInt(slot);
      if (row == 0) {
        row = size++;
        Raw.putInt(slot, row);
        add(keys, rows + row * STRIDE);
      }
      Raw.putInt(into + 4L * at, row);
    }
    return size - table.rows().size();
  }

  @Override
  public int link(KeyTable table, int first, int count, long into) {
    long slots = table.slots();
    long rows = table.rows().row(0);
    long mask = table.slotCount() - 1L;
    long start = table.seed.start();
    long multiplier = table.seed.multiplier();
    int repeats = 0;
    for (int at = 0; at < count; at++) {
      long key = rows + (first + at) * STRIDE;
      long slot = walk(slots, mask, HASHER.hash(key, start, multiplier), rows, key);
      int head = Raw.getInt(slot);
      if (head == 0) {
        head = first + at;
        Raw.putInt(slot, head);
      } else {
        repeats++;
      }
      Raw.putInt(into + 4L * at, head);
    }
    return repeats;
  }

  /**
   * Returns the address of the slot that holds the key's row, or of the empty one where it belongs.
   */
  private static long walk(long slots, long mask, long hash, long rows, long key) {
    long slot = hash >>> Long.numberOfLeadingZeros(mask);
    // The first slot is tried outside the loop, which most keys then never enter.
    if (!ends(slots + 4 * slot, rows, key)) {
      do {
        slot = (slot + 1) & mask;
      } while (!ends(slots + 4 * slot, rows, key));
    }
    return slots + 4 * slot;
  }

  private static boolean ends(long slot, long rows, long key) {
    int row = Raw.getInt(slot);
    return row == 0 || equal(key, rows + row * STRIDE);
  }

  private static boolean equal(long left, long right) {
    for (int at = 0; at < VIEW_BYTES; at += Views.BYTES) {
      if (!Views.equal(left + at, right + at)) {
        return false;
      }
    }
    long difference = TAIL_WIDTH == 0 ? 0 : tail(left) ^ tail(right);
    for (int at = VIEW_BYTES; at < WHOLE_BYTES; at += 8) {
      difference |= Raw.getLong(left + at) ^ Raw.getLong(right + at);
    }
    return difference == 0;
  }

  private static long tail(long key) {
    return Raw.get(key + WHOLE_BYTES, TAIL_WIDTH) & TAIL_MASK;
  }

  /** Writes whole words, which may spill into the unused row or the slack that follows. */
  private static void add(long key, long row) {
    for (int at = 0; at < WHOLE_BYTES; at += 8) {
      Raw.putLong(row + at, Raw.getLong(key + at));
    }
    for (int at = WHOLE_BYTES; at < WIDTH; at += 8) {
      Raw.putLong(row + at, 0);
    }
    if (TAIL_WIDTH != 0) {
      Raw.putLong(row + WHOLE_BYTES, tail(key));
    }
  }
}
