package dev.weir.vectors.packed;

import static java.util.Objects.requireNonNull;

import dev.weir.vectors.Batch;
import dev.weir.vectors.ColumnBounds;
import dev.weir.vectors.Flags;
import dev.weir.vectors.PackedColumn;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * The rows of one batch that have passed some tests, for one thread. While many are left they are a
 * bit each, so a test reads its column straight through. Once few are, or someone asks for it, they
 * are a list.
 */
public final class RowFilter {
  /** With fewer than one row in this many bytes of a column, going by the list is quicker. */
  private static final int SPARSE_BYTES = 16;

  private static final int SCRATCH_WORDS = 256;

  private final Selection list;
  private final Supplier<Selection> lister = this::selection;
  private long[] scratch = {};
  private long[] mask = {};
  private boolean listed;
  private int rows;
  private int size;

  public RowFilter(Workspace workspace) {
    list = new Selection(workspace);
  }

  /** Starts again, with all of some rows. */
  public RowFilter start(int count) {
    rows = count;
    size = count;
    listed = false;
    return this;
  }

  /** Returns how many rows are left. */
  public int size() {
    return size;
  }

  /** Returns the rows that are left, in ascending order. */
  public Selection selection() {
    if (!listed && size == rows) {
      list.range(0, rows);
    } else if (!listed) {
      long next = list.start(rows);
      for (int first = 0; first < rows && size > 0; first += Long.SIZE) {
        next =
            Selection.append(
                mask[first / Long.SIZE], first, Math.min(Long.SIZE, rows - first), next);
      }
      list.finish(size);
    }
    listed = true;
    return list;
  }

  /** Shows the rows that are left, through another batch unless they are all. */
  public Batch apply(Batch input, SelectedBatch through) {
    return size == rows ? input : size == 0 ? Batch.EMPTY : through.select(input, size, lister);
  }

  /** Keeps the rows whose flag is set, given one for each row that is left. */
  public void retain(long flags) {
    if (size == rows && !listed) {
      maskFlags(flags);
    } else {
      size = selection().retain(flags).size();
    }
  }

  /**
   * Keeps the rows whose value, in a column that is stored as integers, is in a range or outside
   * it. Both ends are in the range, and nulls are dropped. Returns false, with nothing changed, if
   * the column is not in a form that suits this.
   */
  public boolean keepRange(Batch input, int column, long least, long greatest, boolean inside) {
    ColumnBounds bounds = input.bounds(column);
    long lowest = bounds == null ? Long.MIN_VALUE : bounds.least();
    long highest = bounds == null ? Long.MAX_VALUE : bounds.greatest();
    if (inside ? least > highest || greatest < lowest : least <= lowest && greatest >= highest) {
      keepNone();
      return true;
    }
    PackedColumn packed = input.packed(column);
    // Making a whole column for a few of its rows would cost more than it saves.
    Vector vector = packed != null || listed || size < rows / 4 ? null : input.column(column);
    if (packed != null
        ? packed.isCoded()
        : vector == null || vector.encoding() != Vector.Encoding.FLAT) {
      return false;
    }
    long values = vector != null ? vector.values() : requireNonNull(packed).values();
    long nulls = vector != null ? vector.nulls() : requireNonNull(packed).nulls();
    int width = vector != null ? vector.width() : requireNonNull(packed).width();
    boolean narrow = packed != null && packed.isNarrow();
    if (!narrow) {
      lowest = Math.max(lowest, Long.MIN_VALUE >> (64 - 8 * width));
      highest = Math.min(highest, Long.MAX_VALUE >> (64 - 8 * width));
    }
    long from = Math.max(least, lowest);
    long to = Math.min(greatest, highest);
    boolean tests = from <= to && (from > lowest || to < highest);
    long base = packed == null ? 0 : packed.base();
    if (tests) {
      keepNumbers(
          values, width, (inside ? from : to + 1) - base, inside ? to - from : from - to - 2);
    } else if (inside == (from > to)) {
      keepNone();
    }
    if (nulls != 0 && size > 0 && !(tests && inside && narrow)) {
      keepNumbers(nulls, 1, 0, 0);
    }
    return true;
  }

  /** Keeps the rows whose unsigned number is in a range, as {@link PackedLoops} defines one. */
  public void keepNumbers(long values, int width, long from, long span) {
    if (goesByList(width)) {
      finishList(
          PackedLoops.of(width).selectRange(values, selection().address(), size, from, span));
    } else {
      if (scratch.length == 0) {
        scratch = new long[SCRATCH_WORDS];
      }
      PackedLoops.of(width).maskRange(values, rows, from, span, scratch, startMask());
      finishMask();
    }
  }

  /** Keeps the rows whose unsigned number has its flag set in a table. */
  public void keepFlagged(long values, int width, long flags) {
    if (listed || size < rows / 2) {
      finishList(PackedLoops.of(width).selectFlagged(values, selection().address(), size, flags));
    } else {
      PackedLoops.of(width).maskFlagged(values, rows, flags, startMask());
      finishMask();
    }
  }

  /** Keeps the rows whose bit is set. */
  void keepMasked(long[] bits) {
    if (listed) {
      size = MaskedBatch.retain(list, bits).size();
      return;
    }
    long[] words = startMask();
    for (int at = 0; at < Math.ceilDiv(rows, Long.SIZE); at++) {
      words[at] &= bits[at];
    }
    finishMask();
  }

  public void keepNone() {
    listed = true;
    finishList(0);
  }

  private boolean goesByList(int width) {
    return listed || (long) size * SPARSE_BYTES < (long) rows * Math.min(width, 4);
  }

  private void finishList(int count) {
    size = list.finish(count).size();
  }

  private void maskFlags(long flags) {
    long[] words = startMask();
    for (int first = 0; first < rows; first += Long.SIZE) {
      words[first / Long.SIZE] &= Flags.mask(flags + first, Math.min(Long.SIZE, rows - first));
    }
    finishMask();
  }

  /** The mask is not kept while every row is left. */
  private long[] startMask() {
    int words = Math.ceilDiv(rows, Long.SIZE);
    if (size == rows && words > 0) {
      mask = mask.length < words ? new long[words] : mask;
      Arrays.fill(mask, 0, words, -1L);
      mask[words - 1] >>>= -rows;
    }
    return mask;
  }

  private void finishMask() {
    int count = 0;
    for (int first = 0; first < rows; first += Long.SIZE) {
      count += Long.bitCount(mask[first / Long.SIZE]);
    }
    size = count;
  }
}
