package dev.weir.shuffle.batches;

import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;

/**
 * Copies a {@link BatchPage} so that the batches' headers come first, and each column's parts lie
 * together. A scan of a few columns then reads long runs, which the processor fetches ahead.
 */
final class ColumnMajor {
  private final long source;
  private final long target;
  private final int columns;
  private final long headerBytes;
  private final long batches;
  private long next;

  /** The copy of the latest dictionary, which a batch with none of its own refers to. */
  private long dictionary;

  private ColumnMajor(int columns, long source, long target) {
    this.source = source;
    this.target = target;
    this.columns = columns;
    headerBytes = BatchPage.descriptor(columns);
    batches = Raw.getLong(source + BatchPage.BATCH_COUNT);
    next = target + BatchPage.HEADER + batches * headerBytes;
  }

  /** Copies a page in which each batch is followed by its parts. The copy has the same length. */
  static void copy(StructType schema, long source, long target) {
    ColumnMajor copy = new ColumnMajor(schema.size(), source, target);
    Raw.putLong(target, target);
    Raw.putLong(target + BatchPage.BATCH_COUNT, copy.batches);
    copy.forEachBatch(copy::copyHeader);
    for (int at = 0; at < schema.size(); at++) {
      int column = at;
      boolean views = Storage.of(schema.field(at).dataType()) == Storage.VIEW;
      copy.forEachBatch((from, to) -> copy.copyValues(from, to, column));
      copy.forEachBatch((from, to) -> copy.copyRest(from, to, column, views));
    }
    Raw.zero(copy.next, BatchPage.SLACK);
  }

  private interface BatchCopier {
    void copy(long from, long to);
  }

  private void forEachBatch(BatchCopier copier) {
    long from = source + BatchPage.HEADER;
    for (long batch = 0; batch < batches; batch++, from += Raw.getInt(from + BatchPage.BYTES)) {
      copier.copy(from, target + BatchPage.HEADER + batch * headerBytes);
    }
  }

  private void copyHeader(long from, long to) {
    Raw.copy(from, to, headerBytes);
    Raw.putInt(to + BatchPage.BYTES, (int) headerBytes);
  }

  private void copyValues(long from, long to, int column) {
    long values = from + field(from, column, BatchPage.VALUES);
    long copy = append(values, rest(from, column) - values);
    long descriptor = to + BatchPage.descriptor(column);
    int nulls = field(from, column, BatchPage.NULLS);
    Raw.putInt(descriptor + BatchPage.VALUES, (int) (copy - to));
    Raw.putInt(
        descriptor + BatchPage.NULLS, nulls == 0 ? 0 : (int) (from + nulls - values + copy - to));
  }

  /** Copies the long strings or the dictionary that follow a column's values and null flags. */
  private void copyRest(long from, long to, int column, boolean views) {
    long rest = rest(from, column);
    int end =
        column + 1 < columns
            ? field(from, column + 1, BatchPage.VALUES)
            : Raw.getInt(from + BatchPage.BYTES);
    long bytes = from + end - rest;
    long copy = append(rest, bytes);
    if (field(from, column, BatchPage.DICTIONARY) != 0) {
      dictionary = bytes == 0 ? dictionary : copy;
      Raw.putInt(to + BatchPage.descriptor(column) + BatchPage.DICTIONARY, (int) (dictionary - to));
    }
    if (views && bytes != 0) {
      BatchPage.relocateViews(to, column, copy - rest);
    }
  }

  /** Returns where a column's values and null flags end. */
  private static long rest(long batch, int column) {
    long rows = BatchPage.count(batch, column);
    return batch
        + field(batch, column, BatchPage.VALUES)
        + BatchPage.padded(
            rows * Raw.getShort(batch + BatchPage.descriptor(column) + BatchPage.WIDTH))
        + (field(batch, column, BatchPage.NULLS) == 0 ? 0 : BatchPage.padded(rows));
  }

  private static int field(long batch, int column, int field) {
    return Raw.getInt(batch + BatchPage.descriptor(column) + field);
  }

  private long append(long from, long bytes) {
    Raw.copy(from, next, bytes);
    next += bytes;
    return next - bytes;
  }
}
