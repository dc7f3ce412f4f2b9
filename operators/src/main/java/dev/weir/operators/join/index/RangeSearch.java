package dev.weir.operators.join.index;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import java.util.List;

/**
 * One driver's search of a {@link RangeIndex} for a batch of rows. It lists the candidate pairs, a
 * batch at a time.
 */
public final class RangeSearch {
  /** By how much a row's share of candidates grows each time that they do not settle it. */
  private static final int QUOTA_GROWTH = 4;

  private final List<RangeColumn> operands;
  private final int batchRows;
  private final Buffer buffer;

  // For each row: its word, the position of its key's first row, and that of its next candidate.
  // Candidates are taken backwards, so a row is done once the second position is before the first.
  private long wanted;
  private long starts;
  private long cursors;

  private int rows;
  private int nextRow;
  private int quota;
  private boolean anyUnfinished;

  /** Takes the operands among the columns of the probing batches. */
  public RangeSearch(List<RangeColumn> operands, Workspace workspace) {
    this.operands = operands;
    batchRows = workspace.batchRows();
    buffer = workspace.buffer();
  }

  /** Starts on a batch, given the address of the head row of each row's key. */
  public void start(RangeIndex index, Batch batch, long heads) {
    rows = batch.size();
    nextRow = 0;
    quota = 1;
    anyUnfinished = false;
    wanted = buffer.ensure(20L * rows);
    starts = wanted + 8L * rows;
    cursors = starts + 4L * rows;
    index.words.getFirst().ofProbe(batch, operands.getFirst(), wanted);
    findPrefixes(index, heads, cursors + 4L * rows);
    if (operands.size() == 1) {
      Raw.zero(wanted, 8L * rows);
    } else {
      index.words.getLast().ofProbe(batch, operands.getLast(), wanted);
    }
  }

  /** Puts each cursor at the last row that satisfies the first inequality. */
  private void findPrefixes(RangeIndex index, long heads, long scratch) {
    for (int row = 0; row < rows; row++) {
      int head = Raw.getInt(heads + 4L * row);
      Raw.putInt(starts + 4L * row, index.start(head));
      Raw.putInt(scratch + 4L * row, index.start(head + 1) - index.start(head));
    }
    index.firsts.search(wanted, starts, scratch, rows, cursors);
    prefetch(index, scratch);
  }

  /**
   * Reads what listing each row will start with, in a loop whose cache misses overlap. The sums
   * only keep the reads from being dropped.
   */
  private void prefetch(RangeIndex index, long sums) {
    long words = index.seconds.words();
    long least = index.leastSoFar();
    long members = index.byKey.members();
    for (int row = 0; row < rows; row++) {
      long at = Math.max(0, Raw.getInt(cursors + 4L * row));
      Raw.putInt(
          sums + 4L * row,
          Raw.getInt(words + 8 * at) + Raw.getInt(least + 8 * at) + Raw.getInt(members + 4 * at));
    }
  }

  public boolean isDone() {
    return nextRow == rows;
  }

  /**
   * Lists up to a batch of candidates, and returns how many.
   *
   * <p>If one match settles a probing row, the rows take turns with a few candidates each, and more
   * in each round. If one match settles a row of the table, such rows are removed from the index as
   * they are met.
   *
   * @param probed where to write each pair's row of the batch
   * @param found where to write each pair's row of the table
   * @param settledProbes the address of flags for the batch's rows that need no more candidates, or
   *     0 if all need all
   * @param settledMembers likewise for the table's rows
   */
  public int next(
      RangeIndex index, long probed, long found, long settledProbes, long settledMembers) {
    int pairs = 0;
    for (; nextRow < rows && pairs < batchRows; nextRow++) {
      if (settledProbes == 0) {
        pairs = list(index, probed, found, pairs, batchRows, settledMembers);
        if (pairs == batchRows) {
          break;
        }
      } else if (Raw.getByte(settledProbes + nextRow) == 0) {
        pairs =
            list(index, probed, found, pairs, Math.min(batchRows, pairs + quota), settledMembers);
        anyUnfinished |= Raw.getInt(cursors + 4L * nextRow) >= Raw.getInt(starts + 4L * nextRow);
      }
    }
    if (isDone() && anyUnfinished) {
      nextRow = 0;
      quota = Math.min(quota * QUOTA_GROWTH, batchRows);
      anyUnfinished = false;
    }
    return pairs;
  }

  /**
   * Adds the next row's candidates to some pairs, up to a number in all, and returns how many there
   * then are.
   */
  private int list(
      RangeIndex index, long probed, long found, int pairs, int most, long settledMembers) {
    int row = nextRow;
    long words = index.seconds.words();
    long members = index.byKey.members();
    long limit = Raw.getLong(wanted + 8L * row);
    int start = Raw.getInt(starts + 4L * row);
    int at = Raw.getInt(cursors + 4L * row);
    while (at >= start && pairs < most) {
      if (Raw.getLong(words + 8L * at) > limit) {
        at =
            Raw.getLong(index.leastSoFar() + 8L * at) > limit
                ? -1
                : index.seconds.lastAtMost(at, limit);
        continue;
      }
      int member = Raw.getInt(members + 4L * at);
      if (settledMembers != 0 && Raw.getByte(settledMembers + member) != 0) {
        index.seconds.remove(at);
      } else {
        Raw.putInt(probed + 4L * pairs, row);
        Raw.putInt(found + 4L * pairs++, member);
      }
      at--;
    }
    Raw.putInt(cursors + 4L * row, at);
    return pairs;
  }
}
