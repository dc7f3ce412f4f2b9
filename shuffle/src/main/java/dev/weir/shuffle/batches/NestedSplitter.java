package dev.weir.shuffle.batches;

import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.VectorBuilder;
import dev.weir.vectors.nested.VectorSlice;
import java.util.ArrayList;
import java.util.List;

/** Turns a run of a batch's rows into the columns of {@link PageColumns}, for one writer. */
final class NestedSplitter {
  private final List<DataType> types;
  private final List<Split> splits = new ArrayList<>();
  private final Vector[] columns;
  private int next;

  private record Split(int column, VectorSlice slice, VectorBuilder copy) {}

  NestedSplitter(StructType schema, StructType stored, Workspace workspace) {
    types = PageColumns.types(schema);
    for (int at = 0; at < types.size(); at++) {
      DataType type = types.get(at);
      if (PageColumns.splits(type)) {
        splits.add(
            new Split(at, new VectorSlice(type, workspace), new VectorBuilder(type, workspace)));
      }
    }
    columns =
        PageColumns.types(stored).stream()
            .map(type -> new Vector(type, workspace))
            .toArray(Vector[]::new);
  }

  /**
   * Returns the bytes that the nested values of some rows have in row form, which bounds what
   * splitting them takes.
   */
  long rowBytes(Batch batch, int first, int count) {
    return splits.stream()
        .mapToLong(split ->
            Views.outsideBytes(
                batch.column(split.column).values() + (long) first * Views.BYTES,
                Views.BYTES,
                count))
        .sum();
  }

  void split(Batch batch, int first, int count) {
    next = types.size();
    for (Split split : splits) {
      split.copy.clear();
      split.copy.add(split.slice.of(batch.column(split.column), first, first + count), 0, count);
      show(split.copy, split.column);
    }
  }

  /** Returns whether a stored column is one of those made here, and not the batch's own. */
  boolean makes(int column) {
    return column >= types.size() || splits.stream().anyMatch(split -> split.column == column);
  }

  Vector column(int column) {
    return columns[column];
  }

  private void show(VectorBuilder values, int column) {
    // A stored column is never empty.
    if (values.size() == 0) {
      values.addNull();
    }
    Vector own = columns[column];
    if (!values.type().kind().isNested()) {
      values.finish(own);
      return;
    }
    Vector nested = values.finish();
    long out = own.start(nested.size());
    if (nested.type() instanceof StructType) {
      Raw.zero(out, nested.size());
    } else {
      long spans = nested.spans();
      for (int row = 0; row < nested.size(); row++) {
        Raw.putInt(out + 4L * row, Spans.length(Spans.get(spans, row)));
      }
    }
    own.wrap(nested.size(), out, nested.nulls());
    int first = next;
    int members = nested.type().memberTypes().size();
    next += members;
    for (int at = 0; at < members; at++) {
      show(values.member(at), first + at);
    }
  }
}
