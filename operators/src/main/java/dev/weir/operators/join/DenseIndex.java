package dev.weir.operators.join;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.table.CodeLoops;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows by an integer key's distance from the least key, with no hash and no branch, so that
 * keys which come in order read memory in order. Close keys index an array of row numbers. Sparser
 * ones have a bit each, and index that array by their rank among the set bits.
 */
final class DenseIndex implements AutoCloseable {
  private static final int ARRAY_SLOTS_PER_ROW = 8;
  private static final int BITS_PER_ROW = 256;

  record Shape(int width, boolean ranked) {}

  /** The loops for one width of key. Rows are numbered from 1, as 32-bit integers. */
  interface Loops {
    /** Sets the bit of each key. */
    void mark(DenseIndex index, long keys, int stride, int count);

    /** Enters rows, writes the first row with each one's key, and returns the repeats. */
    int link(DenseIndex index, long keys, int stride, int first, int count, long heads);

    /** Writes the first row with each key, or 0. */
    void find(DenseIndex index, long keys, int stride, int count, long into);
  }

  private static final KernelTemplate<Shape, Loops> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), DenseKernel.class, Loops.class);

  private final Buffer buffer;

  long least;

  /** The distance just past the greatest key, which stands for every key out of range. */
  long span;

  /**
   * For each 32 distances, their bits in the low half and the count of earlier bits in the high.
   */
  long words;

  long rowNumbers;

  DenseIndex(Reservation reservation) {
    buffer = new Buffer(reservation);
  }

  /**
   * Readies the index for a block's rows from 1 on, and returns the loops that link and find them;
   * or null if their keys do not suit it within some bytes.
   *
   * @param makeRoom frees the index whose place this one takes
   */
  @Nullable Loops start(RowBlock block, long mostBytes, Runnable makeRoom) {
    RowLayout layout = block.layout();
    int rows = block.size() - 1;
    if (rows == 0 || !hasIntegerKey(layout)) {
      return null;
    }
    int width = layout.key().bytes();
    long[] bounds = {Long.MAX_VALUE, Long.MIN_VALUE};
    CodeLoops.of(width).bound(block.row(1), layout.width(), 0, rows, bounds);
    least = bounds[0];
    span = bounds[1] - least + 1;
    if (span <= 0 || span > (long) BITS_PER_ROW * rows) {
      return null;
    }
    boolean ranked = span > (long) ARRAY_SLOTS_PER_ROW * rows || 4 * (span + 1) > mostBytes;
    long wordBytes = ranked ? 8 * (span / 32 + 1) : 0;
    long bytes = wordBytes + 4 * ((ranked ? rows : span) + 1);
    if (bytes > mostBytes) {
      return null;
    }
    makeRoom.run();
    words = buffer.ensure(bytes);
    rowNumbers = words + wordBytes;
    Raw.zero(words, bytes);
    Loops loops = TEMPLATE.get(new Shape(width, ranked));
    if (ranked) {
      loops.mark(this, block.row(1), layout.width(), rows);
      countRanks();
    }
    return loops;
  }

  private static boolean hasIntegerKey(RowLayout layout) {
    return layout.keyCount() == 1
        && layout.nullOffset(0) < 0
        && layout.key().bytes() <= Long.BYTES
        && !layout.schema().field(0).dataType().kind().isFloating();
  }

  private void countRanks() {
    int before = 0;
    for (long word = words, end = rowNumbers; word < end; word += 8) {
      Raw.putInt(word + 4, before);
      before += Integer.bitCount(Raw.getInt(word));
    }
  }

  /** Frees the memory. The index can be started again. */
  @Override
  public void close() {
    buffer.close();
  }
}
