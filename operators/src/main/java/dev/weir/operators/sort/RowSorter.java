package dev.weir.operators.sort;

import dev.weir.core.Cancellation;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;

/**
 * Finds the order of consecutive rows without moving them, for one thread. It sorts on the leading
 * bits in which the rows' first words differ, then sorts each run of ties in the same way, on the
 * bits or the word that follow.
 */
public final class RowSorter implements AutoCloseable {
  /** What sorting needs for each row: its number, two entries, and half a pending run. */
  static final int BYTES_PER_ROW = 28;

  private static final int MOST_BY_INSERTION = 24;
  private static final int DIGIT_BITS = 11;
  private static final int RUN_BYTES = 16;

  private final SortWords words;
  private final Cancellation cancellation;
  private final Buffer orderBuffer;
  private final Buffer entryBuffer;
  private final Buffer spareBuffer;
  private final Buffer runBuffer;
  private final Buffer countBuffer;

  /** A stack of runs to sort, each a start (4), a length (4) and a cursor (8). */
  private long runTop;

  /** The row numbers that are being sorted. */
  private long numbers;

  /** The address of row 0. */
  private long firstRow;

  public RowSorter(SortWords words, Workspace workspace) {
    this.words = words;
    cancellation = workspace.cancellation();
    orderBuffer = workspace.buffer();
    entryBuffer = workspace.buffer();
    spareBuffer = workspace.buffer();
    runBuffer = workspace.buffer();
    countBuffer = workspace.buffer();
  }

  /** Returns the address of the block's row numbers in order, as 32-bit integers. */
  long sort(RowBlock block) {
    int count = block.size();
    long order = orderBuffer.ensure(4L * count);
    for (int row = 0; row < count; row++) {
      Raw.putInt(order + 4L * row, row);
    }
    sort(block.row(0), order, count);
    return order;
  }

  /** Puts some 32-bit numbers of rows in the order of those rows, given the address of row 0. */
  public void sort(long rows, long order, int count) {
    numbers = order;
    firstRow = rows;
    long entries = entryBuffer.ensure(8L * count);
    long runs = runBuffer.ensure((long) RUN_BYTES * (count / 2));
    runTop = runs;
    push(0, count, words.first());
    while (runTop > runs) {
      runTop -= RUN_BYTES;
      int start = Raw.getInt(runTop);
      int length = Raw.getInt(runTop + 4);
      long cursor = Raw.getLong(runTop + 8);
      long run = order + 4L * start;
      long skipped = words.skipShared(cursor, row(run), rows, run, length);
      if (skipped != cursor) {
        push(start, length, skipped);
        continue;
      }
      words.read(cursor, rows, run, length, entries);
      if (length <= MOST_BY_INSERTION) {
        insert(entries, start, length, cursor);
      } else {
        radix(entries, start, length, cursor);
      }
    }
  }

  /** Returns the row whose number is at an address. */
  private long row(long number) {
    return firstRow + (long) Raw.getInt(number) * words.layout.width();
  }

  private void push(int start, int length, long cursor) {
    if (length > 1 && cursor != SortWords.END) {
      Raw.putInt(runTop, start);
      Raw.putInt(runTop + 4, length);
      Raw.putLong(runTop + 8, cursor);
      runTop += RUN_BYTES;
    }
  }

  private void insert(long entries, int start, int length, long cursor) {
    long order = numbers + 4L * start;
    for (int next = 1; next < length; next++) {
      long word = Raw.getLong(entries + 8L * next);
      int row = Raw.getInt(order + 4L * next);
      long at = next;
      for (; at > 0 && Raw.getLong(entries + 8 * (at - 1)) > word; at--) {
        Raw.putLong(entries + 8 * at, Raw.getLong(entries + 8 * (at - 1)));
        Raw.putInt(order + 4 * at, Raw.getInt(order + 4 * (at - 1)));
      }
      Raw.putLong(entries + 8 * at, word);
      Raw.putInt(order + 4 * at, row);
    }
    for (int first = 0, end; first < length; first = end) {
      long word = Raw.getLong(entries + 8L * first);
      end = first + 1;
      while (end < length && Raw.getLong(entries + 8L * end) == word) {
        end++;
      }
      if (end - first > 1) {
        push(start + first, end - first, words.next(cursor, word));
      }
    }
  }

