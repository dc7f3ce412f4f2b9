package dev.weir.formats.encoding;

import dev.weir.core.Sizes;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.ValueSizes;
import dev.weir.vectors.nested.VectorBuilder;
import dev.weir.vectors.nested.VectorSlice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Copies of a driver's last few batches, kept until there are enough to share among threads. */
final class BatchBuffer {
  /** A column takes whole pages for its values, its nulls and its strings, however few they are. */
  private static final long COLUMN_BYTES = 8 * Sizes.KIB;

  private final Workspace workspace;
  private final long capacity;
  private final List<VectorBatch> batches = new ArrayList<>();

  /** What each nested column of those batches is built in. */
  private final Map<Vector, VectorBuilder> builders = new HashMap<>();

  private final Map<Integer, VectorSlice> slices = new HashMap<>();
  private int used;
  private long bytes;
  private long rows;

  BatchBuffer(Workspace workspace, long capacity) {
    this.workspace = workspace;
    this.capacity = capacity;
  }

  /**
   * Copies some rows, unless they alone would take over half of the capacity. The rows of small
   * batches are put together.
   */
  boolean add(Batch batch, int from, int to) {
    long strings = 0;
    long fixed = 0;
    for (int column = 0; column < batch.columnCount(); column++) {
      Vector values = batch.column(column);
      fixed += (long) workspace.batchRows() * values.width() + COLUMN_BYTES * parts(values.type());
      if (values.type().kind().isNested()) {
        // Its columns grow by half at a time, and may be wider than its row form.
        strings += 2 * ValueSizes.of(values, from, to - from, capacity);
      } else if (Storage.of(values.type()) == Storage.VIEW) {
        strings +=
            Views.outsideBytes(values.values() + (long) from * Views.BYTES, Views.BYTES, to - from);
      }
    }
    if (fixed + strings > capacity / 2 || to - from > workspace.batchRows()) {
      return false;
    }
    if (used == 0 || batches.get(used - 1).size() + to - from > workspace.batchRows()) {
      begin(batch);
      bytes += fixed;
    }
    VectorBatch last = batches.get(used - 1);
    for (int column = 0; column < batch.columnCount(); column++) {
      Vector source = batch.column(column);
      VectorBuilder nested = builders.get(last.column(column));
      if (nested == null) {
        copy(source, from, to - from, last.column(column), last.size());
      } else {
        nested.add(
            slices
                .computeIfAbsent(column, _ -> new VectorSlice(source.type(), workspace))
                .of(source, from, to),
            0,
            to - from);
      }
    }
    last.resize(last.size() + to - from);
    bytes += strings;
    rows += to - from;
    return true;
  }

  private static long parts(DataType type) {
    return 1 + type.memberTypes().stream().mapToLong(BatchBuffer::parts).sum();
  }

  private void begin(Batch like) {
    if (used == batches.size()) {
      List<StructField> fields =
          IntStream.range(0, like.columnCount())
              .mapToObj(column -> new StructField("c" + column, like.type(column), true))
              .toList();
      batches.add(new VectorBatch(new StructType(fields), workspace));
    }
    VectorBatch next = batches.get(used++).resize(0);
    for (int column = 0; column < next.columnCount(); column++) {
      Vector vector = next.column(column);
      if (vector.type().kind().isNested()) {
        builders
            .computeIfAbsent(vector, _ -> new VectorBuilder(vector.type(), workspace))
            .release();
      } else {
        vector.start(workspace.batchRows());
      }
    }
  }

  private static void copy(Vector source, int from, int count, Vector target, int at) {
    long values = target.values() + (long) at * target.width();
    Raw.copy(source.values() + (long) from * source.width(), values, (long) count * source.width());
    if (source.nulls() != 0) {
      Raw.copy(source.nulls() + from, target.startNulls() + at, count);
    }
    long strings =
        Storage.of(source.type()) == Storage.VIEW
            ? Views.outsideBytes(values, Views.BYTES, count)
            : 0;
    if (strings > 0) {
      Views.moveAll(values, Views.BYTES, count, target.heap().allocate(strings));
    }
  }

  /** Returns whether the next rows might not fit. */
  boolean isFull() {
    return used > 0 && bytes + bytes / used > capacity;
  }

  long rows() {
    return rows;
  }

  /** Returns the batches, which are valid until rows are next added, and starts afresh. */
  List<? extends Batch> take() {
    List<VectorBatch> taken = List.copyOf(batches.subList(0, used));
    for (VectorBatch batch : taken) {
      for (int column = 0; column < batch.columnCount(); column++) {
        Vector vector = batch.column(column);
        VectorBuilder nested = builders.get(vector);
        if (nested == null) {
          vector.truncate(batch.size());
        } else {
          nested.finish(vector);
        }
      }
    }
    // Those that went unused may still hold the strings of an earlier round.
    for (VectorBatch spare : batches.subList(used, batches.size())) {
      for (int column = 0; column < spare.columnCount(); column++) {
        spare.column(column).release();
        Optional.ofNullable(builders.remove(spare.column(column)))
            .ifPresent(VectorBuilder::release);
      }
    }
    batches.subList(used, batches.size()).clear();
    used = 0;
    bytes = 0;
    rows = 0;
    return taken;
  }
}
