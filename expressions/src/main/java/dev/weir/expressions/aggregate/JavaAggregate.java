package dev.weir.expressions.aggregate;

import dev.weir.vectors.heap.HeapBatch;
import java.io.Serializable;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An aggregate function that a caller wrote. Its state is a few words, which start as zeros. */
public interface JavaAggregate extends Serializable {
  String name();

  int stateWords();

  /** Returns what folds rows of a batch, none of whose values is null, into states. */
  Folder folder(HeapBatch arguments);

  /** Folds rows for one thread. */
  interface Folder {
    void add(long[] state, int row);
  }

  /** Returns what folds one state into another, for one thread. */
  BiConsumer<long[], long[]> merger();

  /**
   * Returns what adds a state's result to a batch of one column, for one thread. A group that had
   * no rows has no state, and gives null.
   */
  Consumer<long @Nullable []> finisher(HeapBatch results);
}
