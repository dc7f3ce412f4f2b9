package dev.weir.vectors.stream;

import dev.weir.core.Cancellation;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.function.Consumer;

/**
 * Cuts batches into slices of bounded size, for one thread. A batch only points to its strings, so
 * after a join or an {@code explode} its rows may stand for a thousand copies of one large value.
 * Whoever copies rows into memory that cannot spill takes them a slice at a time.
 */
public final class BatchSlicer {
  private final int[] columns;
  private final int mostRows;
  private final long mostBytes;
  private final Cancellation cancellation;
  private final Selection range;
  private final SelectedBatch slice;

  /** For each column, its latest dictionary and that dictionary's longest entry. */
  private final long[] dictionaryIds;

  private final int[] longestEntries;

  /**
   * Makes a slicer.
   *
   * @param columns the columns of strings that count
   * @param mostBytes the most bytes of them that a slice has, unless it has only one row
   */
  public BatchSlicer(int[] columns, int mostRows, long mostBytes, Workspace workspace) {
    this.columns = columns.clone();
    this.mostRows = mostRows;
    this.mostBytes = mostBytes;
    cancellation = workspace.cancellation();
    range = new Selection(workspace);
    slice = new SelectedBatch(workspace);
    dictionaryIds = new long[columns.length];
    longestEntries = new int[columns.length];
  }

  /** Gives an action each slice in turn, or the batch itself if that is small enough. */
  public void forEach(Batch batch, Consumer<Batch> action) {
    if (batch.size() <= mostRows && upperBound(batch) <= mostBytes) {
      action.accept(batch);
      return;
    }
    for (int first = 0, end; first < batch.size(); first = end) {
      cancellation.check();
      end = sliceEnd(batch, first);
      action.accept(
          end - first == batch.size()
              ? batch
              : slice.select(batch, range.range(first, end - first)));
    }
  }

  /**
   * Returns at least the bytes of a batch's long strings, without expanding a dictionary or a
   * constant.
   */
  private long upperBound(Batch batch) {
    long bytes = 0;
    for (int at = 0; at < columns.length; at++) {
      Vector vector = batch.column(columns[at]);
      bytes +=
          switch (vector.encoding()) {
            case FLAT -> (long) lengthBits(vector.values(), batch.size()) * batch.size();
            case CONSTANT -> (long) Views.outsideBytes(vector.constantValue()) * batch.size();
            case DICTIONARY -> (long) longestEntry(at, vector) * batch.size();
          };
    }
    return bytes;
  }

  /**
   * Returns the bits that any of some views' lengths has, which make less than twice the longest.
   */
  private static int lengthBits(long views, int count) {
    int bits = 0;
    long view = views;
    for (long end = views + (long) Views.BYTES * (count & ~3);
        view < end;
        view += 4L * Views.BYTES) {
      bits |=
          Raw.getInt(view)
              | Raw.getInt(view + Views.BYTES)
              | Raw.getInt(view + 2L * Views.BYTES)
              | Raw.getInt(view + 3L * Views.BYTES);
    }
    return bits | Views.longest(view, Views.BYTES, count & 3);
  }

  private int longestEntry(int at, Vector vector) {
    if (dictionaryIds[at] != vector.dictionaryId()) {
      dictionaryIds[at] = vector.dictionaryId();
      longestEntries[at] =
          Views.longest(vector.dictionary().values(), Views.BYTES, vector.dictionary().size());
    }
    return longestEntries[at];
  }

  private int sliceEnd(Batch batch, int first) {
    int end = Math.min(batch.size(), first + mostRows);
    long bytes = 0;
    for (int row = first; row < end; row++) {
      for (int column : columns) {
        bytes += Views.outsideBytes(batch.column(column).values() + (long) row * Views.BYTES);
      }
      if (bytes > mostBytes) {
        return Math.max(row, first + 1);
      }
    }
    return end;
  }
}
