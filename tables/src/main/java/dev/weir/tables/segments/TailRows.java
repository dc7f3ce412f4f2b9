package dev.weir.tables.segments;

import dev.weir.core.Sizes;
import dev.weir.memory.Budget;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.tables.index.PinnedMemory;
import dev.weir.vectors.rows.RowLayout;
import org.jspecify.annotations.Nullable;

/**
 * Room for a table's newest rows, row by row, so that a small change makes no page. Rows never move
 * or change, and a version reads only as many as it has. They cannot spill, and are compacted into
 * a page once another segment follows them.
 */
public final class TailRows implements SegmentRows {
  private static final long LEAST_BYTES = 4 * Sizes.KIB;
  private static final long MOST_BYTES = 256 * Sizes.KIB;

  final RowLayout layout;
  private final Reservation reservation;
  private final PinnedMemory pinned;
  private final long firstId;
  private final long address;

  /** The size of the rows' page. Their long strings may take as much again. */
  private final long bytes;

  private final ByteHeap strings;
  private long stringBytes;

  private TailRows(
      RowLayout layout, long firstId, long bytes, Reservation reservation, PinnedMemory pinned) {
    this.layout = layout;
    this.firstId = firstId;
    this.bytes = bytes;
    this.reservation = reservation;
    this.pinned = pinned;
    address = reservation.allocate(bytes).address();
    strings = new ByteHeap(reservation);
  }

  /**
   * Opens a tail with room for some encoded rows, or returns null if they had better go into a
   * page.
   *
   * @param earlier the bytes of the table's tail before, which this doubles; or 0
   */
  public static @Nullable TailRows open(
      RowLayout layout,
      long rows,
      int count,
      long firstId,
      long earlier,
      Budget budget,
      PinnedMemory pinned) {
    long needed =
        Math.max((long) count * layout.width() + RowLayout.SLACK, layout.outsideBytes(rows, count));
    long bytes = Page.sizeFor(Math.max(needed, Math.clamp(2 * earlier, LEAST_BYTES, MOST_BYTES)));
    if (bytes > MOST_BYTES || !pinned.tryAddTailBytes(2 * bytes)) {
      return null;
    }
    Reservation reservation = budget.reservation(budget.name());
    try {
      return new TailRows(layout, firstId, bytes, reservation, pinned);
    } catch (RuntimeException | Error e) {
      reservation.close();
      pinned.removeTailBytes(2 * bytes);
      throw e;
    }
  }

  public long bytes() {
    return bytes;
  }

  /**
   * Copies encoded rows to a position that no version reads, or returns false if they do not fit.
   */
  public boolean tryPut(int position, long rows, int count) {
    long outside = layout.outsideBytes(rows, count);
    if (position + count > capacity() || stringBytes + outside > bytes) {
      return false;
    }
    Raw.copy(rows, row(position), (long) count * layout.width());
    if (outside > 0) {
      layout.moveOutside(row(position), count, strings.allocate(outside));
      stringBytes += outside;
    }
    return true;
  }

  long row(int position) {
    return address + (long) position * layout.width();
  }

  @Override
  public long firstId() {
    return firstId;
  }

  @Override
  public long idAt(int position) {
    return firstId + position;
  }

  @Override
  public int positionOf(long id) {
    return (int) (id - firstId);
  }

  @Override
  public int capacity() {
    return (int) ((bytes - RowLayout.SLACK) / layout.width());
  }

  @Override
  public double rowBytes() {
    return layout.width();
  }

  @Override
  public void free() {
    reservation.close();
    pinned.removeTailBytes(2 * bytes);
  }
}
