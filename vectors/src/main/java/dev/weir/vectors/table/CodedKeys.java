package dev.weir.vectors.table;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.Arrays;

/**
 * Remembers a table's row for each combination of small codes, for one thread, so that such keys
 * are hashed once each and not once a row. A key's code is its dictionary code or, for an integer,
 * its place in the range that it has been seen in.
 */
public final class CodedKeys {
  private static final int MOST_COMBINATIONS = 1 << 21;

  /** Up to this many are worth clearing a table for, however few rows have come. */
  private static final int FEW_COMBINATIONS = 1 << 18;

  /** What it costs, in rows of credit, to find that keys have too many combinations. */
  private static final int FAILURE_COST = 1 << 18;

  private static final int UNKNOWN = -1;

  /** Stands for the row of a combination while the table is being asked. */
  private static final int ASKED = UNKNOWN - 1;

  /**
   * Up to this many combinations are worth going through each time that a table is filled again.
   */
  private static final int MOST_KEPT = 4096;

  private static final CodeLoops CODES = CodeLoops.of(4);

  /** Finds rows the ordinary way. */
  @FunctionalInterface
  public interface Finder {
    /** Writes the table's row for each of a batch's keys, as 32-bit integers. */
    void find(Batch batch, long into);
  }

  /** How one key column becomes a digit. */
  private static final class Digit {
    final int column;
    final long[] bounds = {Long.MAX_VALUE, Long.MIN_VALUE};

    /** The dictionary, or 0 for a range of integers. */
    long dictionaryId;

    CodeLoops loops = CODES;
    long least;
    int radix;

    Digit(int column) {
      this.column = column;
    }
  }

  private final Digit[] digits;
  private final long mostCombinations;
  private final Finder finder;
  private final Buffer known;
  private final Buffer scratch;
  private final Selection unknown;
  private final Selection asked;
  private final SelectedBatch unknownRows;

  /**
   * For each combination, one that is known to have the same key, which stands in for it and for
   * itself.
   */
  private final Buffer alike;

  private boolean hasAlike;
  private int combinations;

  /** How many combinations have their row. */
  private int learned;

  private boolean ready;
  private long rowsSeen;

  /**
   * The budget for choosing codes again: it grows with the rows seen, and each choice spends some.
   */
  private long credit;

  public CodedKeys(int[] columns, Finder finder, Workspace workspace) {
    this.finder = finder;
    digits = new Digit[columns.length];
    Arrays.setAll(digits, at -> new Digit(columns[at]));
    known = workspace.buffer();
    scratch = workspace.buffer();
    unknown = new Selection(workspace);
    asked = new Selection(workspace);
    alike = workspace.buffer();
    unknownRows = new SelectedBatch(workspace);
    mostCombinations = Math.min(MOST_COMBINATIONS, workspace.reservation().budget().cap() / 1024);
  }

  /** Says that the table's rows have changed their numbers. */
  public void forget() {
    ready = false;
  }

  /**
   * Says that the table, which had some rows numbered from 1, is emptied for keys that are likely
   * to be the same. A dictionary may have a string many times, as a join's does. Which codes proved
   * to have one key is kept, so that key is hashed only once from now on.
   */
  public void forgetRows(int rows) {
    ready &= combinations <= MOST_KEPT;
    if (ready) {
      if (learned > rows) {
        noteAlike(rows);
      }
      clearKnown();
    }
  }

  private void noteAlike(int rows) {
    long standIns = alike.ensure(4L * MOST_KEPT);
    for (int number = 0; !hasAlike && number < combinations; number++) {
      Raw.putInt(standIns + 4L * number, number);
    }
    hasAlike = true;
    long firsts = scratch.ensure(4L * (rows + 1));
    Raw.fill(firsts, 4L * (rows + 1), (byte) UNKNOWN);
    for (int number = 0; number < combinations; number++) {
      int row = Raw.getInt(known.address() + 4L * number);
      if (row != UNKNOWN) {
        if (Raw.getInt(firsts + 4L * row) == UNKNOWN) {
          Raw.putInt(firsts + 4L * row, number);
        }
        Raw.putInt(standIns + 4L * number, Raw.getInt(firsts + 4L * row));
      }
    }
  }

  private void clearKnown() {
    Raw.fill(known.ensure(4L * combinations), 4L * combinations, (byte) UNKNOWN);
    learned = 0;
  }

  /** Writes the table's row for each of a batch's keys, as 32-bit integers. */
  public void find(Batch batch, long into) {
    int count = batch.size();
    long numbers = ready ? combine(batch) : 0;
    if (numbers == 0) {
      ready = credit > 0 && chooseCodes(batch);
      numbers = ready ? combine(batch) : 0;
    }
    credit += count;
    rowsSeen += count;
    if (numbers == 0) {
      finder.find(batch, into);
      return;
    }

    long rows = known.address();
    int all = 0;
    for (int row = 0; row < count; row++) {
      int found = Raw.getInt(rows + 4L * Raw.getInt(numbers + 4L * row));
      Raw.putInt(into + 4L * row, found);
      all |= found;
    }
    if (all < 0) {
      if (hasAlike) {
        learnAlike(batch, numbers, into);
      } else {
        learn(batch, numbers, into);
      }
    }
  }

