package dev.weir.vectors;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;

/** A list of row numbers, as 32-bit integers in native memory, for one thread. */
public final class Selection {
  /** From this many of 64 rows on, taking them one at a time is the slower way. */
  private static final int DENSE = 20;

  /**
   * For each byte, the places of its set bits as eight 32-bit numbers, and the bytes of those that
   * count.
   */
  private static final long[] PLACES = new long[4 * 256];

  private static final byte[] BYTES = new byte[256];

  static {
    for (int bits = 0; bits < 256; bits++) {
      for (int rest = bits, at = 0; rest != 0; rest &= rest - 1, at++) {
        PLACES[4 * bits + at / 2] |= (long) Integer.numberOfTrailingZeros(rest) << (32 * (at % 2));
      }
      BYTES[bits] = (byte) (4 * Integer.bitCount(bits));
    }
  }

  private final Buffer buffer;
  private int size;
  private long version;

  public Selection(Workspace workspace) {
    buffer = workspace.buffer();
  }

  /** Returns the address at which to write up to this many rows. Call {@link #finish} after. */
  public long start(int capacity) {
    return buffer.ensure(4L * capacity);
  }

  /** Says how many rows were written. */
  public Selection finish(int rows) {
    size = rows;
    version++;
    return this;
  }

  /** Selects consecutive rows. */
  public Selection range(int first, int rows) {
    long address = start(rows);
    for (int at = 0; at < rows; at++) {
      Raw.putInt(address + 4L * at, first + at);
    }
    return finish(rows);
  }

  /** Selects the rows whose flag, 0 or 1, is {@code wanted}. */
  public Selection where(long flags, int rows, boolean wanted) {
    long address = start(rows);
    long next = address;
    for (int first = 0; first < rows; first += Long.SIZE) {
      int count = Math.min(Long.SIZE, rows - first);
      long mask = Flags.mask(flags + first, count);
      next = append(wanted ? mask : ~mask, first, count, next);
    }
    return finish((int) ((next - address) / 4));
  }

  /**
   * Writes the number of each of up to 64 consecutive rows whose bit is set, and returns the
   * address after them. Tests gather a mask first because a store for every row, to a place that
   * depends on the test before, keeps the processor from overlapping the tests.
   */
  public static long append(long mask, int first, int count, long into) {
    if (count == Long.SIZE && Long.bitCount(mask) >= DENSE) {
      return appendDense(mask, first, into);
    }
    long next = into;
    for (long bits = mask & (-1L >>> -count); bits != 0; bits &= bits - 1, next += 4) {
      Raw.putInt(next, first + Long.numberOfTrailingZeros(bits));
    }
    return next;
  }

  /** Writes eight numbers for each byte of a mask, and keeps as many as it has bits. */
  private static long appendDense(long mask, int first, long into) {
    long next = into;
    for (int row = 0; row < Long.SIZE; row += 8) {
      int bits = (int) (mask >>> row) & 0xFF;
      long both = (first + row) * 0x1_0000_0001L;
      Raw.putLong(next, PLACES[4 * bits] + both);
      Raw.putLong(next + 8, PLACES[4 * bits + 1] + both);
      Raw.putLong(next + 16, PLACES[4 * bits + 2] + both);
      Raw.putLong(next + 24, PLACES[4 * bits + 3] + both);
      next += BYTES[bits];
    }
    return next;
  }

  /** Keeps the rows whose flag is set, given one for each of them. */
  public Selection retain(long flags) {
    long address = address();
    long next = address;
    for (int first = 0; first < size; first += Long.SIZE) {
      int count = Math.min(Long.SIZE, size - first);
      for (long bits = Flags.mask(flags + first, count) & (-1L >>> -count);
          bits != 0;
          bits &= bits - 1, next += 4) {
        Raw.putInt(next, Raw.getInt(address + 4L * (first + Long.numberOfTrailingZeros(bits))));
      }
    }
    return finish((int) ((next - address) / 4));
  }

  /** Selects the rows whose 32-bit number is zero or, if not {@code zero}, positive. */
  public Selection whereZero(long numbers, int rows, boolean zero) {
    long address = start(rows);
    int flip = zero ? 0 : 1;
    long count = 0;
    for (int row = 0; row < rows; row++) {
      Raw.putInt(address + 4 * count, row);
      count += ((Raw.getInt(numbers + 4L * row) - 1) >>> 31) ^ flip;
    }
    return finish((int) count);
  }

  /** Selects the rows that some 32-bit numbers name. */
  public Selection copyOf(long numbers, int rows) {
    Raw.copy(numbers, start(rows), 4L * rows);
    return finish(rows);
  }

  /** Selects the entries of {@code outer} at the positions that {@code inner} lists. */
  public Selection compose(Selection outer, Selection inner) {
    ValueMover.of(4).gather(outer.address(), 4, inner.address(), inner.size, start(inner.size));
    return finish(inner.size);
  }

  public int size() {
    return size;
  }

  public long address() {
    return buffer.address();
  }

  public int get(int position) {
    return Raw.getInt(buffer.address() + 4L * position);
  }

  /** Returns a number that changes whenever the rows do. */
  long version() {
    return version;
  }
}
