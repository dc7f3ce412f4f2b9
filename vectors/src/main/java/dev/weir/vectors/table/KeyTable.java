package dev.weir.vectors.table;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowLayout;

/**
 * Rows side by side, and an open-addressed index of 32-bit row numbers by key. Row 0 is all zeros
 * and stands for "none", so that a miss needs no branch afterwards. One thread fills a table, but
 * several may index it; once it is filled, any number may {@link #find} in it.
 */
public final class KeyTable implements AutoCloseable {
  /** Up to this size an index is kept so sparse that a key is nearly always in its first slot. */
  private static final int SPARSE_SLOTS = 1 << 15;

  private static final int RUN_SAMPLE = 32;

  final HashSeed seed;
  final long width;
  private final RowBlock rows;
  private final Buffer slots;
  private final KeyProber prober;
  private int slotCount;

  /** What would have suited the keys that were added last. */
  private KeyProber.Shortcut shortcut = KeyProber.Shortcut.NONE;

  public KeyTable(RowLayout layout, HashSeed seed, Reservation reservation) {
    this.seed = seed;
    width = layout.width();
    rows = new RowBlock(layout, reservation);
    slots = new Buffer(reservation);
    prober = KeyProber.TEMPLATE.get(layout.key());
  }

  /**
   * Returns the size of the index for this many keys: sparser while it is small enough to cache.
   */
  public static long indexBytes(long keys) {
    long slots =
        Math.max(
            Math.max(Math.min(16 * keys, SPARSE_SLOTS), Math.min(4 * keys, 1 << 17)), 2 * keys);
    return 4 * Long.highestOneBit(2 * Math.max(64, slots) - 1);
  }

  /** Returns the rows, of which those from 1 are real. */
  public RowBlock rows() {
    return rows;
  }

  /** Returns the number of real rows. */
  public int size() {
    return rows.size() - 1;
  }

  public long bytes() {
    return rows.bytes() + 4L * slotCount;
  }

  long slots() {
    return slots.address();
  }

  int slotCount() {
    return slotCount;
  }

  /** Empties the table, or readies a new one, with an index for about this many keys. */
  public void clear(long expectedKeys) {
    rows.clearToZeros(1);
    resetIndex(expectedKeys);
  }

  /** Empties the index alone, to take about this many keys. */
  public void resetIndex(long keys) {
    Raw.zero(allocateIndex(keys), indexBytes(keys));
  }

  /**
   * Like {@link #resetIndex}, but the caller clears the {@link #indexBytes} at the address that it
   * returns.
   */
  public long allocateIndex(long keys) {
    long bytes = indexBytes(keys);
    slotCount = Math.toIntExact(bytes / 4);
    return slots.ensure(bytes);
  }

  /** Writes the number of the row with each key, or 0, as 32-bit integers. */
  public void find(long keys, int stride, int count, long into) {
    prober.find(this, keys, stride, count, isCrowded(), into);
  }

  private boolean isCrowded() {
    return slotCount > SPARSE_SLOTS;
  }

  /** Like {@link #find}, but a key that is missing gets a new row, with zeros after the key. */
  public void findOrAdd(long keys, int stride, int count, long into) {
    if (indexBytes((long) size() + count) > 4L * slotCount) {
      resetIndex((long) size() + count);
      for (int first = 1; first < rows.size(); first += count) {
        prober.link(this, first, Math.min(count, rows.size() - first), into);
      }
    }
    rows.reserve(count);
    int added = prober.findOrAdd(this, keys, stride, count, shortcut, into);
    rows.adopt(added);
    if (comeInRuns(into, count)) {
      shortcut = KeyProber.Shortcut.RUNS;
    } else {
      shortcut =
          isCrowded() && added < count / 4 ? KeyProber.Shortcut.HOME_SLOT : KeyProber.Shortcut.NONE;
    }
  }

  /** Returns whether most of a sample of 32-bit row numbers repeat the one before. */
  public static boolean comeInRuns(long numbers, int count) {
    int changes = 0;
    for (int at = Math.min(count - 1, RUN_SAMPLE); at > 0; at--) {
      changes += -(Raw.getInt(numbers + 4L * at) ^ Raw.getInt(numbers + 4L * at - 4)) >>> 31;
    }
    return count > RUN_SAMPLE && changes <= RUN_SAMPLE / 2;
  }

  /**
   * Enters rows that were appended to {@link #rows}, repeated keys too, and returns how many were
   * repeats. The index must have been reset for all the rows to come.
   *
   * @param heads where to write, for each row, the number of the first row with its key
   */
  public int link(int first, int count, long heads) {
    return prober.link(this, first, count, heads);
  }

  /**
   * Like {@link #link}, while other threads enter other rows. A key's head is then whichever of its
   * rows was entered first.
   */
  public int linkConcurrently(int first, int count, long heads) {
    return prober.linkConcurrently(this, first, count, heads);
  }

  /** Frees the index, until it is next reset. */
  public void dropIndex() {
    slots.close();
    slotCount = 0;
  }

  /** Frees the memory. The table can be used again after {@link #clear}. */
  @Override
  public void close() {
    rows.close();
    dropIndex();
  }
}
