package dev.weir.operators.join;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.operators.join.index.DenseIndex;
import dev.weir.operators.join.index.RangeIndex;
import dev.weir.operators.join.index.RowsByKey;
import dev.weir.operators.parallel.MorselLoop;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.table.KeyTable;

/**
 * One side's rows by key. Once it is loaded and {@link #seal sealed}, any number of threads probe
 * it, and may set its flags, which only ever go from 0 to 1. Rows count from 1.
 */
final class JoinTable implements AutoCloseable {
  /** What a row costs beside its own bytes and the index, at most: three integers and a flag. */
  private static final int BOOKKEEPING_BYTES = 13;

  /**
   * From this many rows on, entering a key waits for memory for longer than an atomic write takes.
   */
  private static final int UNCACHED_ROWS = 1 << 18;

  final JoinSide side;
  final KeyTable keys;
  final RangeIndex ranges;
  private final MorselLoop serial;
  private final DenseIndex dense;

  /** False while the rows are found by hash. */
  private boolean isDense;

  /** For each row, its head: the one row that the index has for its key. */
  private final Buffer heads;

  private final RowsByKey byKey;
  private final Buffer flags;
  private int repeats;
  private long edition;

  JoinTable(JoinSide side, HashSeed seed, Workspace workspace) {
    this.side = side;
    Reservation reservation = workspace.reservation();
    serial = MorselLoop.serial(workspace);
    keys = new KeyTable(side.layout, seed, reservation);
    dense = new DenseIndex(keys.rows(), reservation);
    heads = new Buffer(reservation);
    byKey = new RowsByKey(reservation);
    ranges = new RangeIndex(keys.rows(), side.heldRanges, byKey, workspace);
    flags = new Buffer(reservation);
  }

  /** Returns the size of a table of some rows, when no key repeats. */
  static long builtBytes(long rows, long bytes) {
    return bytes + KeyTable.indexBytes(rows);
  }

  /** Returns the most memory that building such a table takes, with its buffers rounded up. */
  static long peakBytes(long rows, long bytes) {
    return (bytes + rows * BOOKKEEPING_BYTES) / 4 * 5 + KeyTable.indexBytes(rows);
  }

  /** Empties the table, to take up to this many rows. */
  void start(int rows) {
    ranges.close();
    keys.rows().clearToZeros(1);
    keys.rows().reserve(rows);
  }

  void add(long rows, int count) {
    keys.rows().append(rows, count);
  }

  /** Returns a number that no other table has had, nor this one with other rows. */
  long edition() {
    return edition;
  }

  /** Indexes the rows on the calling thread. */
  void seal() {
    seal(0, serial);
  }

  /** Indexes the rows, in up to some bytes more than {@link #peakBytes} allows. */
  void seal(long spareBytes, MorselLoop loop) {
    edition = Vector.newDictionaryId();
    index(KeyTable.indexBytes(size()) + spareBytes, loop);
    if (side.alone != LoneRows.NONE) {
      loop.zero(flags.ensure(size() + 1L), size() + 1L);
    }
    if (hasRepeats()) {
      byKey.sort(heads.address(), size(), size() - repeats, loop);
      ranges.build(loop);
    }
  }

  private void index(long mostBytes, MorselLoop loop) {
    isDense = dense.start(mostBytes, keys::dropIndex, loop);
    long into = heads.ensure(4L * (size() + 1));
    if (isDense) {
      repeats = dense.link(into, loop);
      return;
    }
    dense.close();
    loop.zero(keys.allocateIndex(size()), KeyTable.indexBytes(size()));
    MorselLoop linking = size() >= UNCACHED_ROWS ? loop : loop.forAtomicWrites();
    repeats =
        linking.sum(
            size(),
            (start, count) ->
                linking.isParallel()
                    ? keys.linkConcurrently(start + 1, count, into + 4L * (start + 1))
                    : keys.link(start + 1, count, into + 4L * (start + 1)));
  }

  /** Writes the head of each key, or 0, as 32-bit integers. */
  void find(long wanted, int stride, int count, long into) {
    if (isDense) {
      dense.find(wanted, stride, count, into);
    } else {
      keys.find(wanted, stride, count, into);
    }
  }

  /** Returns whether finding a key costs no more than remembering where it was. */
  boolean isDense() {
    return isDense;
  }

  int size() {
    return keys.size();
  }

  boolean hasRepeats() {
    return repeats > 0;
  }

  int head(int row) {
    return Raw.getInt(heads.address() + 4L * row);
  }

  /** Returns the address of integers: a head's rows are the members from its own up to the next. */
  long starts() {
    return byKey.starts();
  }

  long members() {
    return byKey.members();
  }

  /** Returns the address of a byte for each row, to set when it has matched. */
  long flags() {
    return flags.address();
  }

  /** Returns the extent of the rows, or of those that have not matched yet. */
  Extent extent(boolean onlyUnmatched) {
    Extent extent = new Extent(side);
    extent.add(keys.rows().row(1), size(), onlyUnmatched ? flags() + 1 : 0);
    return extent;
  }

  /** Frees the memory. The table can be started again. */
  @Override
  public void close() {
    keys.close();
    dense.close();
    heads.close();
    byKey.close();
    ranges.close();
    flags.close();
  }
}
