package dev.weir.arrow;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/** Lays the values of one field out as Arrow does, for one thread. */
final class ColumnBuilder<R extends Region> {

  private final DataType.Kind kind;
  private final int width;
  private final R validity;

  /** The values, or the offsets of those whose sizes vary. */
  private final R values;

  private final R bytes;
  private final List<ColumnBuilder<R>> members;
  private int rows;
  private int nulls;

  ColumnBuilder(DataType type, Supplier<R> regions) {

    kind = type.kind();
    width = Storage.of(type).width();
    validity = regions.get();
    values = regions.get();
    bytes = regions.get();
    members =
        type.memberTypes().stream().map(member -> new ColumnBuilder<>(member, regions)).toList();
  }

  private boolean hasOffsets() {
    return kind == DataType.Kind.STRING
        || kind == DataType.Kind.BINARY
        || kind == DataType.Kind.ARRAY
        || kind == DataType.Kind.MAP;
  }

  /** Makes room for some rows at once, which spares copying them as they grow. */
  void expect(long count) {
    values.reserve(
        switch (kind) {
          case VOID, STRUCT -> 0;
          case BOOLEAN -> Math.ceilDiv(count, Byte.SIZE);
          case DECIMAL -> count * 2 * Long.BYTES;
          default -> hasOffsets() ? (count + 1) * Integer.BYTES : count * width;
        });
  }

  long bytes() {
    long all = validity.size() + values.size() + bytes.size();
    for (ColumnBuilder<R> member : members) {
      all += member.bytes();
    }
    return all;
  }

  void add(Vector vector, int from, int to) {
    int first = rows;
    if (kind.isNested()) {
      addNested(vector, from, to);
    } else {
      addValues(vector.values() + (long) from * width, to - from);
    }
    long flags = vector.nulls();
    if (flags != 0) {
      validity.padTo(Math.ceilDiv(rows, Byte.SIZE), 0xFF);
      for (int row = from; row < to; row++) {
        if (Raw.getByte(flags + row) != 0) {
          markNull(first + row - from);
        }
      }
    }
  }

  private void markNull(int row) {
    validity.padTo(row / Byte.SIZE + 1L, 0xFF);
    flip(validity, row);
    nulls++;
  }

  private static void flip(Region bits, int row) {
    long at = bits.address() + row / Byte.SIZE;
    Raw.putByte(at, (byte) (Raw.getByte(at) ^ 1 << row % Byte.SIZE));
  }

  private static int checked(long count) {
    if (count > Integer.MAX_VALUE) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "One Arrow vector holds at most 2^31 - 1 values or bytes of text. Use a stream.");
    }
    return (int) count;
  }

  private void addValues(long from, int count) {
    int end = checked((long) rows + count);
    if (kind == DataType.Kind.BOOLEAN) {
      values.padTo(Math.ceilDiv(end, Byte.SIZE), 0);
      for (int at = 0; at < count; at++) {
        if (Raw.getByte(from + at) != 0) {
          flip(values, rows + at);
        }
      }
    } else if (hasOffsets()) {
      addStrings(from, count);
    } else if (kind == DataType.Kind.DECIMAL && width == Long.BYTES) {
      long to = values.extend(2L * Long.BYTES * count);
      for (int at = 0; at < count; at++) {
        long unscaled = Raw.getLong(from + 8L * at);
        Raw.putLong(to + 16L * at, unscaled);
        Raw.putLong(to + 16L * at + 8, unscaled >> 63);
      }
    } else if (kind != DataType.Kind.VOID) {
      Raw.copy(from, values.extend((long) count * width), (long) count * width);
    }
    rows = end;
  }

  /** Returns the address at which to write where some more rows end. */
  private long ends(int count) {
    values.padTo(Integer.BYTES, 0);
    return values.extend((long) count * Integer.BYTES);
  }

  private void addStrings(long views, int count) {
    long total = 0;
    for (int at = 0; at < count; at++) {
      total += Views.length(views + (long) at * Views.BYTES);
    }
    // Short values are moved as whole views, of which the last reaches past its end.
    bytes.reserve(checked(bytes.size() + total) + (long) Views.BYTES);
    long to = bytes.extend(total);
    long start = bytes.address();
    long ends = ends(count);
    for (int at = 0; at < count; at++) {
      long view = views + (long) at * Views.BYTES;
      int length = Views.length(view);
      if (length > Views.INLINE) {
        Views.copyLong(Views.data(view), to, length);
      } else {
        Raw.putLong(to, Raw.getLong(view + 4));
        Raw.putInt(to + 8, Raw.getInt(view + 12));
      }
      to += length;
      Raw.putInt(ends + 4L * at, (int) (to - start));
    }
  }

  private void addNested(Vector vector, int from, int to) {
    rows = checked((long) rows + to - from);
    if (kind == DataType.Kind.STRUCT) {
      addMembers(vector.members(), from, to);
      return;
    }
    long ends = ends(to - from);
    long total = members.getFirst().rows;
    // Members that lie side by side are added together.
    int runStart = 0;
    int runEnd = 0;
    for (int row = from; row < to; row++, ends += Integer.BYTES) {
      long span = Spans.get(vector.spans(), row);
      if (Spans.length(span) > 0 && Spans.start(span) != runEnd) {
        addMembers(vector.members(), runStart, runEnd);
        runStart = Spans.start(span);
        runEnd = runStart;
      }
      runEnd += Spans.length(span);
      total += Spans.length(span);
      Raw.putInt(ends, checked(total));
    }
    addMembers(vector.members(), runStart, runEnd);
  }

  private void addMembers(Batch columns, int from, int to) {
    for (int at = 0; at < members.size() && from < to; at++) {
      members.get(at).add(columns.column(at), from, to);
    }
  }

  /** Lists its nodes and buffers in Arrow's order. */
  void finish(List<ArrowFieldNode> nodes, List<R> buffers) {
    nodes.add(new ArrowFieldNode(rows, kind == DataType.Kind.VOID ? rows : nulls));
    if (kind == DataType.Kind.VOID) {
      return;
    }
    if (nulls == 0) {
      validity.clear();
    } else {
      validity.padTo(Math.ceilDiv(rows, Byte.SIZE), 0xFF);
    }
    buffers.add(validity);
    if (kind != DataType.Kind.STRUCT) {
      values.padTo(hasOffsets() ? Integer.BYTES : 0, 0);
      buffers.add(values);
    }
    if (kind == DataType.Kind.MAP) {
      // The struct of a key and a value is never null, so its validity is the one empty region.
      nodes.add(new ArrowFieldNode(members.getFirst().rows, 0));
      buffers.add(bytes);
    } else if (hasOffsets() && !kind.isNested()) {
      buffers.add(bytes);
    }
    members.forEach(member -> member.finish(nodes, buffers));
  }

  void clear() {
    List.of(validity, values, bytes).forEach(Region::clear);
    members.forEach(ColumnBuilder::clear);
    rows = 0;
    nulls = 0;
  }
}
