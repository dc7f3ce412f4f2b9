package dev.weir.shuffle.batches;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.Arrays;

/**
 * Writes a run of a batch's rows in the form of {@link BatchPage}: first measured, then written.
 */
final class BatchEncoder {
  private final Storage[] storages;
  private final int[] widths;
  private final long[] least;
  private final boolean[] hasNulls;
  private final boolean[] hasStrings;
  private final boolean[] sawNull;
  private final Buffer bounds;

  BatchEncoder(StructType schema, Workspace workspace) {
    storages = new Storage[schema.size()];
    Arrays.setAll(storages, column -> Storage.of(schema.field(column).dataType()));
    widths = new int[storages.length];
    least = new long[storages.length];
    hasNulls = new boolean[storages.length];
    hasStrings = new boolean[storages.length];
    sawNull = new boolean[storages.length];
    bounds = workspace.buffer();
  }

  /** Returns whether any row so far was null in a column. */
  boolean sawNull(int column) {
    return sawNull[column];
  }

  /** Chooses how to store some rows, and returns the bytes that they will take. */
  long measure(Batch batch, int first, int count) {
    long bytes = BatchPage.descriptor(storages.length);
    for (int column = 0; column < storages.length; column++) {
      Vector vector = batch.column(column);
      long values = vector.values() + (long) first * vector.width();
      widths[column] = vector.width();
      long outside = 0;
      switch (storages[column]) {
        case INT16, INT32, INT64 -> narrow(column, values, count);
        case VIEW -> outside = Views.outsideBytes(values, Views.BYTES, count);
        default -> {}
      }
      hasStrings[column] = outside != 0;
      hasNulls[column] = vector.nulls() != 0 && Flags.any(vector.nulls() + first, count);
      sawNull[column] |= hasNulls[column];
      bytes += BatchPage.padded((long) count * widths[column]) + BatchPage.padded(outside);
      bytes += hasNulls[column] ? BatchPage.padded(count) : 0;
    }
    return bytes;
  }

  private void narrow(int column, long values, int count) {
    long both = bounds.ensure(16);
    Packers.of(widths[column], 1).bounds(values, count, both);
    least[column] = Raw.getLong(both);
    int bits = Long.SIZE - Long.numberOfLeadingZeros(Raw.getLong(both + 8) - least[column]);
    widths[column] = bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8;
  }

  /** Writes the rows that were measured last. */
  void write(Batch batch, int first, int count, long to) {
    long next = to + BatchPage.descriptor(storages.length);
    for (int column = 0; column < storages.length; column++) {
      Vector vector = batch.column(column);
      long values = vector.values() + (long) first * vector.width();
      long descriptor = to + BatchPage.descriptor(column);
      long stored = next;
      Raw.putLong(descriptor + BatchPage.LEAST, least[column]);
      Raw.putLong(descriptor + BatchPage.WIDTH, widths[column]);
      Raw.putInt(descriptor + BatchPage.VALUES, (int) (stored - to));
      next = skip(next, (long) count * widths[column]);
      if (widths[column] == vector.width()) {
        Raw.copy(values, stored, (long) count * widths[column]);
      } else {
        Packers.of(vector.width(), widths[column]).pack(values, count, least[column], stored);
      }
      Raw.putInt(descriptor + BatchPage.NULLS, hasNulls[column] ? (int) (next - to) : 0);
      if (hasNulls[column]) {
        long flags = next;
        next = skip(next, count);
        Raw.copy(vector.nulls() + first, flags, count);
      }
      if (hasStrings[column]) {
        next += BatchPage.padded(Views.moveAll(stored, Views.BYTES, count, next) - next);
      }
    }
    Raw.putInt(to + BatchPage.ROWS, count);
    Raw.putInt(to + BatchPage.BYTES, (int) (next - to));
  }

  /** Returns the end of a part that is about to be written, and clears its padding. */
  private static long skip(long start, long bytes) {
    long end = start + BatchPage.padded(bytes);
    Raw.putLong(end - 8, 0);
    return end;
  }
}
