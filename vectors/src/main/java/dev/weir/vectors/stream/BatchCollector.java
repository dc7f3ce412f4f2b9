package dev.weir.vectors.stream;

import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;

/** Copies small batches, with their strings, into one full batch. */
public final class BatchCollector {
  private final VectorBatch collected;
  private final int capacity;
  private int size;
  private long stringBytes;

  public BatchCollector(StructType schema, Workspace workspace) {
    collected = new VectorBatch(schema, workspace);
    capacity = workspace.batchRows();
  }

  public int size() {
    return size;
  }

  public boolean hasRoomFor(Batch batch) {
    return size + batch.size() <= capacity
        && stringBytes + stringBytes(batch) <= Workspace.BATCH_STRING_BYTES;
  }

  /** Returns the bytes of a batch's strings that lie outside its vectors. */
  public static long stringBytes(Batch batch) {
    long bytes = 0;
    for (int column = 0; column < batch.columnCount(); column++) {
      if (Storage.of(batch.type(column)) == Storage.VIEW) {
        bytes += Views.outsideBytes(batch.column(column).values(), Views.BYTES, batch.size());
      }
    }
    return bytes;
  }

  /** Adds a batch for which there is room. */
  public void add(Batch batch) {
    int count = batch.size();
    for (int column = 0; column < collected.columnCount(); column++) {
      Vector from = batch.column(column);
      Vector to = collected.column(column);
      long values = (size == 0 ? to.start(capacity) : to.values()) + (long) size * to.width();
      Raw.copy(from.values(), values, (long) count * to.width());
      if (from.nulls() != 0) {
        Raw.copy(from.nulls(), to.startNulls() + size, count);
      }
      if (Storage.of(to.type()) == Storage.VIEW) {
        long outside = Views.outsideBytes(values, Views.BYTES, count);
        if (outside != 0) {
          Views.moveAll(values, Views.BYTES, count, to.heap().allocate(outside));
          stringBytes += outside;
        }
      }
    }
    size += count;
  }

  /** Returns what was collected, valid until the next {@link #add}, and starts again. */
  public Batch take() {
    for (int column = 0; column < collected.columnCount(); column++) {
      collected.column(column).truncate(size);
    }
    collected.resize(size);
    size = 0;
    stringBytes = 0;
    return collected;
  }
}
