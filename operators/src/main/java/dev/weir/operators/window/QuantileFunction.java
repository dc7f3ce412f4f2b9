package dev.weir.operators.window;

import dev.weir.expressions.window.WindowCall;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowLayout;

/**
 * A percentile of a frame that moves. The frame's values are in two heaps, those up to the
 * percentile and those after it, so a row that enters or leaves costs the logarithm of the frame's
 * size. They take up to 80 bytes for each row of a frame, and cannot spill.
 */
final class QuantileFunction implements WindowFunction {
  private static final int FEWEST_SLOTS = 64;
  private static final int ROWS_BETWEEN_CHECKS = 1 << 16;

  /** The place of a null, which is in neither heap. */
  private static final int ABSENT = 0;

  private final WindowCall.Quantile call;
  private final RowPositions places;
  private final Vector into;
  private final Workspace workspace;
  private final long[] starts;
  private final long[] ends;
  private final SortedRows.Cursor cursor;
  private final boolean doubles;

  /**
   * For each row from {@link #start} to {@link #end}, at its number modulo {@link #slots}: its
   * place in a heap, with the heap's sign.
   */
  private final Buffer ring;

  private final Heap lower;
  private final Heap upper;
  private long slots;
  private long start;
  private long end;

  QuantileFunction(
      WindowCall.Quantile call, RowPositions places, Vector into, Workspace workspace) {
    this.call = call;
    this.places = places;
    this.into = into;
    this.workspace = workspace;
    starts = places.edge(call.frame().start(), false);
    ends = places.edge(call.frame().end(), true);
    cursor = places.rows.newCursor();
    doubles = places.rows.layout.storage(call.column()) == Storage.FLOAT64;
    ring = workspace.buffer();
    lower = new Heap(-1, workspace.buffer());
    upper = new Heap(1, workspace.buffer());
  }

  @Override
  public void evaluate() {
    long out = into.start(places.count);
    for (int at = 0; at < places.count; at++) {
      move(starts[at], Math.max(starts[at], ends[at]), places.isFresh && at == 0);
      int count = lower.size + upper.size;
      if (count == 0) {
        into.setNull(at);
        continue;
      }
      double position = (count - 1) * call.fraction();
      balance(
          call.interpolates()
              ? (int) position + 1
              : Math.max(1, (int) Math.ceil(count * call.fraction())));
      long low = ordered(lower.top(), true);
      double past = position - (int) position;
      if (call.interpolates() && past > 0 && lower.top() != upper.top()) {
        Raw.putDouble(
            out + 8L * at,
            ((int) position + 1 - position) * Double.longBitsToDouble(low)
                + past * Double.longBitsToDouble(ordered(upper.top(), true)));
      } else {
        Raw.putLong(out + 8L * at, low);
      }
    }
  }

  /** Turns a value into a long that is ordered as the percentile counts, or turns that back. */
  private long ordered(long bits, boolean back) {
    long given = back && call.descending() ? ~bits : bits;
    long signed = doubles ? given ^ ((given >> 63) >>> 1) : given;
    return !back && call.descending() ? ~signed : signed;
  }

  private void move(long from, long to, boolean forget) {
    if (forget || from >= end || to - from > slots) {
      slots = Math.max(slots, Math.max(FEWEST_SLOTS, Long.highestOneBit(to - from) << 1));
      ring.ensure(4 * slots);
      lower.clear();
      upper.clear();
      start = from;
      end = from;
    }
    for (; start < from; start++) {
      int place = Raw.getInt(ring.address() + 4 * (start & (slots - 1)));
      if (place != ABSENT) {
        (place < 0 ? lower : upper).remove(Math.abs(place));
      }
    }
    RowLayout layout = places.rows.layout;
    int nulls = layout.nullOffset(call.column());
    for (; end < to; end++) {
      long row = cursor.row(end);
      long slot = end & (slots - 1);
      if (nulls >= 0 && Raw.getByte(row + nulls) != 0) {
        Raw.putInt(ring.address() + 4 * slot, ABSENT);
      } else {
        long value = row + layout.offset(call.column());
        // This gives every NaN the same bits, which come after all others.
        long key =
            ordered(
                doubles ? Double.doubleToLongBits(Raw.getDouble(value)) : Raw.getLong(value),
                false);
        (upper.size > 0 && key >= upper.top() ? upper : lower).add(key, slot);
      }
      if (end % ROWS_BETWEEN_CHECKS == 0) {
        workspace.cancellation().check();
      }
    }
  }

  private void balance(int wanted) {
    while (lower.size != wanted) {
      Heap from = lower.size > wanted ? lower : upper;
      (lower.size > wanted ? upper : lower).add(from.top(), from.topSlot());
      from.remove(1);
    }
  }

  /**
   * Keys with the slots of their rows, from place 1. A heap of sign -1 has the greatest on top, by
   * keeping each key's complement.
   */
  private final class Heap {
    private static final int ENTRY = 16;

    private final int sign;
    private final long flip;
    private final Buffer entries;
    int size;

    Heap(int sign, Buffer entries) {
      this.sign = sign;
      this.entries = entries;
      flip = sign >> 1;
    }

    void clear() {
      entries.ensure(ENTRY * (slots + 1));
      size = 0;
    }

    private long key(int place) {
      return Raw.getLong(entries.address() + (long) ENTRY * place);
    }

    private long slot(int place) {
      return Raw.getLong(entries.address() + (long) ENTRY * place + 8);
    }

    long top() {
      return key(1) ^ flip;
    }

    long topSlot() {
      return slot(1);
    }

    void add(long key, long slot) {
      settle(++size, key ^ flip, slot);
    }

    void remove(int place) {
      int last = size--;
      if (place != last) {
        settle(place, key(last), slot(last));
      }
    }

    /** Moves a hole up or down to where a key belongs, and fills it. */
    private void settle(int hole, long key, long slot) {
      for (; hole > 1 && key < key(hole / 2); hole /= 2) {
        put(hole, key(hole / 2), slot(hole / 2));
      }
      while (hole <= size / 2) {
        int child = 2 * hole + (2 * hole < size && key(2 * hole + 1) < key(2 * hole) ? 1 : 0);
        if (key(child) >= key) {
          break;
        }
        put(hole, key(child), slot(child));
        hole = child;
      }
      put(hole, key, slot);
    }

    private void put(int place, long key, long slot) {
      Raw.putLong(entries.address() + (long) ENTRY * place, key);
      Raw.putLong(entries.address() + (long) ENTRY * place + 8, slot);
      Raw.putInt(ring.address() + 4 * slot, sign * place);
    }
  }
}
