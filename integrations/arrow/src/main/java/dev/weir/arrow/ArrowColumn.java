package dev.weir.arrow;

import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import dev.weir.vectors.Vector;
import dev.weir.vectors.nested.VectorBuilder;

/**
 * The values of one field in one record batch, read where they lie. Every offset is checked as it
 * is used, so that no data can lead outside its buffers. Thread-safe.
 */
abstract class ArrowColumn {
  final Member layout;
  final int length;

  /** The address of a bit for each row that is clear for a null, or 0 if none is. */
  private final long validity;

  /**
   * What every field starts with.
   *
   * @param validity the address of its bits, or 0 if no row is null
   */
  record Header(DataType type, int length, long validity) {}

  ArrowColumn(Header header) {
    layout = Member.of(header.type);
    length = header.length;
    validity = header.validity;
  }

  static boolean bit(long bits, int row) {
    return (Raw.getByte(bits + (row >>> 3)) >> (row & 7) & 1) != 0;
  }

  boolean isNull(int row) {
    return validity != 0 && !bit(validity, row);
  }

  /** Writes a value that is neither null nor nested as a vector holds it. */
  void put(int row, long out) {
    throw new IllegalStateException(layout.type + " is nested.");
  }

  /** Adds the members of a nested value that is not null. */
  void addMembers(int row, VectorBuilder into) {
    throw new IllegalStateException(layout.type + " is not nested.");
  }

  /** Returns about how many bytes some rows have outside a vector's array. */
  long bytes(int from, int to) {
    return 0;
  }

  /** Adds a row to a vector. Its long strings stay in the buffers. */
  final void add(int row, VectorBuilder into) {
    if (isNull(row)) {
      into.addNull();
    } else if (!layout.type.kind().isNested()) {
      put(row, into.add(1));
    } else {
      addMembers(row, into);
      if (layout.type instanceof StructType) {
        into.add(1);
      } else {
        into.endList();
      }
    }
  }

  /** Shows some rows in a vector, which may point into the buffers. */
  void fill(int first, int rows, Vector into, Assembly assembly) {
    if (layout.type.kind().isNested()) {
      VectorBuilder copy = assembly.builder();
      for (int row = 0; row < rows; row++) {
        add(first + row, copy);
      }
      copy.finish(into);
      return;
    }
    long out = into.start(rows);
    for (int row = 0; row < rows; row++, out += into.width()) {
      if (isNull(first + row)) {
        into.setNull(row);
      } else {
        put(first + row, out);
      }
    }
  }

  final boolean mayHaveNulls() {
    return validity != 0;
  }

  /** Makes null those rows of a started vector that are. */
  final void markNulls(int first, int rows, Vector into) {
    for (int row = 0; validity != 0 && row < rows; ) {
      int at = first + row;
      int clear = (~Raw.getByte(validity + (at >>> 3)) & 0xFF) >>> (at & 7);
      for (; clear != 0 && row + Integer.numberOfTrailingZeros(clear) < rows; clear &= clear - 1) {
        into.setNull(row + Integer.numberOfTrailingZeros(clear));
      }
      row += Byte.SIZE - (at & 7);
    }
  }
}
