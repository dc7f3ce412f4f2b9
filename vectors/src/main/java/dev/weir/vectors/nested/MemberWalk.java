package dev.weir.vectors.nested;

import dev.weir.memory.Raw;
import dev.weir.vectors.PickedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;

/**
 * Goes through the members of a vector's arrays or maps in order, a bounded number at a time, and
 * pairs each with its row. For one thread.
 */
public final class MemberWalk {
  /** The numbers that are written at once, needed or not: a list's length cannot be predicted. */
  private static final int STRIDE = 8;

  private static final long BOTH_HALVES = 1L << Integer.SIZE | 1;

  private final Selection rows;
  private final Selection places;
  private final int room;
  private long spans;
  private int size;
  private int row;

  /** How many of that row's members have been passed. */
  private int passed;

  public MemberWalk(Workspace workspace) {
    rows = new Selection(workspace);
    places = new Selection(workspace);
    room = workspace.batchRows();
  }

  public void start(Vector lists) {
    spans = lists.spans();
    size = lists.size();
    row = 0;
    passed = 0;
  }

  public boolean isDone() {
    return row == size;
  }

  /** Returns the row that each of the members in hand belongs to. */
  public Selection rows() {
    return rows;
  }

  /** Returns where each of them is among the vector's members. */
  public Selection places() {
    return places;
  }

  /**
   * Moves to the next members, and returns how many there are, which is 0 only at the end.
   *
   * @param keepsEmpty whether a row that has none gets one, whose place is {@link PickedBatch#NONE}
   */
  public int next(boolean keepsEmpty) {
    long rowsOut = rows.start(room + STRIDE);
    long placesOut = places.start(room + STRIDE);
    int source = row;
    int skipped = passed;
    int count = 0;
    while (source < size && count < room) {
      long span = Spans.get(spans, source);
      int first = Spans.start(span) + skipped;
      int left = Spans.length(span) - skipped;
      int taken = Math.min(left, room - count);
      int at = 0;
      do {
        count(rowsOut + 4L * (count + at), source, 0);
        count(placesOut + 4L * (count + at), first + at, 1);
      } while ((at += STRIDE) < taken);
      if (keepsEmpty && left == 0) {
        Raw.putInt(placesOut + 4L * count++, PickedBatch.NONE);
      }
      count += taken;
      skipped = taken < left ? skipped + taken : 0;
      source += taken < left ? 0 : 1;
    }
    row = source;
    passed = skipped;
    rows.finish(count);
    places.finish(count);
    return count;
  }

  /** Writes {@link #STRIDE} numbers of 32 bits, each a step above the last. */
  private static void count(long to, int first, int step) {
    long pair = first * BOTH_HALVES + ((long) step << Integer.SIZE);
    Raw.putLong(to, pair);
    Raw.putLong(to + 8, pair + 2 * BOTH_HALVES * step);
    Raw.putLong(to + 16, pair + 4 * BOTH_HALVES * step);
    Raw.putLong(to + 24, pair + 6 * BOTH_HALVES * step);
  }

  /** Fills a vector with the position from 0 that each member in hand has within its row. */
  void positions(Vector into) {
    long out = into.start(rows.size());
    for (int at = 0; at < rows.size(); at++) {
      int place = places.get(at);
      if (place < 0) {
        into.setNull(at);
      } else {
        Raw.putInt(out + 4L * at, place - Spans.start(Spans.get(spans, rows.get(at))));
      }
    }
  }
}
