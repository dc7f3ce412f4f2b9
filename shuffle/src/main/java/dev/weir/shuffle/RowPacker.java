package dev.weir.shuffle;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import dev.weir.vectors.rows.RowLayout;
import java.util.stream.IntStream;

/**
 * Writes rows column by column in as few bits as they need, with no addresses among them.
 *
 * <pre>
 * rows:     each column in turn | 16 zero bytes
 * column:   its values as integers, one run for each 8 bytes | if nullable, its flags as integers
 * string:   the lengths as integers | all the bytes | if nullable, its flags as integers
 * integers: the least (8) | bits (1) | each one's distance from the least, in that many bits
 * </pre>
 */
public final class RowPacker {
  /** Loads and stores run past a short value's end, by no more than this. */
  private static final int SLACK = 16;

  private static final BitLoops[] BY_WIDTH =
      IntStream.of(1, 2, 4, 8)
          .mapToObj(width -> BitLoops.TEMPLATE.get(new BitLoops.Shape(width)))
          .toArray(BitLoops[]::new);

  private RowPacker() {}

  private static BitLoops loops(int width) {
    return BY_WIDTH[Integer.numberOfTrailingZeros(Math.min(width, 8))];
  }

  /** Returns the room that packing needs for rows that take some bytes with their strings. */
  public static long mostBytes(RowLayout layout, long bytes) {
    return bytes + 3L * (BitLoops.HEADER + 1) * layout.schema().size() + SLACK;
  }

  /** Packs one row or more, and returns the bytes that they took. */
  public static int pack(RowLayout layout, long rows, int count, long to) {
    long next = to;
    int stride = layout.width();
    for (int column = 0; column < layout.schema().size(); column++) {
      long values = rows + layout.offset(column);
      Storage storage = layout.storage(column);
      if (storage == Storage.VIEW) {
        next = packStrings(values, stride, count, loops(4).pack(values, stride, count, next));
      }
      for (int word = 0; storage != Storage.VIEW && word < storage.width(); word += 8) {
        next = loops(storage.width()).pack(values + word, stride, count, next);
      }
      if (layout.nullOffset(column) >= 0) {
        next = loops(1).pack(rows + layout.nullOffset(column), stride, count, next);
      }
    }
    Raw.zero(next, SLACK);
    return Math.toIntExact(next + SLACK - to);
  }

  private static long packStrings(long view, int stride, int count, long to) {
    for (int row = 0; row < count; row++, view += stride) {
      int length = Views.length(view);
      if (length <= Views.INLINE) {
        Raw.putInt(to, Raw.getInt(view + 4));
        Raw.putLong(to + 4, Raw.getLong(view + 8));
      } else {
        Views.copyLong(Raw.getLong(view + 8), to, length);
      }
      to += length;
    }
    return to;
  }

  /** Makes the rows again. Their long strings point into the packed bytes. */
  public static void unpack(RowLayout layout, long from, int count, long rows) {
    int stride = layout.width();
    for (int column = 0; column < layout.schema().size(); column++) {
      long values = rows + layout.offset(column);
      Storage storage = layout.storage(column);
      if (storage == Storage.VIEW) {
        from = unpackStrings(loops(4).unpack(from, count, values, stride), count, values, stride);
      }
      for (int word = 0; storage != Storage.VIEW && word < storage.width(); word += 8) {
        from = loops(storage.width()).unpack(from, count, values + word, stride);
      }
      if (layout.nullOffset(column) >= 0) {
        from = loops(1).unpack(from, count, rows + layout.nullOffset(column), stride);
      }
    }
  }

  /** Masks take the place of branches, which strings of mixed lengths would defeat. */
  private static long unpackStrings(long from, int count, long view, int stride) {
    for (int row = 0; row < count; row++, view += stride) {
      int length = Views.length(view);
      int restBits = 4 * Math.max(0, Math.min(length - 4, 8));
      long rest = Raw.getLong(from + 4) & ~(-1L << restBits << restBits);
      long isLong = (long) (Views.INLINE - length) >> 63;
      Raw.putInt(view + 4, (int) (Raw.getInt(from) & ~(-1L << (8 * Math.min(length, 4)))));
      Raw.putLong(view + 8, (from & isLong) | (rest & ~isLong));
      from += length;
    }
    return from;
  }

  /**
   * Returns whether bytes from outside can be unpacked safely: every run lies within them, and each
   * flag is 0 or 1.
   */
  public static boolean isSound(
      RowLayout layout, long from, int length, int count, Buffer scratch) {
    long end = from + length - SLACK;
    long values = scratch.ensure(8L * count);
    for (int column = 0; column < layout.schema().size(); column++) {
      Storage storage = layout.storage(column);
      if (storage == Storage.VIEW) {
        from = skip(from, end, count, values, Integer.MAX_VALUE);
        for (int row = 0; row < count && from <= end; row++) {
          from += Raw.getLong(values + 8L * row);
        }
      }
      boolean flag = layout.schema().field(column).dataType().kind() == DataType.Kind.BOOLEAN;
      for (int word = 0; storage != Storage.VIEW && word < storage.width(); word += 8) {
        from = skip(from, end, count, values, flag ? 1 : -1);
      }
      if (layout.nullOffset(column) >= 0) {
        from = skip(from, end, count, values, 1);
      }
    }
    return from == end;
  }

  /**
   * Reads integers that may be at most some unsigned value, and returns their end or one past all.
   */
  private static long skip(long from, long end, int count, long values, long most) {
    int bits = from + BitLoops.HEADER > end ? -1 : Raw.getByte(from + 8);
    if (bits < 0
        || bits > Long.SIZE
        || from + BitLoops.HEADER + ((long) count * bits + 7) / 8 > end) {
      return end + 1;
    }
    long next = loops(8).unpack(from, count, values, 8);
    for (int row = 0; row < count; row++) {
      if (Long.compareUnsigned(Raw.getLong(values + 8L * row), most) > 0) {
        return end + 1;
      }
    }
    return next;
  }
}
