package dev.weir.vectors.rows;

import dev.weir.memory.Raw;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Appends rows of a known total size to a {@link RowBlock}, from any number of threads at once. The
 * block counts them all from the start, and may be read once every one has been added.
 */
public final class RowBlockFiller {
  private final RowLayout layout;
  private final AtomicLong nextRow;
  private final AtomicLong nextString;
  private final long rowsEnd;
  private final long stringsEnd;

  /** Takes room for some rows, which take exactly {@code bytes} with their strings. */
  public RowBlockFiller(RowBlock block, int rows, long bytes) {
    layout = block.layout();
    long stringBytes = bytes - (long) rows * layout.width();
    nextRow = new AtomicLong(block.addBlanks(rows));
    nextString = new AtomicLong(stringBytes == 0 ? 0 : block.heap().allocate(stringBytes));
    rowsEnd = block.row(block.size());
    stringsEnd = nextString.get() + stringBytes;
  }

  /** Copies consecutive rows, with their strings. */
  public void add(long rows, int count) {
    long bytes = (long) count * layout.width();
    long copy = claim(nextRow, bytes, rowsEnd);
    Raw.copy(rows, copy, bytes);
    long outside = layout.outsideBytes(copy, count);
    if (outside != 0) {
      layout.moveOutside(copy, count, claim(nextString, outside, stringsEnd));
    }
  }

  private static long claim(AtomicLong next, long bytes, long end) {
    long address = next.getAndAdd(bytes);
    if (address + bytes > end) {
      throw new IllegalStateException("The rows are larger than they were measured to be.");
    }
    return address;
  }
}
