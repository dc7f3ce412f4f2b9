package dev.weir.operators.window;

import dev.weir.expressions.window.WindowCall;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.OneColumn;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.nested.ValueSizes;
import dev.weir.vectors.nested.VectorBuilder;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.table.KeyTable;
import org.jspecify.annotations.Nullable;

/**
 * Gathers each frame's values into an array. Frames that start at the same row share their
 * elements, so a running frame or a whole partition costs only what it adds.
 */
final class FrameCollector {
  private static final int CHUNK_ROWS = 1024;

  private final Workspace workspace;
  private final long[] starts;
  private final long[] ends;
  private final SortedRows.Cursor cursor;
  private final RowBatch column;
  private final VectorBuilder elements;
  private final Selection kept;
  private final Vector chosen;
  private final Buffer spans;
  private final Buffer numbers;
  private final Vector result;

  /** The values that the frame in hand has, if only the first of each is wanted. */
  private final @Nullable KeyTable seen;

  private final RowEncoder keys;

  // The frame in hand: its rows, the first of its elements, and their size.
  private long start = -1;
  private long end;
  private int first;
  private long bytes;

  private int rows;

  FrameCollector(WindowCall.Collect call, RowPositions places, HashSeed seed, Workspace workspace) {
    this.workspace = workspace;
    starts = places.edge(call.frame().start(), false);
    ends = places.edge(call.frame().end(), true);
    cursor = places.rows.newCursor();
    column = new RowBatch(places.rows.layout, new int[] {call.column()}, workspace);
    DataType type = column.type(0);
    elements = new VectorBuilder(type, workspace);
    kept = new Selection(workspace);
    chosen = new Vector(type, workspace);
    spans = workspace.buffer();
    numbers = workspace.buffer();
    result = new Vector(new ArrayType(type), workspace);
    RowLayout key = new RowLayout(new StructType().add("value", type, false), 1);
    seen = call.distinct() ? new KeyTable(key, seed, workspace.reservation()) : null;
    keys = new RowEncoder(key, workspace);
  }

  /** Forgets the frame in hand, whose row numbers no longer mean the same rows. */
  void forget() {
    start = -1;
  }

  /** Starts another vector of results, at a row of the batch. */
  void begin(int at) {
    rows = 0;
    spans.ensure((long) workspace.batchRows() * Spans.BYTES);
    if (first > 0 || starts[at] != start) {
      elements.clear();
      forget();
    }
  }

  /**
   * Adds the result for a row of the batch, and returns the bytes that it adds to a copy of them
   * all.
   */
  long add(int at) {
    if (starts[at] != start) {
      start = starts[at];
      end = start;
      first = elements.size();
      bytes = 0;
      if (seen != null) {
        seen.clear(0);
      }
    }
    while (end < ends[at]) {
      long address = cursor.row(end);
      int count = (int) Math.min(CHUNK_ROWS, Math.min(ends[at], cursor.runEnd()) - end);
      take(column.show(address, count).column(0));
      end += count;
    }
    long span = Spans.of(first, elements.size() - first);
    boolean repeats = rows > 0 && Spans.get(spans.address(), rows - 1) == span;
    Spans.put(spans.address(), rows++, span);
    return repeats ? 0 : bytes;
  }

  private void take(Vector values) {
    workspace.cancellation().check();
    Vector present = values;
    if (values.nulls() != 0) {
      chosen.gather(values, kept.where(values.nulls(), values.size(), false));
      present = chosen;
    }
    if (seen == null) {
      append(present, 0, present.size());
      return;
    }
    int known = seen.size();
    long found = numbers.ensure(4L * present.size());
    seen.findOrAdd(
        keys.encodeKeys(new OneColumn(present)), keys.keyStride(), present.size(), found);
    for (int row = 0; row < present.size(); row++) {
      if (Raw.getInt(found + 4L * row) > known) {
        known++;
        append(present, row, 1);
      }
    }
  }

  private void append(Vector values, int from, int count) {
    bytes += ValueSizes.of(values, from, count, workspace.maxValueBytes());
    workspace.checkValueSize(bytes);
    elements.add(values, from, count);
  }

  /** Returns the results that have been added. */
  Vector finish() {
    result.wrapLists(rows, spans.address(), 0, new OneColumn(elements.finish()));
    return result;
  }
}
