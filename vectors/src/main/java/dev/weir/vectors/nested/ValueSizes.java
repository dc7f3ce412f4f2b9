package dev.weir.vectors.nested;

import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;

/**
 * Measures values as they would be if none shared its strings or members with another. A vector in
 * columns may stand for far more bytes than it takes, and whoever makes one answers for those.
 */
public final class ValueSizes {
  private ValueSizes() {}

  /** Returns the bytes of some rows, or any number above {@code most} if they have more. */
  public static long of(Vector vector, int first, int count, long most) {
    DataType type = vector.type();
    if (Storage.of(type) != Storage.VIEW || count == 0) {
      return count * (1L + vector.width());
    }
    if (!type.kind().isNested() || vector.prefersRows()) {
      return (long) count * Views.BYTES
          + Views.outsideBytes(vector.values() + (long) first * Views.BYTES, Views.BYTES, count);
    }
    if (type instanceof StructType) {
      return count + of(vector.members(), first, count, most);
    }
    long bytes = 2L * count;
    long spans = vector.spans();
    // Members that lie side by side are measured together.
    int runStart = 0;
    int runEnd = 0;
    for (int row = first; row < first + count && bytes <= most; row++) {
      long span = Spans.get(spans, row);
      if (Spans.length(span) > 0 && Spans.start(span) != runEnd) {
        bytes += of(vector.members(), runStart, runEnd - runStart, most - bytes);
        runStart = Spans.start(span);
        runEnd = runStart;
      }
      runEnd += Spans.length(span);
    }
    return bytes + of(vector.members(), runStart, runEnd - runStart, most - bytes);
  }

  /** Does the same for all the columns of a batch, making none that it need not look at. */
  public static long of(Batch columns, int first, int count, long most) {
    long bytes = 0;
    for (int at = 0; at < columns.columnCount() && count > 0 && bytes <= most; at++) {
      Storage storage = Storage.of(columns.type(at));
      bytes +=
          storage == Storage.VIEW
              ? of(columns.column(at), first, count, most - bytes)
              : count * (1L + storage.width());
    }
    return bytes;
  }

  /** Returns the bytes that a value of a type takes, however empty it is. */
  public static long leastEach(DataType type) {
    return type instanceof StructType
        ? 1 + type.memberTypes().stream().mapToLong(ValueSizes::leastEach).sum()
        : type.kind().isNested() ? Spans.BYTES : Storage.of(type).width();
  }

  /**
   * Counts a new vector against the ration of strings, and refuses a row of it that is past the
   * limit.
   */
  public static void account(Vector made, Workspace workspace) {
    long most = workspace.maxValueBytes();
    long bytes = of(made, 0, made.size(), most);
    workspace.reservation().spend(bytes);
    for (int row = 0; bytes > most && row < made.size(); row++) {
      workspace.cancellation().check();
      workspace.checkValueSize(of(made, row, 1, most));
    }
  }
}
