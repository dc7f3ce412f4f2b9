package dev.weir.arrow;

import dev.weir.memory.Raw;
import dev.weir.types.MapType;
import dev.weir.vectors.Storage;
import java.util.List;

/** The columns that are made of others. */
final class NestedColumns {
  private NestedColumns() {}

  static final class Structs extends ArrowColumn {
    private final List<ArrowColumn> fields;

    Structs(Header header, List<ArrowColumn> fields) {
      super(header);
      this.fields = fields;
      Span.require(
          fields.stream().allMatch(field -> field.length >= length),
          "a struct's field is too short");
    }

    @Override
    void addMembers(int row, Assembly into) {
      for (ArrowColumn field : fields) {
        field.add(row, into);
      }
    }

    @Override
    long bytes(int from, int to) {
      long bytes = 0;
      for (ArrowColumn field : fields) {
        bytes += asMembers(field, from, to);
      }
      return bytes;
    }
  }

  private static long asMembers(ArrowColumn column, int from, int to) {
    return from == to
        ? 0
        : column.bytes(from, to) + (to - from) * (1L + Storage.of(column.layout.type).width());
  }

  /** Arrays, or maps, whose elements are structs of a key and a value. */
  static final class Lists extends ArrowColumn {
    private final Ranges ranges;
    private final ArrowColumn elements;

    Lists(Header header, Ranges ranges, ArrowColumn elements) {
      super(header);
      this.ranges = ranges;
      this.elements = elements;
    }

    private void check(long start, long end) {
      Span.require(
          0 <= start && start <= end && end <= elements.length, "a list's offset is out of range");
    }

    @Override
    void addMembers(int row, Assembly into) {
      long start = ranges.start(row);
      long end = ranges.end(row);
      check(start, end);
      boolean isMap = layout.type instanceof MapType;
      for (int element = (int) start; element < end; element++) {
        if (isMap) {
          Span.require(
              !((Structs) elements).fields.getFirst().isNull(element), "a map's key is null");
          elements.addMembers(element, into);
        } else {
          elements.add(element, into);
        }
      }
      into.writer().end();
    }

    @Override
    long bytes(int from, int to) {
      long bytes = 0;
      // Lists with sizes of their own may lie in any order.
      int step = ranges.sizes() == 0 ? to - from : 1;
      for (int row = from; row < to; row += step) {
        long start = ranges.start(row);
        long end = ranges.end(row + step - 1L);
        check(start, end);
        bytes += asMembers(elements, (int) start, (int) end);
      }
      return bytes;
    }
  }

  /** Codes into a dictionary. */
  static final class Coded extends ArrowColumn {
    private final long codes;
    private final int width;
    private final long mask;
    private final ArrowColumn values;

    Coded(Header header, Span codes, int width, boolean signed, ArrowColumn values) {
      super(header);
      this.codes = codes.holding((long) length * width);
      this.width = width;
      this.values = values;
      mask = signed ? -1 : -1L >>> (Long.SIZE - Byte.SIZE * width);
    }

    private int code(int row) {
      long code = Raw.get(codes + (long) row * width, width) & mask;
      Span.require(code >= 0 && code < values.length, "a code is not in its dictionary");
      return (int) code;
    }

    @Override
    boolean isNull(int row) {
      return super.isNull(row) || values.isNull(code(row));
    }

    @Override
    void put(int row, long out) {
      values.put(code(row), out);
    }

    @Override
    void addMembers(int row, Assembly into) {
      values.addMembers(code(row), into);
    }

    @Override
    long bytes(int from, int to) {
      long bytes = 0;
      for (int row = from; row < to; row++) {
        if (!super.isNull(row)) {
          int code = code(row);
          bytes += values.bytes(code, code + 1);
        }
      }
      return bytes;
    }
  }
}
