package dev.weir.operators.join.index;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.operators.parallel.KeyBounds;
import dev.weir.operators.parallel.MorselLoop;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowLayout;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows by an integer key's distance from the least key, with no hash and no branch, so that
 * keys which come in order read memory in order. Close keys index an array of row numbers. Sparser
 * ones have a bit each, and index that array by their rank among the set bits.
 */
public final class DenseIndex implements AutoCloseable {
  private static final int ARRAY_SLOTS_PER_ROW = 8;
  private static final int BITS_PER_ROW = 256;

  record Shape(int width, boolean ranked) {}

  /** The loops for one width of key. Rows are numbered from 1, as 32-bit integers. */
  interface Loops {
    /** Sets the bit of each key. */
    void mark(DenseIndex index, long keys, int stride, int count, boolean atomically);

    /** Enters rows, writes the first row with each one's key, and returns the repeats. */
    int link(DenseIndex index, long keys, int stride, int first, int count, long heads);

    /**
     * Enters each row whose key has none yet. Of rows that threads enter at once, any one may stay.
     */
    void offer(DenseIndex index, long keys, int stride, int first, int count);

    /** Writes the first row with each key, or 0. */
    void find(DenseIndex index, long keys, int stride, int count, long into);
  }

  private static final KernelTemplate<Shape, Loops> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), DenseKernel.class, Loops.class);

  private final RowBlock block;
  private final Buffer buffer;
  private @Nullable Loops loops;

  long least;

  /** The distance just past the greatest key, which stands for every key out of range. */
  long span;

  /**
   * For each 32 distances, their bits in the low half and the count of earlier bits in the high.
   */
  long words;

  long rowNumbers;

  /** Makes an index of a block's rows from 1 on. */
  public DenseIndex(RowBlock block, Reservation reservation) {
    this.block = block;
    buffer = new Buffer(reservation);
  }

  /**
   * Readies the index for the rows that the block has now, or returns false if their keys do not
   * suit it within some bytes.
   *
   * @param makeRoom frees the index whose place this one takes
   */
  public boolean start(long mostBytes, Runnable makeRoom, MorselLoop loop) {
    RowLayout layout = block.layout();
    int rows = block.size() - 1;
    if (rows == 0 || !hasIntegerKey(layout)) {
      return false;
    }
    int width = layout.key().bytes();
    KeyBounds bounds = new KeyBounds(width);
    loop.forRanges(rows, (start, count) -> bounds.add(block.row(start + 1), layout.width(), count));
    least = bounds.least();
    span = bounds.greatest() - least + 1;
    if (span <= 0 || span > (long) BITS_PER_ROW * rows) {
      return false;
    }
    boolean ranked = span > (long) ARRAY_SLOTS_PER_ROW * rows || 4 * (span + 1) > mostBytes;
    long wordBytes = ranked ? 8 * (span / 32 + 1) : 0;
    long bytes = wordBytes + 4 * ((ranked ? rows : span) + 1);
    if (bytes > mostBytes) {
      return false;
    }
    makeRoom.run();
    words = buffer.ensure(bytes);
    rowNumbers = words + wordBytes;
    loop.zero(words, bytes);
    Loops chosen = TEMPLATE.get(new Shape(width, ranked));
    loops = chosen;
    if (ranked) {
      loop.setBits(atomically ->
          loop.forRanges(
              rows,
              (start, count) ->
                  chosen.mark(this, block.row(start + 1), layout.width(), count, atomically)));
      loop.prefixSums(Math.toIntExact(wordBytes / 8), this::countBits, this::writeRanks);
    }
    return true;
  }

  private static boolean hasIntegerKey(RowLayout layout) {
    return layout.keyCount() == 1
        && layout.nullOffset(0) < 0
        && layout.key().bytes() <= Long.BYTES
        && !layout.schema().field(0).dataType().kind().isFloating();
  }

  private int countBits(int start, int count) {
    int bits = 0;
    for (long word = words + 8L * start, end = word + 8L * count; word < end; word += 8) {
      bits += Integer.bitCount(Raw.getInt(word));
    }
    return bits;
  }

  private int writeRanks(int start, int count, int before) {
    for (long word = words + 8L * start, end = word + 8L * count; word < end; word += 8) {
      Raw.putInt(word + 4, before);
      before += Integer.bitCount(Raw.getInt(word));
    }
    return before;
  }

  /**
   * Enters all rows, and returns how many are repeats. One row of each key becomes its head: in a
   * serial loop, the first.
   *
   * @param heads where to write each row's head, as 32-bit integers from row 0 on
   */
  public int link(long heads, MorselLoop loop) {
    int rows = block.size() - 1;
    if (!loop.isParallel()) {
      return loop.sum(
          rows,
          (start, count) ->
              requireNonNull(loops)
                  .link(
                      this,
                      block.row(start + 1),
                      block.layout().width(),
                      start + 1,
                      count,
                      heads + 4L * (start + 1)));
    }
    // Two passes of plain writes and reads are quicker than one of atomic writes.
    loop.forRanges(rows, (start, count) -> offer(start + 1, count));
    return loop.sum(rows, (start, count) -> findHeads(start + 1, count, heads));
  }

  /** Offers some rows as the heads of their keys, while other threads offer others. */
  public void offer(int first, int count) {
    requireNonNull(loops).offer(this, block.row(first), block.layout().width(), first, count);
  }

  private int findHeads(int first, int count, long heads) {
    find(block.row(first), block.layout().width(), count, heads + 4L * first);
    int repeats = 0;
    for (int row = first; row < first + count; row++) {
      repeats += -(Raw.getInt(heads + 4L * row) ^ row) >>> 31;
    }
    return repeats;
  }

  /** Writes the head of each key, or 0, as 32-bit integers. */
  public void find(long keys, int stride, int count, long into) {
    requireNonNull(loops).find(this, keys, stride, count, into);
  }

  /** Frees the memory. The index can be started again. */
  @Override
  public void close() {
    buffer.close();
  }
}
