package dev.weir.operators.aggregate;

import dev.weir.vectors.Batch;
import dev.weir.vectors.rows.RowBlock;

/**
 * Folds one input column into a few state columns of each group's row, which start as zeros. It has
 * no state of its own. Groups are given as a 32-bit row number for each input row.
 */
interface Accumulator {
  /** Folds input rows into their groups. */
  void update(Batch input, long groups, RowBlock table);

  /** Folds input rows that all belong to one group, which {@code groups} repeats. */
  default void updateOne(Batch input, long groups, RowBlock table) {
    update(input, groups, table);
  }

  /** Folds in the states of consecutive rows that have the table's layout. */
  void merge(long rows, int count, long groups, RowBlock table);
}
