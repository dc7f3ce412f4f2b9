package dev.weir.tables.live;

import dev.weir.tables.Table;
import dev.weir.vectors.Batch;
import java.util.List;
import java.util.function.Consumer;

/** Sorts with the engine's own operators, for a writer that has many keys to put in an index. */
public interface KeySorter {
  /** Shows a consumer some columns of a table, sorted by the first of them, with nulls first. */
  void sort(Table rows, List<Integer> columns, int sortedColumns, Consumer<Batch> consumer);
}
