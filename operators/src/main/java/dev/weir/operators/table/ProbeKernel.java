package dev.weir.operators.table;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Views;
import java.lang.invoke.MethodHandles;

/**
 * The loops of {@link KeyProber}. A first pass tries each key's first slot with no branch, so that
 * the loads of many keys overlap; a second pass walks on for the few that it leaves open.
 */
final class ProbeKernel implements KeyProber {
  private static final Shape SHAPE = KernelTemplate.shape(MethodHandles.lookup(), Shape.class);
  private static final long WIDTH = SHAPE.rowWidth();
  private static final int WIDTH_IN_INTS = SHAPE.rowWidth() / 4;
  private static final int VIEW_BYTES = SHAPE.key().views() * Views.BYTES;
  private static final int WHOLE_BYTES = SHAPE.key().wholeBytes();
  private static final int TAIL_WIDTH = SHAPE.key().tailWidth();
  private static final long TAIL_MASK = SHAPE.key().tailMask();

  @Override
  public void find(KeyTable table, long keys, int stride, int count, Lookup lookup) {
    int open = tryFirstSlots(table, keys, stride, count, lookup, 0);
    long slots = table.slots();
    long rows = table.rows().row(0);
    int mask = table.slotCount() - 1;
    for (int at = 0; at < open; at++) {
      long position = Raw.getInt(lookup.open + 4L * at);
      int slot = Raw.getInt(lookup.slots + 4 * position);
      long found = walk(slots, mask, slot, rows, keys + position * stride);
      Raw.putInt(lookup.found + 4 * position, Raw.getInt(found));
    }
  }

  @Override
  public int findOrAdd(KeyTable table, long keys, int stride, int count, Lookup lookup) {
    int open = tryFirstSlots(table, keys, stride, count, lookup, 1);
    long slots = table.slots();
    long rows = table.rows().row(0);
    int mask = table.slotCount() - 1;
    int size = table.rows().size();
    for (int at = 0; at < open; at++) {
      long position = Raw.getInt(lookup.open + 4L * at);
      long key = keys + position * stride;
      long found = walk(slots, mask, Raw.getInt(lookup.slots + 4 * position), rows, key);
      int row = Raw.getInt(found);
      if (row == 0) {
        row = size++;
        Raw.putInt(found, row);
        add(key, rows + row * WIDTH);
      }
      Raw.putInt(lookup.found + 4 * position, row);
    }
    return size - table.rows().size();
  }

  @Override
  public int link(KeyTable table, int first, int count, Lookup lookup) {
    long slots = table.slots();
    long rows = table.rows().row(0);
    int mask = table.slotCount() - 1;
    int repeats = 0;
    for (int at = 0; at < count; at++) {
      int row = first + at;
      long found = walk(slots, mask, Raw.getInt(lookup.slots + 4L * at), rows, rows + row * WIDTH);
      int head = Raw.getInt(found);
      if (head == 0) {
        head = row;
        Raw.putInt(found, row);
      } else {
        repeats++;
      }
      Raw.putInt(lookup.found + 4L * at, head);
    }
    return repeats;
  }

  /** Lists the keys left open, which include those at an empty slot if {@code emptyIsOpen} is 1. */
  private static int tryFirstSlots(
      KeyTable table, long keys, int stride, int count, Lookup lookup, long emptyIsOpen) {
    long slots = table.slots();
    long rows = table.rows().row(0);
    long firstSlots = lookup.slots;
    long found = lookup.found;
    long openKeys = lookup.open;
    long open = 0;
    for (int at = 0; at < count; at++, keys += stride) {
      long row = Raw.getInt(slots + 4L * Raw.getInt(firstSlots + 4L * at));
      long difference = difference(keys, rows + row * WIDTH, 0);
      long empty = (row - 1) >>> 63;
      Raw.putInt(found + 4L * at, (int) row);
      Raw.putInt(openKeys + 4 * open, at);
      open += (((difference | -difference) >>> 63) & ~empty) | (empty & emptyIsOpen);
    }
    return (int) open;
  }

  /**
   * Returns the address of the slot that holds the key's row, or of the empty one where it belongs.
   */
  private static long walk(long slots, int mask, int slot, long rows, long key) {
    while (true) {
      long address = slots + 4L * slot;
      int row = Raw.getInt(address);
      if (row == 0 || equal(key, rows + row * WIDTH)) {
        return address;
      }
      slot = (slot + 1) & mask;
    }
  }

  private static boolean equal(long left, long right) {
    for (int at = 0; at < VIEW_BYTES; at += Views.BYTES) {
      if (!Views.equal(left + at, right + at)) {
        return false;
      }
    }
    return difference(left, right, VIEW_BYTES) == 0;
  }

  /** Returns 0 if two keys have the same bytes from an offset on. Equal long strings seldom do. */
  private static long difference(long left, long right, int from) {
    long difference = 0;
    for (int at = from; at < WHOLE_BYTES; at += 8) {
      difference |= Raw.getLong(left + at) ^ Raw.getLong(right + at);
    }
    return TAIL_WIDTH == 0 ? difference : difference | (tail(left) ^ tail(right));
  }

  private static long tail(long key) {
    return Raw.get(key + WHOLE_BYTES, TAIL_WIDTH) & TAIL_MASK;
  }

  /** Writes whole words, which may spill into the unused row or the slack that follows. */
  private static void add(long key, long row) {
    for (int at = 0; at < WHOLE_BYTES; at += 8) {
      Raw.putLong(row + at, Raw.getLong(key + at));
    }
    for (int at = WHOLE_BYTES; at < 4 * WIDTH_IN_INTS; at += 8) {
      Raw.putLong(row + at, 0);
    }
    if (TAIL_WIDTH != 0) {
      Raw.putLong(row + WHOLE_BYTES, tail(key));
    }
  }
}
