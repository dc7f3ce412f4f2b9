package dev.weir.shuffle.batches;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Shows a nested column that is stored as {@link PageColumns}. Only the members that are asked for
 * are read.
 */
final class StoredNest {
  private final boolean isStruct;
  private final int firstMember;
  private final StoredBatch own;
  private final StoredBatch members;
  private final Buffer spans;

  StoredNest(DataType type, int position, int firstMember, Workspace workspace) {
    this.firstMember = firstMember;
    isStruct = type instanceof StructType;
    own = new StoredBatch(List.of(PageColumns.own(type)), position, new int[] {0}, workspace);
    members =
        new StoredBatch(
            type.memberTypes(),
            firstMember,
            IntStream.range(0, type.memberTypes().size()).toArray(),
            workspace);
    spans = workspace.buffer();
  }

  void load(long batch, int first, int count, Vector into) {
    own.show(batch, first, count);
    long nulls = own.stored(0).nulls();
    if (isStruct) {
      members.show(batch, first, count);
      into.wrapStructs(members, nulls);
      return;
    }
    own.show(batch, 0, first + count);
    long lengths = own.column(0).values();
    long out = spans.ensure((long) (first + count) * Spans.BYTES);
    int start = 0;
    for (int row = 0; row < first + count; row++) {
      int length = Raw.getInt(lengths + 4L * row);
      Spans.put(out, row, Spans.of(start, length));
      start += length;
    }
    members.show(batch, 0, BatchPage.count(batch, firstMember));
    into.wrapLists(count, out + (long) first * Spans.BYTES, nulls, members);
  }
}
