package dev.weir.arrow;

import dev.weir.memory.Raw;
import dev.weir.types.MapType;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.List;
import java.util.stream.IntStream;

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
    void addMembers(int row, VectorBuilder into) {
      for (int at = 0; at < fields.size(); at++) {
        fields.get(at).add(row, into.member(at));
      }
    }

    /**
     * What lies under a null struct means nothing, so only without one are the fields shown as they
     * are.
     */
    @Override
    void fill(int first, int rows, Vector into, Assembly assembly) {
      if (mayHaveNulls() && IntStream.range(first, first + rows).anyMatch(this::isNull)) {
        super.fill(first, rows, into, assembly);
      } else {
        into.wrapStructs(assembly.show(fields, first, rows), 0);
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

    private void checkKey(int element) {
      Span.require(!((Structs) elements).fields.getFirst().isNull(element), "a map's key is null");
    }

    @Override
    void addMembers(int row, VectorBuilder into) {
      long start = ranges.start(row);
      long end = ranges.end(row);
      check(start, end);
      for (int element = (int) start; element < end; element++) {
        if (layout.type instanceof MapType) {
          checkKey(element);
          elements.addMembers(element, into);
        } else {
          elements.add(element, into.member(0));
        }
      }
    }

    /** The elements are shown where they lie if the lists take up one range of them, all of it. */
    @Override
    void fill(int first, int rows, Vector into, Assembly assembly) {
      Vector spans = assembly.spans();
      long out = spans.start(rows);
      long base = ranges.start(first);
      long next = base;
      for (int row = 0; row < rows; row++) {
        long start = ranges.start(first + row);
        long end = ranges.end(first + row);
        if (start != next || (end != start && isNull(first + row))) {
          super.fill(first, rows, into, assembly);
          return;
        }
        check(start, end);
        Spans.put(out, row, Spans.of((int) (start - base), (int) (end - start)));
        next = end;
      }
      markNulls(first, rows, spans);
      boolean isMap = layout.type instanceof MapType;
      if (isMap) {
        IntStream.range((int) base, (int) next).forEach(this::checkKey);
      }
      into.wrapLists(
          rows,
          out,
          spans.nulls(),
          assembly.show(
              isMap ? ((Structs) elements).fields : List.of(elements),
              (int) base,
              (int) (next - base)));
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
    void addMembers(int row, VectorBuilder into) {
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
