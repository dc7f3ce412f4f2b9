package dev.weir.tables.segments;

import dev.weir.shuffle.batches.PageFilter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some stored rows as one version of a table has them: how many there are, and which are dead. Only
 * the version that made it changes it, before that is published. The next makes a copy, which
 * shares the parts of the bitmap that it does not change.
 */
public final class Segment {
  private static final long[] @Nullable [] NONE_DEAD = {};

  public final SegmentRows rows;

  /** The version that first had the rows. */
  public final long born;

  private final long version;
  private int size;
  private int deadRows;

  /** A bit for each dead row, in up to 64 parts of {@code 1 << shift} bits. */
  private long[] @Nullable [] dead = NONE_DEAD;

  private final int shift;

  /** A bit for each part that this copy made, and so may change. */
  private long ownParts;

  Segment(SegmentRows rows, int size, long born, long version) {
    this.rows = rows;
    this.size = size;
    this.born = born;
    this.version = version;
    shift = Math.max(11, Integer.SIZE - Integer.numberOfLeadingZeros(rows.capacity()) - 6);
  }

  /** Returns the segment as a version may change it. */
  Segment in(long writing) {
    if (writing == version) {
      return this;
    }
    Segment copy = new Segment(rows, size, born, writing);
    copy.deadRows = deadRows;
    copy.dead = dead;
    return copy;
  }

  /** Returns the number of rows, dead ones included. */
  public int size() {
    return size;
  }

  public int deadRows() {
    return deadRows;
  }

  public int liveRows() {
    return size - deadRows;
  }

  boolean isNeededBy(PageFilter filter) {
    return !(rows instanceof PagedRows paged) || filter.needs(paged.page.bounds());
  }

  void grow(int more) {
    size += more;
  }

  /** Marks a row dead, and returns false if it already was. */
  boolean kill(int position) {
    if ((deadBits(position >>> 6) & (1L << position)) != 0) {
      return false;
    }
    int part = position >>> shift;
    if (ownParts == 0) {
      dead = Arrays.copyOf(dead, (rows.capacity() >>> shift) + 1);
    }
    long[] bits = dead[part];
    if (bits == null || (ownParts & (1L << part)) == 0) {
      bits = bits == null ? new long[1 << (shift - 6)] : bits.clone();
      dead[part] = bits;
      ownParts |= 1L << part;
    }
    bits[(position >>> 6) & (bits.length - 1)] |= 1L << position;
    deadRows++;
    return true;
  }

  /** Returns a bit for each dead row among the 64 that start at {@code 64 * word}. */
  long deadBits(int word) {
    int part = word >>> (shift - 6);
    long[] bits = part < dead.length ? dead[part] : null;
    return bits == null ? 0 : bits[word & (bits.length - 1)];
  }

  /** Returns the first live row from a position on, or the size if there is none. */
  public int nextLive(int from) {
    long live = ~deadBits(from >>> 6) & (-1L << from);
    int word = from >>> 6;
    while (live == 0) {
      live = ~deadBits(++word);
    }
    return Math.min(size, Long.SIZE * word + Long.numberOfTrailingZeros(live));
  }

  /** Sets a bit for each live one of some rows, counting from the first. */
  void maskLive(int first, int count, long[] mask) {
    for (int at = 0; at < count; at += Long.SIZE) {
      int word = (first + at) >>> 6;
      long bits =
          (first & 63) == 0
              ? deadBits(word)
              : deadBits(word) >>> first | deadBits(word + 1) << -first;
      mask[at / Long.SIZE] = ~bits & (-1L >>> -Math.min(Long.SIZE, count - at));
    }
  }
}
