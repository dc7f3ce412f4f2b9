package dev.weir.formats.parquet.writing;

import dev.weir.formats.output.Bytes;
import dev.weir.memory.Buffer;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.concurrent.ThreadLocalRandom;

/** Numbers the distinct values of a column chunk. Floats are told apart by their bits. */
final class ValueDictionary {
  private static final int MOST_ENTRIES = 32 * 1024;
  private static final int MOST_STRING_BYTES = 512 * 1024;

  /** After this many values, a dictionary in which hardly any has repeated is given up. */
  private static final int TRIAL = 2048;

  /** Values are taken this many at a time, so that the table stays small while few differ. */
  private static final int SLICE = 128;

  /** A vector's own codes are translated, and its strings not hashed, up to this many entries. */
  private static final int MOST_TRANSLATED = 4096;

  final long multiplier = ThreadLocalRandom.current().nextLong() | 1;
  private final int width;
  private final boolean strings;
  private final Bytes entries;
  private final ByteHeap heap;

  /** Each slot has an entry's number plus one, or 0. */
  private final Buffer table;

  /** For each code of the last vector's dictionary, its code here or -1. */
  private final Buffer translation;

  private long translatedId;
  private int size;
  private int slots;

  ValueDictionary(Storage storage, Workspace workspace) {
    width = storage.width();
    strings = storage == Storage.VIEW;
    entries = new Bytes(workspace);
    heap = new ByteHeap(workspace.reservation());
    table = workspace.buffer();
    translation = workspace.buffer();
  }

  int size() {
    return size;
  }

  /** Returns the address of the values, laid out as in a vector. */
  long entries() {
    return entries.address();
  }

  long table() {
    return table.address();
  }

  /** Returns what to shift a hash by to choose a slot. */
  int shift() {
    return Long.numberOfLeadingZeros(slots - 1L);
  }

  long bytes() {
    return entries.size() + heap.bytes() + table.capacity() + translation.capacity();
  }

  /** Returns whether to go on, having encoded this many values. */
  boolean pays(long values) {
    return size <= MOST_ENTRIES
        && heap.bytes() <= MOST_STRING_BYTES
        && (values < TRIAL || size < values - values / 16);
  }

  static boolean canTranslate(Vector vector) {
    return vector.encoding() == Vector.Encoding.DICTIONARY
        && vector.dictionary().size() <= MOST_TRANSLATED
        && vector.dictionary().nulls() == 0;
  }

  /** Writes a 32-bit code for each of some rows of a vector that {@link #canTranslate} takes. */
  void translate(Vector vector, int from, int count, long codes) {
    Vector other = vector.dictionary();
    if (translatedId != vector.dictionaryId()) {
      translatedId = vector.dictionaryId();
      Raw.fill(translation.ensure(4L * other.size()), 4L * other.size(), (byte) -1);
    }
    long own = translation.address();
    long given = vector.codes() + 4L * from;
    for (long at = 0; at < 4L * count; at += 4) {
      long code = Raw.getInt(given + at);
      if (Raw.getInt(own + 4 * code) < 0) {
        encode(other.values() + code * width, 1, own + 4 * code);
      }
      Raw.putInt(codes + at, Raw.getInt(own + 4 * code));
    }
  }

  /** Writes a 32-bit code for each value. */
  void encode(long values, int count, long codes) {
    WordLoops words = width < 16 ? WordLoops.of(width) : null;
    for (int done = 0; done < count; done += SLICE) {
      int slice = Math.min(SLICE, count - done);
      if (4L * (size + slice) > slots) {
        grow(size + slice);
      }
      entries.reserve((long) slice * width);
      if (words != null) {
        words.encode(this, values + (long) done * width, slice, codes + 4L * done);
      } else {
        encodeWide(values + 16L * done, slice, codes + 4L * done);
      }
      entries.endAt(entries.address() + (long) size * width);
    }
  }

  private void encodeWide(long values, int count, long codes) {
    long base = table.address();
    long known = entries.address() - 16;
    int shift = shift();
    for (int row = 0; row < count; row++) {
      long value = values + 16L * row;
      long slot = hash(value) >>> shift;
      int entry;
      while ((entry = Raw.getInt(base + 4 * slot)) != 0 && !sameWide(known + 16L * entry, value)) {
        slot = (slot + 1) & (slots - 1);
      }
      if (entry == 0) {
        entry = claim(slot);
        Raw.copy(value, known + 16L * entry, 16);
        if (strings) {
          Views.own(known + 16L * entry, heap);
        }
      }
      Raw.putInt(codes + 4L * row, entry - 1);
    }
  }

  private boolean sameWide(long left, long right) {
    return strings
        ? Views.equal(left, right)
        : Raw.getLong(left) == Raw.getLong(right)
            && Raw.getLong(left + 8) == Raw.getLong(right + 8);
  }

  /**
   * Gives an empty slot to a new entry, which the caller writes, and returns its number plus one.
   */
  int claim(long slot) {
    Raw.putInt(table.address() + 4 * slot, ++size);
    return size;
  }

  private long hash(long value) {
    long hash = mix(Raw.get(value, Math.min(width, 8)), multiplier);
    if (strings && Views.length(value) > Views.INLINE) {
      long last = Views.data(value) + Views.length(value) - 8;
      for (long at = Views.data(value) + 4; at < last; at += 8) {
        hash = mix(hash ^ Raw.getLong(at), multiplier);
      }
      return mix(hash ^ Raw.getLong(last), multiplier);
    }
    return width == 16 ? mix(hash ^ Raw.getLong(value + 8), multiplier) : hash;
  }

  /**
   * Integers that differ only in their low 12 bits are spread with no collision, as dates and
   * amounts are, and the rest by a multiplier that the data cannot know.
   */
  static long mix(long word, long multiplier) {
    long high = (word >>> 12) * multiplier;
    return (word + (high ^ high >>> 32)) * 0x9E3779B97F4A7C15L;
  }

  private void grow(int most) {
    slots = Integer.highestOneBit(most) * 8;
    long base = table.ensure(4L * slots);
    Raw.zero(base, 4L * slots);
    for (int entry = 0; entry < size; entry++) {
      long slot = hash(entries.address() + (long) entry * width) >>> shift();
      while (Raw.getInt(base + 4 * slot) != 0) {
        slot = (slot + 1) & (slots - 1);
      }
      Raw.putInt(base + 4 * slot, entry + 1);
    }
  }

  void release() {
    entries.release();
    heap.close();
    table.close();
    translation.close();
    translatedId = 0;
    size = 0;
    slots = 0;
  }
}
