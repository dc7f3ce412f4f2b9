package dev.weir;

import java.io.Serializable;

/**
 * An aggregate in Java. Each group's state is a few words that start as zeros, so it spills like
 * any other; {@link Double#doubleToRawLongBits} puts a double in one. A row with a null argument is
 * left out, and a group with no row left gives null.
 */
public interface AggregateFunction extends Serializable {
  /** Folds one row of the arguments into a state. */
  void add(long[] state, ColumnBatch arguments, int row);

  /** Folds another state of the same group into a state. States come in any order. */
  void merge(long[] state, long[] other);

  /** Adds the one value that is a state's result, without ending the row. */
  void result(long[] state, RowWriter result);
}
