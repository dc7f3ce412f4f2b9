package dev.weir.arrow;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.math.BigInteger;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** The columns whose values have no members. */
final class FlatColumns {
  private FlatColumns() {}

  static final class Nulls extends ArrowColumn {
    Nulls(int length) {
      super(new Header(DataTypes.NullType, length, 0));
    }

    @Override
    boolean isNull(int row) {
      return true;
    }
  }

  static final class Booleans extends ArrowColumn {
    private final long bits;

    Booleans(Header header, Span data) {
      super(header);
      bits = data.holding(Math.ceilDiv(length, Byte.SIZE));
    }

    @Override
    void put(int row, long out) {
      Raw.putByte(out, (byte) (bit(bits, row) ? 1 : 0));
    }
  }

  /** Values that Arrow and Weir lay out alike. */
  static final class Same extends ArrowColumn {
    private final Span data;
    private final int width;

    Same(Header header, Span data) {
      super(header);
      this.data = data;
      width = Storage.of(header.type()).width();
      data.holding((long) length * width);
    }

    @Override
    void put(int row, long out) {
      Raw.put(out, width, Raw.get(data.address() + (long) row * width, width));
    }

    /** They are copied only to clear the values under nulls, or for want of padding at the end. */
    @Override
    void fill(int first, int rows, Vector into, Assembly assembly) {
      long start = (long) first * width;
      long bytes = (long) rows * width;
      if (!mayHaveNulls() && start + (bytes + 7 & -8) <= data.length()) {
        into.wrap(rows, data.address() + start, 0);
      } else {
        Raw.copy(data.address() + start, into.start(rows), bytes);
        markNulls(first, rows, into);
      }
    }
  }

  /** Values of up to 8 bytes that become others by some arithmetic. */
  static final class Converted extends ArrowColumn {
    private final long data;
    private final int width;
    private final int newWidth;
    private final LongUnaryOperator conversion;

    /** A conversion throws ArithmeticException on a value that is out of range. */
    Converted(Header header, Span data, int width, LongUnaryOperator conversion) {
      super(header);
      this.data = data.holding((long) length * width);
      this.width = width;
      this.conversion = conversion;
      newWidth = Storage.of(header.type()).width();
    }

    @Override
    void put(int row, long out) {
      long stored = Raw.get(data + (long) row * width, width);
      try {
        Raw.put(out, Math.min(newWidth, Long.BYTES), conversion.applyAsLong(stored));
      } catch (ArithmeticException e) {
        throw new WeirException(
            ErrorCode.ARITHMETIC_OVERFLOW,
            "Arrow's value " + stored + " is out of range for a " + layout.type + ".",
            e);
      }
      if (newWidth > Long.BYTES) {
        Raw.putLong(out + Long.BYTES, 0);
      }
    }
  }

  /**
   * Arithmetic counts on a decimal's having no more digits than its type, which Arrow does not
   * check.
   */
  static final class Decimals extends ArrowColumn {
    private static final int WIDTH = 2 * Long.BYTES;

    private final long data;
    private final boolean wide;
    private final long mostLow;
    private final long mostHigh;

    Decimals(Header header, Span data) {
      super(header);
      this.data = data.holding((long) length * WIDTH);
      wide = Storage.of(header.type()) == Storage.INT128;
      BigInteger most =
          BigInteger.TEN.pow(((DecimalType) header.type()).precision()).subtract(BigInteger.ONE);
      mostLow = most.longValue();
      mostHigh = most.shiftRight(Long.SIZE).longValue();
    }

    @Override
    void put(int row, long out) {
      long value = data + (long) row * WIDTH;
      long low = Raw.getLong(value);
      long high = Raw.getLong(value + Long.BYTES);
      long sizeLow = high < 0 ? -low : low;
      long sizeHigh = high < 0 ? ~high + (low == 0 ? 1 : 0) : high;
      Span.require(
          sizeHigh == mostHigh
              ? Long.compareUnsigned(sizeLow, mostLow) <= 0
              : Long.compareUnsigned(sizeHigh, mostHigh) < 0,
          "a decimal has more digits than its type");
      Raw.putLong(out, low);
      if (wide) {
        Raw.putLong(out + Long.BYTES, high);
      }
    }
  }

  /** Strings or binary values that lie one after another. Long ones are not copied. */
  static final class Bytes extends ArrowColumn {
    private final Ranges ranges;
    private final Span data;

    Bytes(Header header, Ranges ranges, Span data) {
      super(header);
      this.ranges = ranges;
      this.data = data;
    }

    @Override
    void put(int row, long out) {
      long start = ranges.start(row);
      long bytes = ranges.end(row) - start;
      Span.require(bytes <= Integer.MAX_VALUE, "a value is longer than 2 GiB");
      Views.point(out, data.range(start, bytes), (int) bytes);
    }

    @Override
    long bytes(int from, int to) {
      long bytes = ranges.end(to - 1) - ranges.start(from);
      data.range(0, bytes);
      return bytes;
    }
  }

  /** Views, which differ from Weir's only in that a long one has a buffer and an offset. */
  static final class ByteViews extends ArrowColumn {
    private final long views;
    private final List<Span> data;

    ByteViews(Header header, Span views, List<Span> data) {
      super(header);
      this.views = views.holding((long) length * Views.BYTES);
      this.data = data;
    }

    @Override
    void put(int row, long out) {
      long view = views + (long) row * Views.BYTES;
      int bytes = Raw.getInt(view);
      if (bytes >= 0 && bytes <= Views.INLINE) {
        Views.point(out, view + 4, bytes);
        return;
      }
      int buffer = Raw.getInt(view + 8);
      Span.require(buffer >= 0 && buffer < data.size(), "a view names no buffer");
      Views.point(out, data.get(buffer).range(Raw.getInt(view + 12), bytes), bytes);
    }

    @Override
    long bytes(int from, int to) {
      long bytes = 0;
      for (int row = from; row < to; row++) {
        bytes += isNull(row) ? 0 : Views.outsideBytes(views + (long) row * Views.BYTES);
      }
      return bytes;
    }
  }
}
