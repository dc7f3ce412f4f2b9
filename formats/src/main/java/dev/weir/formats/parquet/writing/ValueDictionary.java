package dev.weir.formats.parquet.writing;

import dev.weir.formats.output.Bytes;
import dev.weir.memory.Buffer;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.concurrent.ThreadLocalRandom;

/** Numbers the distinct values of a column chunk. Floats are told apart by their bits. */
final class ValueDictionary {
  private static final int MOST_ENTRIES = 32 * 1024;
  private static final int MOST_STRING_BYTES = 512 * 1024;

  /** After this many values, a dictionary in which hardly any has repeated is given up. */
  private static final int TRIAL = 2048;

  private static final long ODD = 0x9E3779B97F4A7C15L;

  /** Values are taken this many at a time, so that the table stays small while few differ. */
  private static final int SLICE = 128;

  private final int width;
  private final boolean strings;
  private final Bytes entries;
  private final ByteHeap heap;
  private final Buffer table;
  private final long seed = ThreadLocalRandom.current().nextLong();
  private int size;

  /** Each slot has an entry's number plus one, or 0. */
  private int slots;

  ValueDictionary(Storage storage, Workspace workspace) {
    width = storage.width();
    strings = storage == Storage.VIEW;
    entries = new Bytes(workspace);
    heap = new ByteHeap(workspace.reservation());
    table = workspace.buffer();
  }

  int size() {
    return size;
  }

  /** Returns the address of the values, laid out as in a vector. */
  long entries() {
    return entries.address();
  }

  long bytes() {
    return entries.size() + heap.bytes() + table.capacity();
  }

  /** Returns whether to go on, having encoded this many values. */
  boolean pays(long values) {
    return size <= MOST_ENTRIES
        && heap.bytes() <= MOST_STRING_BYTES
        && (values < TRIAL || size < values - values / 16);
  }

  /** Writes a 32-bit code for each value. */
  void encode(long values, int count, long codes) {
    for (int done = 0; done < count; done += SLICE) {
      encodeSlice(values + (long) done * width, Math.min(SLICE, count - done), codes + 4L * done);
    }
  }

  private void encodeSlice(long values, int count, long codes) {
    if (4L * (size + count) > slots) {
      grow(size + count);
    }
    entries.reserve((long) count * width);
    if (width == 16) {
      encodeWide(values, count, codes);
    } else {
      encodeWords(values, count, codes);
    }
  }

  private void encodeWords(long values, int count, long codes) {
    long base = table.address();
    long known = entries.address() - width;
    int mask = slots - 1;
    for (int row = 0; row < count; row++) {
      long word = Raw.get(values + (long) row * width, width);
      int slot = (int) mix(word ^ seed) & mask;
      int entry;
      while ((entry = Raw.getInt(base + 4L * slot)) != 0
          && Raw.get(known + (long) entry * width, width) != word) {
        slot = (slot + 1) & mask;
      }
      Raw.putInt(
          codes + 4L * row, (entry != 0 ? entry : add(values + (long) row * width, slot)) - 1);
    }
  }

  private void encodeWide(long values, int count, long codes) {
    long base = table.address();
    long known = entries.address() - 16;
    int mask = slots - 1;
    for (int row = 0; row < count; row++) {
      long value = values + 16L * row;
      int slot = (int) hash(value) & mask;
      int entry;
      while ((entry = Raw.getInt(base + 4L * slot)) != 0 && !sameWide(known + 16L * entry, value)) {
        slot = (slot + 1) & mask;
      }
      Raw.putInt(codes + 4L * row, (entry != 0 ? entry : add(value, slot)) - 1);
    }
  }

  private boolean sameWide(long left, long right) {
    return strings
        ? Views.equal(left, right)
        : Raw.getLong(left) == Raw.getLong(right)
            && Raw.getLong(left + 8) == Raw.getLong(right + 8);
  }

  private int add(long value, int slot) {
    entries.add(value, width);
    if (strings) {
      Views.own(entries.address() + (long) size * width, heap);
    }
    Raw.putInt(table.address() + 4L * slot, ++size);
    return size;
  }

  private long hash(long value) {
    long hash = mix(Raw.get(value, Math.min(width, 8)) ^ seed);
    if (strings && Views.length(value) > Views.INLINE) {
      long last = Views.data(value) + Views.length(value) - 8;
      for (long at = Views.data(value) + 4; at < last; at += 8) {
        hash = mix(hash ^ Raw.getLong(at));
      }
      return mix(hash ^ Raw.getLong(last));
    }
    return width == 16 ? mix(hash ^ Raw.getLong(value + 8)) : hash;
  }

  private static long mix(long word) {
    return word * ODD ^ Math.unsignedMultiplyHigh(word, ODD);
  }

  private void grow(int most) {
    slots = Integer.highestOneBit(most) * 8;
    long base = table.ensure(4L * slots);
    Raw.zero(base, 4L * slots);
    for (int entry = 0; entry < size; entry++) {
      int slot = (int) hash(entries.address() + (long) entry * width) & (slots - 1);
      while (Raw.getInt(base + 4L * slot) != 0) {
        slot = (slot + 1) & (slots - 1);
      }
      Raw.putInt(base + 4L * slot, entry + 1);
    }
  }

  void release() {
    entries.release();
    heap.close();
    table.close();
    size = 0;
    slots = 0;
  }
}
