package dev.weir.vectors.heap;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column in arrays, laid out as a flat vector is, except that strings lie end to end. Every
 * access is checked by the JVM, so no misuse can do worse than give a wrong value or throw.
 */
public final class HeapColumn {
  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);
  private static final byte[] NOTHING = {};

  private final DataType type;
  private final boolean variable;

  /** The bytes of a value; for a string, of where it ends in {@link #data}. */
  private final int width;

  private byte[] values = NOTHING;
  private byte[] data = NOTHING;

  /** A flag for each row up to the last null. */
  private byte[] nulls = NOTHING;

  private boolean hasNulls;

  HeapColumn(DataType type) {
    this.type = type;
    variable = Storage.of(type) == Storage.VIEW;
    width = variable ? Integer.BYTES : Storage.of(type).width();
  }

  private static VarHandle view(Class<?> array) {
    return MethodHandles.byteArrayViewVarHandle(array, ByteOrder.LITTLE_ENDIAN);
  }

  public DataType type() {
    return type;
  }

  /** Returns an array of at least some length, that starts as the one given does. */
  private static byte[] grown(byte[] array, long length) {
    if (length <= array.length) {
      return array;
    }
    if (length > Integer.MAX_VALUE - 8) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "A column of one batch cannot pass 2 GiB. Use several batches.");
    }
    return Arrays.copyOf(array, Math.clamp(2L * array.length, (int) length, Integer.MAX_VALUE - 8));
  }

  void reserve(int rows) {
    values = grown(values, (long) rows * width);
  }

  /** Forgets the nulls from a row on. */
  void truncate(int rows) {
    if (hasNulls) {
      Arrays.fill(nulls, Math.min(rows, nulls.length), nulls.length, (byte) 0);
      hasNulls = rows > 0;
    }
  }

  public boolean isNull(int row) {
    return hasNulls && row < nulls.length && nulls[row] != 0;
  }

  /** Returns whether any of the first rows is null. */
  public boolean hasNulls(int rows) {
    return hasNulls && IntStream.range(0, rows).anyMatch(this::isNull);
  }

  /** Returns a value of 8 bytes. */
  public long word(int row) {
    return (long) LONGS.get(values, 8 * row);
  }

  /** Returns a value of 4 bytes. */
  public int halfWord(int row) {
    return (int) INTS.get(values, 4 * row);
  }

  /** Returns a value of fixed width, or its low word. */
  public long bits(int row) {
    return switch (width) {
      case 1 -> values[row];
      case 2 -> (short) SHORTS.get(values, 2 * row);
      case 4 -> halfWord(row);
      default -> (long) LONGS.get(values, width * row);
    };
  }

  private int start(int row) {
    return row == 0 ? 0 : halfWord(row - 1);
  }

  public String text(int row) {
    return new String(data, start(row), halfWord(row) - start(row), StandardCharsets.UTF_8);
  }

  public @Nullable Object get(int row) {
    if (isNull(row)) {
      return null;
    }
    if (variable) {
      return type.kind() == DataType.Kind.STRING
          ? text(row)
          : Values.ofBytes(type, Arrays.copyOfRange(data, start(row), halfWord(row)));
    }
    return Values.ofBits(type, bits(row), width == 16 ? word(2 * row + 1) : 0);
  }

  /** Returns the array of fixed-width values, to copy them in or out in bulk. */
  public byte[] array() {
    return values;
  }

  /** Returns the bytes that the first rows' strings take. */
  int stringBytes(int rows) {
    return variable ? start(rows) : 0;
  }

  // Rows are set in order, in room that was reserved.

  public void setWord(int row, long value) {
    LONGS.set(values, 8 * row, value);
  }

  public void setHalfWord(int row, int value) {
    INTS.set(values, 4 * row, value);
  }

  public void setBits(int row, long value) {
    switch (width) {
      case 1 -> values[row] = (byte) value;
      case 2 -> SHORTS.set(values, 2 * row, (short) value);
      case 4 -> setHalfWord(row, (int) value);
      default -> LONGS.set(values, width * row, value);
    }
  }

  public void setText(int row, String text) {
    int start = start(row);
    int length = text.length();
    byte[] into = room(start, length);
    int seen = 0;
    for (int at = 0; at < length; at++) {
      char letter = text.charAt(at);
      seen |= letter;
      into[start + at] = (byte) letter;
    }
    if (seen < 0x80) {
      setHalfWord(row, start + length);
    } else {
      setBytes(row, Values.bytes(text));
    }
  }

  private void setBytes(int row, byte[] bytes) {
    int start = start(row);
    System.arraycopy(bytes, 0, room(start, bytes.length), start, bytes.length);
    setHalfWord(row, start + bytes.length);
  }

  /** Leaves room past the end for the whole of a short string's view. */
  private byte[] room(int start, long length) {
    byte[] array = data;
    if (start + length + Views.INLINE > array.length) {
      array = grown(array, start + length + Views.INLINE);
      data = array;
    }
    return array;
  }

  /** Sets a row to null, or to a value of the type's class that fits the type. */
  public void set(int row, @Nullable Object value) {
    if (value == null) {
      nulls = grown(nulls, row + 1L);
      nulls[row] = 1;
      hasNulls = true;
    }
    if (variable) {
      setBytes(row, value == null ? NOTHING : Values.bytes(value));
      return;
    }
    setBits(row, value == null ? 0 : Values.lowBits(type, value));
    if (width == 16) {
      setWord(2 * row + 1, value == null ? 0 : Values.highBits(type, value));
    }
  }

  /** Sets rows to copies of some of another column's. */
  void copy(int row, HeapColumn from, int first, int count) {
    if (variable) {
      int start = start(row);
      int source = from.start(first);
      int bytes = from.start(first + count) - source;
      System.arraycopy(from.data, source, room(start, bytes), start, bytes);
      for (int at = 0; at < count; at++) {
        setHalfWord(row + at, from.halfWord(first + at) - source + start);
      }
    } else {
      System.arraycopy(from.values, first * width, values, row * width, count * width);
    }
    if (from.hasNulls && first < from.nulls.length) {
      nulls = grown(nulls, (long) row + count);
      System.arraycopy(from.nulls, first, nulls, row, Math.min(count, from.nulls.length - first));
      hasNulls = true;
    }
  }

  /** Sets rows to a copy of a vector's. */
  void copy(int first, Vector from) {
    int count = from.size();
    if (from.nulls() != 0) {
      nulls = grown(nulls, (long) first + count);
      Raw.copyToArray(from.nulls(), nulls, first, count);
      hasNulls = true;
    }
    long view = from.values();
    if (!variable) {
      Raw.copyToArray(view, values, first * width, count * width);
      return;
    }
    for (int row = first, end = start(first); row < first + count; row++, view += Views.BYTES) {
      int length = Views.length(view);
      byte[] into = room(end, length);
      if (length <= Views.INLINE) {
        INTS.set(into, end, Raw.getInt(view + 4));
        LONGS.set(into, end + 4, Raw.getLong(view + 8));
      } else {
        Raw.copyToArray(Views.data(view), into, end, length);
      }
      end += length;
      setHalfWord(row, end);
    }
  }

  /** Copies some rows into a vector, showing each string's length to a check. */
  public void store(int first, int count, Vector into, LongConsumer sizeCheck) {
    long to = into.start(count);
    if (variable) {
      storeStrings(first, count, to, into.heap(), sizeCheck);
    } else {
      Raw.copyFromArray(values, first * width, to, count * width);
    }
    byte[] flags = nulls;
    if (hasNulls && first < flags.length) {
      Raw.copyFromArray(flags, first, into.startNulls(), Math.min(count, flags.length - first));
      into.dropClearNulls();
    }
  }

  private void storeStrings(
      int first, int count, long view, ByteHeap heap, LongConsumer sizeCheck) {
    int base = start(first);
    int bytes = halfWord(first + count - 1) - base;
    Objects.checkFromIndexSize(base, bytes, data.length);
    long copy = heap.allocate(Math.max(1, bytes));
    Raw.copyFromArray(data, base, copy, bytes);
    for (int row = 0, start = 0; row < count; row++, view += Views.BYTES) {
      int length = halfWord(first + row) - base - start;
      // Another thread may be changing the rows, and must not make a view point outside the copy.
      Objects.checkFromIndexSize(start, length, bytes);
      sizeCheck.accept(length);
      Views.point(view, copy + start, length);
      start += length;
    }
  }
}
