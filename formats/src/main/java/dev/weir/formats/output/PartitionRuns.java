package dev.weir.formats.output;

import dev.weir.formats.PartitionNames;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.util.List;
import java.util.stream.IntStream;

/** Finds where rows that are sorted by their last columns pass from one folder to the next. */
final class PartitionRuns {
  private final List<String> names;

  PartitionRuns(List<String> names) {
    this.names = names;
  }

  /** Returns the first row after {@code from} with other values, or the batch's size. */
  int end(Batch batch, int from) {
    int end = batch.size();
    for (int key = 0; key < names.size(); key++) {
      Vector column = column(batch, key);
      int row = from + 1;
      while (row < end && same(column, from, row)) {
        row++;
      }
      end = row;
    }
    return end;
  }

  /** Returns the nested folders of a row. */
  List<String> folders(Batch batch, int row) {
    return IntStream.range(0, names.size())
        .mapToObj(key -> PartitionNames.folder(names.get(key), Values.get(column(batch, key), row)))
        .toList();
  }

  private Vector column(Batch batch, int key) {
    return batch.column(batch.columnCount() - names.size() + key);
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