  /** Learns the rows of the stand-ins, and so of all that they stand for. */
  private void learnAlike(Batch batch, long numbers, long into) {
    ValueMover mover = ValueMover.of(4);
    mover.gather(alike.address(), 4, numbers, batch.size(), scratch.address());
    learn(batch, scratch.address(), into);
    mover.gather(known.address(), 4, alike.address(), combinations, known.address());
  }

  /** Returns the address of each row's combination, or 0 if the codes do not cover the batch. */
  private long combine(Batch batch) {
    int count = batch.size();
    long into = scratch.ensure(8L * count);
    long numbers = 0;
    for (Digit digit : digits) {
      Vector key = batch.column(digit.column);
      if (digit.dictionaryId == 0) {
        if (!digit.loops.append(
            key.values(), key.nulls(), count, digit.least, digit.radix, numbers, into)) {
          return 0;
        }
        numbers = into;
      } else if (key.encoding() != Vector.Encoding.DICTIONARY
          || key.dictionaryId() != digit.dictionaryId) {
        return 0;
      } else if (numbers == 0) {
        numbers = key.codes();
      } else {
        CODES.append(key.codes(), 0, count, 0, digit.radix, numbers, into);
        numbers = into;
      }
    }
    return numbers;
  }

  private boolean chooseCodes(Batch batch) {
    long product = 1;
    hasAlike = false;
    for (Digit digit : digits) {
      Vector key = batch.column(digit.column);
      digit.dictionaryId = key.encoding() == Vector.Encoding.DICTIONARY ? key.dictionaryId() : 0;
      digit.radix = digit.dictionaryId != 0 ? key.dictionary().size() : chooseRange(digit, key);
      product *= digit.radix;
      if (product > Math.min(mostCombinations, Math.max(FEW_COMBINATIONS, 4 * rowsSeen))) {
        credit -= FAILURE_COST;
        return false;
      }
    }
    combinations = (int) product;
    credit -= Math.min(combinations, FEW_COMBINATIONS + combinations / 16) + 2L * batch.size();
    clearKnown();
    return digits.length > 0;
  }

  /**
   * Returns the radix of all values seen so far, with some room at both ends and a digit for null.
   */
  private static int chooseRange(Digit digit, Vector key) {
    if (key.width() > 8 || key.type().kind().isFloating()) {
      return Integer.MAX_VALUE;
    }
    digit.loops = CodeLoops.of(key.width());
    digit.loops.bound(key.values(), key.width(), key.nulls(), key.size(), digit.bounds);
    long span = digit.bounds[0] > digit.bounds[1] ? 0 : digit.bounds[1] - digit.bounds[0];
    digit.least = digit.bounds[0] - span / 16;
    return span < 0 || span > MOST_COMBINATIONS
        ? Integer.MAX_VALUE
        : (int) (span + span / 16 * 2 + 2);
  }

  private void learn(Batch batch, long numbers, long into) {
    long listed = unknown.start(batch.size());
    long count = 0;
    for (int row = 0, size = batch.size(); row < size; row++) {
      Raw.putInt(listed + 4 * count, row);
      count += Raw.getInt(into + 4L * row) >>> 31;
    }
    // Marks of ASKED must not outlive a failure.
    ready = false;
    long rows = known.address();
    long firsts = asked.start((int) count);
    int distinct = 0;
    for (int at = 0; at < count; at++) {
      int row = Raw.getInt(listed + 4L * at);
      long place = rows + 4L * Raw.getInt(numbers + 4L * row);
      Raw.putInt(firsts + 4L * distinct, row);
      distinct += Raw.getInt(place) - ASKED;
      Raw.putInt(place, ASKED);
    }
    long found = scratch.address() + 4L * batch.size();
    finder.find(unknownRows.select(batch, asked.finish(distinct)), found);
    for (int at = 0; at < distinct; at++) {
      Raw.putInt(
          rows + 4L * Raw.getInt(numbers + 4L * Raw.getInt(firsts + 4L * at)),
          Raw.getInt(found + 4L * at));
    }
    for (int at = 0; at < count; at++) {
      long row = Raw.getInt(listed + 4L * at);
      Raw.putInt(into + 4 * row, Raw.getInt(rows + 4L * Raw.getInt(numbers + 4 * row)));
    }
    learned += distinct;
    // Keys that seldom come again gain nothing from being remembered.
    credit -= 2 * count;
    ready = credit > -4L * FEW_COMBINATIONS;
  }
}
