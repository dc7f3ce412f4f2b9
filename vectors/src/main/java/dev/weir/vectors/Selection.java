package dev.weir.vectors;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;

/** A list of row numbers, as 32-bit integers in native memory, for one thread. */
public final class Selection {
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
    int flip = wanted ? 0 : 1;
    long count = 0;
    for (int row = 0; row < rows; row++) {
      Raw.putInt(address + 4 * count, row);
      count += Raw.getByte(flags + row) ^ flip;
    }
    return finish((int) count);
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
