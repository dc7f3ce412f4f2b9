package dev.weir.operators.table;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.hash.KeyHasher;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowLayout;

/**
 * Rows side by side, and an open-addressed index of 32-bit row numbers by key. Row 0 is all zeros
 * and stands for "none", so that a miss needs no branch. One thread fills a table; once it is
 * filled, any number may {@link #find} in it.
 */
public final class KeyTable implements AutoCloseable {
  private static final int LINKED_AT_ONCE = 1024;

  private final RowBlock rows;
  private final Buffer slots;
  private final KeyHasher hasher;
  private final KeyProber prober;
  private final HashSeed seed;
  private int slotCount;

  public KeyTable(RowLayout layout, HashSeed seed, Reservation reservation) {
    this.seed = seed;
    rows = new RowBlock(layout, reservation);
    slots = new Buffer(reservation);
    hasher = KeyHasher.of(layout.key());
    prober = KeyProber.TEMPLATE.get(new KeyProber.Shape(layout.key(), layout.width()));
  }

  /**
   * Returns the size of the index for this many keys: sparser while it is small enough to cache.
   */
  public static long indexBytes(long keys) {
    long slotsPerKey = keys <= 4096 ? 8 : keys <= 32_768 ? 4 : 2;
    return 4 * Long.highestOneBit(Math.max(8, keys) * slotsPerKey * 2 - 1);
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
    rows.clear();
    rows.reserve(1);
    Raw.zero(rows.row(0), rows.layout().width());
    rows.resize(1);
    resetIndex(expectedKeys);
  }

  private void resetIndex(long keys) {
    long bytes = indexBytes(keys);
    slotCount = Math.toIntExact(bytes / 4);
    Raw.zero(slots.ensure(bytes), bytes);
  }

  /** Returns the address of the number of the row with each key, or of 0, as 32-bit integers. */
  public long find(long keys, int stride, int count, Lookup lookup) {
    hash(keys, stride, count, lookup);
    prober.find(this, keys, stride, count, lookup);
    return lookup.found;
  }

  /** Like {@link #find}, but a key that is missing gets a new row, with zeros after the key. */
  public long findOrAdd(long keys, int stride, int count, Lookup lookup) {
    if (indexBytes((long) size() + count) > 4L * slotCount) {
      resetIndex((long) size() + count);
      for (int first = 1; first < rows.size(); first += LINKED_AT_ONCE) {
        link(first, Math.min(LINKED_AT_ONCE, rows.size() - first), lookup);
      }
    }
    rows.reserve(count);
    hash(keys, stride, count, lookup);
    rows.adopt(prober.findOrAdd(this, keys, stride, count, lookup));
    return lookup.found;
  }

  /**
   * Copies whole rows in, repeated keys too, and returns how many were repeats. The index must have
   * been cleared for all the rows to come.
   *
   * @param heads where to write, for each row, the number of the first row with its key
   */
  public int append(long from, int count, long heads, Lookup lookup) {
    int first = rows.size();
    rows.append(from, count);
    int repeats = link(first, count, lookup);
    Raw.copy(lookup.found, heads, 4L * count);
    return repeats;
  }

  private int link(int first, int count, Lookup lookup) {
    hash(rows.row(first), rows.layout().width(), count, lookup);
    return prober.link(this, first, count, lookup);
  }

  private void hash(long keys, int stride, int count, Lookup lookup) {
    lookup.ensure(count);
    hasher.hash(keys, stride, count, seed, slotCount, lookup.slots);
  }

  /** Frees the memory. The table can be used again after {@link #clear}. */
  @Override
  public void close() {
    rows.close();
    slots.close();
    slotCount = 0;
  }
}
