package dev.weir.operators.join;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.vectors.Vector;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.table.KeyTable;

/**
 * One side's rows by key. One thread loads it; after {@link #seal} any number probe it, and may set
 * its flags, which only ever go from 0 to 1. Rows count from 1.
 */
final class JoinTable implements AutoCloseable {
  /** What a row costs beside its own bytes and the index, at most: three integers and a flag. */
  private static final int BOOKKEEPING_BYTES = 13;

  final JoinSide side;
  final KeyTable keys;

  /** For each row, the first row with its key. */
  private final Buffer heads;

  /** The rows, with those of one key side by side; and where each head's rows begin and end. */
  private final Buffer members;

  private final Buffer starts;
  private final Buffer flags;
  private int repeats;
  private long edition;

  JoinTable(JoinSide side, HashSeed seed, Reservation reservation) {
    this.side = side;
    keys = new KeyTable(side.layout, seed, reservation);
    heads = new Buffer(reservation);
    members = new Buffer(reservation);
    starts = new Buffer(reservation);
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
    keys.clear(rows);
    keys.rows().reserve(rows);
    heads.ensure(4L * (rows + 1));
    repeats = 0;
  }

  void add(long rows, int count) {
    repeats += keys.append(rows, count, heads.address() + 4L * (size() + 1));
  }

  /** Returns a number that no other table has had, nor this one with other rows. */
  long edition() {
    return edition;
  }

  void seal() {
    edition = Vector.newDictionaryId();
    if (side.alone != Alone.NONE) {
      Raw.zero(flags.ensure(size() + 1L), size() + 1L);
    }
    if (hasRepeats()) {
      groupRepeats();
    }
  }

  /** A counting sort of the rows by head, which leaves each head's start and end side by side. */
  private void groupRepeats() {
    int rows = size();
    long bounds = starts.ensure(4L * (rows + 2));
    long sorted = members.ensure(4L * rows);
    Raw.zero(bounds, 4L * (rows + 2));
    for (int row = 1; row <= rows; row++) {
      long count = bounds + 4L * head(row);
      Raw.putInt(count, Raw.getInt(count) + 1);
    }
    for (int row = 1, end = 0; row <= rows + 1; row++) {
      end += Raw.getInt(bounds + 4L * row);
      Raw.putInt(bounds + 4L * row, end);
    }
    for (int row = rows; row >= 1; row--) {
      long bound = bounds + 4L * head(row);
      int position = Raw.getInt(bound) - 1;
      Raw.putInt(bound, position);
      Raw.putInt(sorted + 4L * position, row);
    }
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
    return starts.address();
  }

  long members() {
    return members.address();
  }

  /** Returns the address of a byte for each row, to set when it has matched. */
  long flags() {
    return flags.address();
  }

  /** Frees the memory. The table can be started again. */
  @Override
  public void close() {
    keys.close();
    heads.close();
    members.close();
    starts.close();
    flags.close();
  }
}
