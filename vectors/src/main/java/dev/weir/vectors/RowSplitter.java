package dev.weir.vectors;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The members of nested values that are in row form, as columns. They are counted at once, and
 * decoded when first asked for. A member that is itself nested stays in row form until then too.
 */
final class RowSplitter implements Batch {
  /** Rows that point to the same value of this many bytes or more share its members. */
  static final int LEAST_SHARED = 256;

  private final Member layout;
  private final Workspace workspace;
  private final NestedCursor cursor;
  private final Vector[] columns;
  private final Buffer spans;
  private final Map<Long, Integer> firstRows = new HashMap<>();
  private long views;
  private int rows;
  private int size;
  private int distinct;
  private boolean rationed;
  private boolean decoded;

  RowSplitter(Member layout, Workspace workspace) {
    this.layout = layout;
    this.workspace = workspace;
    cursor = new NestedCursor(workspace);
    columns =
        Stream.of(layout.members)
            .map(member -> new Vector(member.type, workspace))
            .toArray(Vector[]::new);
    spans = workspace.buffer();
  }

  /**
   * Starts on some views, of which a null's is empty, and returns the address of their spans.
   *
   * @param fewerHelps whether the caller would ask for fewer rows if it were given fewer
   */
  long open(long first, int count, boolean fewerHelps) {
    views = first;
    rows = count;
    rationed = fewerHelps;
    decoded = false;
    size = layout.repeats ? count() : count;
    return spans.address();
  }

  private long view(int row) {
    return views + (long) row * Views.BYTES;
  }

  /** Returns the first row that has the same long value, which may be this one. */
  private int firstRow(int row) {
    if (Views.length(view(row)) < LEAST_SHARED) {
      return row;
    }
    Integer first = firstRows.putIfAbsent(Views.data(view(row)), row);
    if (first == null) {
      workspace.cancellation().check();
    }
    return first == null ? row : first;
  }

  private int count() {
    long out = spans.ensure((long) rows * Spans.BYTES);
    firstRows.clear();
    distinct = 0;
    long total = 0;
    for (int row = 0; row < rows; row++) {
      int first = firstRow(row);
      if (first != row) {
        Spans.put(out, row, Spans.get(out, first));
        continue;
      }
      int length = Views.length(view(row)) == 0 ? 0 : cursor.open(view(row)).count(layout);
      Spans.put(out, row, Spans.of((int) total, length));
      total += length;
      distinct++;
    }
    if (total > Integer.MAX_VALUE) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED, "The arrays of one batch have over 2 billion elements. ");
    }
    return (int) total;
  }

  private void decodeLists() {
    if (rationed && distinct > 1) {
      workspace.reservation().spend((long) size * Stream.of(columns).mapToInt(Vector::width).sum());
    }
    startColumns();
    int next = 0;
    for (int row = 0; row < rows; row++) {
      long span = Spans.get(spans.address(), row);
      if (Spans.start(span) != next) {
        continue;
      }
      cursor.open(view(row));
      for (int end = next + Spans.length(span); next < end; ) {
        int run =
            columns.length > 1 ? 0 : cursor.readRun(layout.members[0], slot(0, next), end - next);
        if (run == 0) {
          read(next);
        }
        next += Math.max(run, 1);
      }
    }
  }

  private void decodeStructs() {
    startColumns();
    firstRows.clear();
    for (int row = 0; row < rows; row++) {
      int first = firstRow(row);
      if (first == row && Views.length(view(row)) > 0) {
        cursor.open(view(row));
        read(row);
        continue;
      }
      for (int at = 0; at < columns.length; at++) {
        if (first == row || columns[at].isNull(first)) {
          columns[at].setNull(row);
        } else {
          Raw.copy(slot(at, first), slot(at, row), columns[at].width());
        }
      }
    }
  }

  private void startColumns() {
    for (Vector column : columns) {
      column.start(size);
    }
  }

  private long slot(int column, int row) {
    return columns[column].values() + (long) row * columns[column].width();
  }

  private void read(int into) {
    for (int at = 0; at < columns.length; at++) {
      if (!cursor.read(layout.members[at], slot(at, into), columns[at].heap())) {
        columns[at].setNull(into);
      }
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int columnCount() {
    return columns.length;
  }

  @Override
  public DataType type(int column) {
    return columns[column].type();
  }

  @Override
  public Vector column(int column) {
    if (!decoded) {
      if (layout.repeats) {
        decodeLists();
      } else {
        decodeStructs();
      }
      decoded = true;
    }
    return columns[column];
  }
}
