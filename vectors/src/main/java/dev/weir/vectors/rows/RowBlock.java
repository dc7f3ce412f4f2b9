package dev.weir.vectors.rows;

import dev.weir.memory.Buffer;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.vectors.ValueMover;

/**
 * Rows side by side in one growing buffer, with their long strings in a heap of the block's own.
 */
public final class RowBlock implements AutoCloseable {
  private final RowLayout layout;
  private final Buffer buffer;
  private final ByteHeap heap;
  private int size;

  public RowBlock(RowLayout layout, Reservation reservation) {
    this.layout = layout;
    buffer = new Buffer(reservation);
    heap = new ByteHeap(reservation);
  }

  public RowLayout layout() {
    return layout;
  }

  public int size() {
    return size;
  }

  /** Returns the address of a row, until the block next grows. */
  public long row(int number) {
    return buffer.address() + (long) number * layout.width();
  }

  public ByteHeap heap() {
    return heap;
  }

  /** Returns the bytes of the rows and their strings. */
  public long bytes() {
    return (long) size * layout.width() + heap.bytes();
  }

  /** Makes room for this many more rows. */
  public void reserve(int more) {
    long used = (long) size * layout.width();
    buffer.grow(used + (long) more * layout.width() + RowLayout.SLACK, used);
  }

  /** Copies rows, and their strings, to the end. */
  public void append(long rows, int count) {
    reserve(count);
    Raw.copy(rows, row(size), (long) count * layout.width());
    adopt(count);
  }

  /** Copies the rows at some 32-bit indexes, and their strings, to the end. */
  public void append(long rows, long indexes, int count) {
    reserve(count);
    ValueMover.of(layout.width()).gather(rows, layout.width(), indexes, count, row(size));
    adopt(count);
  }

  /** Counts rows that the caller wrote into reserved room, and copies their strings. */
  public void adopt(int count) {
    long outside = layout.outsideBytes(row(size), count);
    if (outside != 0) {
      layout.moveOutside(row(size), count, heap.allocate(outside));
    }
    size += count;
  }

  /** Adds rows of zeros. */
  public void addZeros(int count) {
    Raw.zero(addBlanks(count), (long) count * layout.width());
  }

  /** Adds rows for the caller to write, and returns their address. */
  long addBlanks(int count) {
    reserve(count);
    size += count;
    return row(size - count);
  }

  /** Replaces the rows with rows of zeros, and returns their address. */
  public long clearToZeros(int count) {
    clear();
    addZeros(count);
    return row(0);
  }

  public void clear() {
    size = 0;
    heap.reset();
  }

  /** Frees the memory. The block can be used again. */
  @Override
  public void close() {
    size = 0;
    buffer.close();
    heap.close();
  }
}