  private void radix(long entries, int start, int length, long cursor) {
    checkIfLong(length);
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    long model = Raw.getLong(entries);
    long varying = 0;
    for (int at = 0; at < length; at++) {
      long word = Raw.getLong(entries + 8L * at);
      least = Math.min(least, word);
      greatest = Math.max(greatest, word);
      varying |= word ^ model;
    }
    if (least == greatest) {
      push(start, length, words.next(cursor, least));
      return;
    }
    // A few bits more than it takes to count the rows leave few ties among evenly spread words.
    int lengthBits = Integer.SIZE - Integer.numberOfLeadingZeros(length);
    int rangeBits = Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
    // Text varies in only some bits of each byte. Without the others, a pass sees more of it.
    boolean sparse = rangeBits > lengthBits + 4 && Long.bitCount(varying) <= rangeBits * 3 / 4;
    if (sparse) {
      compress(entries, length, varying);
      rangeBits = Long.bitCount(varying);
      least = 0;
    }
    int digitBits = Math.min(DIGIT_BITS, lengthBits + 1);
    int passes = Math.ceilDiv(Math.min(rangeBits, lengthBits + 4), digitBits);
    int bits = Math.min(Math.min(rangeBits, Integer.SIZE), passes * digitBits);
    int shift = rangeBits - bits;
    long order = numbers + 4L * start;
    pack(entries, order, length, least, shift);
    long from = entries;
    long to = spareBuffer.ensure(8L * length);
    digitBits = Math.ceilDiv(bits, passes);
    for (int pass = 0; pass < passes; pass++) {
      checkIfLong(length);
      distribute(from, to, length, Integer.SIZE + pass * digitBits, 1 << digitBits);
      long sorted = to;
      to = from;
      from = sorted;
    }
    unpack(from, start, length, cursor, least, shift, sparse);
  }

  /** Keeps some bits of each word, as an unsigned number in the same order. */
  private static void compress(long entries, int length, long kept) {
    for (int at = 0; at < length; at++) {
      Raw.putLong(
          entries + 8L * at, Long.compress(Raw.getLong(entries + 8L * at) ^ Long.MIN_VALUE, kept));
    }
  }

  private void checkIfLong(int length) {
    if (length >= 1024) {
      cancellation.check();
    }
  }

  /** Replaces each word with an entry: its leading bits in the high half, its row in the low. */
  private static void pack(long entries, long order, int length, long least, int shift) {
    for (int at = 0; at < length; at++) {
      long leading = (Raw.getLong(entries + 8L * at) - least) >>> shift;
      Raw.putLong(entries + 8L * at, leading << 32 | Raw.getInt(order + 4L * at));
    }
  }

  private void distribute(long from, long to, int length, int shift, int digits) {
    long counts = countBuffer.ensure(4L * digits);
    long mask = digits - 1L;
    Raw.zero(counts, 4L * digits);
    for (int at = 0; at < length; at++) {
      long count = counts + 4 * ((Raw.getLong(from + 8L * at) >>> shift) & mask);
      Raw.putInt(count, Raw.getInt(count) + 1);
    }
    for (int digit = 0, position = 0; digit < digits; digit++) {
      int count = Raw.getInt(counts + 4L * digit);
      Raw.putInt(counts + 4L * digit, position);
      position += count;
    }
    for (int at = 0; at < length; at++) {
      long entry = Raw.getLong(from + 8L * at);
      long count = counts + 4 * ((entry >>> shift) & mask);
      int position = Raw.getInt(count);
      Raw.putInt(count, position + 1);
      Raw.putLong(to + 8L * position, entry);
    }
  }

  /** Writes the rows of sorted entries back, and pushes each run whose leading bits tie. */
  private void unpack(
      long entries, int start, int length, long cursor, long least, int shift, boolean compressed) {
    long order = numbers + 4L * start;
    long previous = Raw.getLong(entries) >>> 32;
    int first = 0;
    for (int at = 0; at <= length; at++) {
      long entry = at < length ? Raw.getLong(entries + 8L * at) : 0;
      long leading = at < length ? entry >>> 32 : -1;
      if (leading != previous) {
        if (at - first > 1) {
          long next = cursor;
          if (shift == 0) {
            next =
                words.next(
                    cursor,
                    compressed ? words.word(cursor, row(order + 4L * first)) : least + previous);
          }
          push(start + first, at - first, next);
        }
        first = at;
        previous = leading;
      }
      if (at < length) {
        Raw.putInt(order + 4L * at, (int) entry);
      }
    }
  }

  /** Frees the memory. The sorter can be used again. */
  @Override
  public void close() {
    orderBuffer.close();
    entryBuffer.close();
    spareBuffer.close();
    runBuffer.close();
    countBuffer.close();
  }
}
