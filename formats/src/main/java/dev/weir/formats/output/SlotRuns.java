package dev.weir.formats.output;

import dev.weir.expressions.time.Zone;
import dev.weir.formats.files.PartitionNames;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds where rows pass from one slot to the next.
 *
 * @param partitions the names of the last columns, but for the bucket's number if that ends a row
 * @param otherwise the slot of every row, if no column has a say
 * @param zone in which folders show timestamps
 */
record SlotRuns(List<String> partitions, boolean bucketed, Slot otherwise, Zone zone) {
  private int keys() {
    return partitions.size() + (bucketed ? 1 : 0);
  }

  /** Returns the first row after {@code from} with other values, or the batch's size. */
  int end(Batch batch, int from) {
    int end = batch.size();
    for (int key = 0; key < keys(); key++) {
      Vector column = column(batch, key);
      int row = from + 1;
      while (row < end && same(column, from, row)) {
        row++;
      }
      end = row;
    }
    return end;
  }

  Slot slot(Batch batch, int row) {
    if (keys() == 0) {
      return otherwise;
    }
    return new Slot(
        IntStream.range(0, partitions.size())
            .mapToObj(key ->
                PartitionNames.folder(
                    partitions.get(key),
                    column(batch, key).type(),
                    Values.get(column(batch, key), row),
                    zone))
            .toList(),
        bucketed ? Raw.getInt(column(batch, partitions.size()).values() + 4L * row) : -1);
  }

  private Vector column(Batch batch, int key) {
    return batch.column(batch.columnCount() - keys() + key);
  }

  private static boolean same(Vector column, int first, int second) {
    int width = column.width();
    long left = column.values() + (long) first * width;
    long right = column.values() + (long) second * width;
    return column.isNull(first) == column.isNull(second)
        && switch (Storage.of(column.type())) {
          case VIEW -> Views.equal(left, right);
          case INT128 ->
              Raw.getLong(left) == Raw.getLong(right)
                  && Raw.getLong(left + 8) == Raw.getLong(right + 8);
          default -> Raw.get(left, width) == Raw.get(right, width);
        };
  }
}
