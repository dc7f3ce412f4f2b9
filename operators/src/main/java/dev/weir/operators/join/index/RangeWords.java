package dev.weir.operators.join.index;

import dev.weir.expressions.function.Comparisons;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.operators.parallel.MorselLoop;
import dev.weir.operators.sort.RowSorter;
import dev.weir.operators.sort.SortWords;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowLayout;
import java.util.List;

/**
 * Turns both operands of an inequality into 64-bit words, such that a table's row can match a
 * probing row only if its word is no greater. Numbers and times are their own words. A string or a
 * long decimal does not fit one, so its word is its rank among the table's values.
 */
final class RangeWords implements AutoCloseable {
  /** The word of an unbounded row in the table, and of a null in a probing row. */
  private static final long LEAST = Long.MIN_VALUE;

  /**
   * The word of a null in the table, and of an unbounded probing row. It is below {@link
   * MinTree#ABSENT}.
   */
  private static final long GREATEST = Long.MAX_VALUE - 1;

  private final RowBlock rows;
  private final RangeColumn own;
  private final Storage storage;
  private final long flip;

  /** If words are ranks: the table's row numbers, in the order of their values. */
  private final Buffer ranked;

  /** Takes the table's rows, which count from 1, and its operand among their columns. */
  RangeWords(RowBlock rows, RangeColumn own, Reservation reservation) {
    this.rows = rows;
    this.own = own;
    storage = rows.layout().storage(own.column());
    flip = own.isLess() ? 0 : -1;
    ranked = new Buffer(reservation);
  }

  private boolean usesRanks() {
    return storage.width() > Long.BYTES;
  }

  private int size() {
    return rows.size() - 1;
  }

  /** Readies the words for the rows that the table has now. */
  void prepare(Workspace workspace) {
    if (!usesRanks()) {
      return;
    }
    long order = ranked.ensure(4L * size());
    for (int rank = 0; rank < size(); rank++) {
      Raw.putInt(order + 4L * rank, rank + 1);
    }
    try (RowSorter sorter =
        new RowSorter(new SortWords(rows.layout(), List.of(own.order())), workspace)) {
      sorter.sort(rows.row(0), order, size());
    }
  }

  /** Writes the word of each of the table's rows, at the row's number. */
  void ofTable(long into, MorselLoop loop) {
    loop.forRanges(size(), (start, count) -> ofTable(start, start + count, into));
  }

  private void ofTable(int from, int to, long into) {
    RowLayout layout = rows.layout();
    int offset = layout.offset(own.column());
    for (int at = from; at < to; at++) {
      int number = usesRanks() ? Raw.getInt(ranked.address() + 4L * at) : at + 1;
      long row = rows.row(number);
      long word = usesRanks() ? at : ordinary(Comparisons.key(storage, row + offset) ^ flip);
      Raw.putLong(
          into + 8L * number,
          own.isUnbounded(layout, row) ? LEAST : own.isNull(layout, row) ? GREATEST : word);
    }
  }

  /**
   * Keeps a value's word clear of the special ones. The few values that then tie only make needless
   * candidates.
   */
  private static long ordinary(long word) {
    return Math.min(Math.max(word, LEAST + 1), GREATEST - 1);
  }

  /** Writes the word of each row of a probing batch. Any number of threads may call this. */
  void ofProbe(Batch batch, RangeColumn operand, long into) {
    int count = batch.size();
    Vector vector = batch.column(operand.column());
    long values = vector.values();
    int width = storage.width();
    if (usesRanks()) {
      for (int row = 0; row < count; row++) {
        Raw.putLong(into + 8L * row, lastRank(values + (long) row * width, operand.strict()));
      }
    } else {
      long gap = operand.strict() ? 1 : 0;
      for (int row = 0; row < count; row++) {
        long word = Comparisons.key(storage, values + (long) row * width) ^ flip;
        Raw.putLong(into + 8L * row, ordinary(Math.max(word, LEAST + 1) - gap));
      }
    }
    overwrite(vector.nulls(), count, LEAST, into);
    if (operand.mayBeUnbounded()) {
      overwrite(batch.column(operand.unbounded()).values(), count, GREATEST, into);
    }
  }

  private static void overwrite(long flags, int count, long word, long into) {
    for (int row = 0; flags != 0 && row < count; row++) {
      if (Raw.getByte(flags + row) != 0) {
        Raw.putLong(into + 8L * row, word);
      }
    }
  }

  /** Returns the rank of the last of the table's values that matches one, or -1. */
  private int lastRank(long value, boolean strict) {
    int from = 0;
    for (int to = size(); from < to; ) {
      int middle = (from + to) >>> 1;
      if (matches(rows.row(Raw.getInt(ranked.address() + 4L * middle)), value, strict)) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return from - 1;
  }

  private boolean matches(long row, long value, boolean strict) {
    long held = row + rows.layout().offset(own.column());
    long lesser = own.isLess() ? held : value;
    long greater = own.isLess() ? value : held;
    return !own.isNull(rows.layout(), row)
        && (strict
            ? Comparisons.less(storage, lesser, greater) != 0
            : Comparisons.less(storage, greater, lesser) == 0);
  }

  @Override
  public void close() {
    ranked.close();
  }
}
